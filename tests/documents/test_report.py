import os
import shutil
import subprocess

import lxml.html
import pytest

from fairseq_rare._documents.report import write_report
from fairseq_rare._pipeline.translation import Translation

HOSTILE = "</td><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


def line(source, text, review=(), marks=()):
    marks = [dict(zip(("kind", "input", "translation"), mark, strict=True)) for mark in marks]
    record = {"input": source, "translation": text, "review": list(review), "marks": marks}
    record["faults"] = [{"kind": "tag", "message": text, "certain": True} for text in review]
    record["score"] = None
    return Translation(text, record)


def test_a_browser_shows_the_lines_to_review_first_with_marks_and_text_as_text(tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    marks = [("placeholder", [2, 4], [9, 11]), ("term", [8, 14], [0, 6])]
    lines = [
        line("🙂 %s in folder", "Ablage 🙂 %s", marks=marks),
        line("", ""),
        line(HOSTILE, "{{ 1 }} &amp;", [HOSTILE], [(HOSTILE, [5, 13], [0, 7])]),
    ]
    report = tmp_path / "report.html"
    write_report(report, iter(lines), '"><script>', "de_CH")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    )
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", report.as_uri()]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    page = lxml.html.fromstring(dom)
    assert not page.xpath("//script | //img | //@src | //@href | //@onerror")
    assert page.findtext(".//title") == 'Translation from "><script> to de-CH'
    assert [cell.text_content() for cell in page.xpath("//td")] == [
        *("3", HOSTILE, "{{ 1 }} &amp;", "", HOSTILE),
        *("1", "🙂 %s in folder", "Ablage 🙂 %s"),
    ]
    assert [(mark.get("title"), mark.text) for mark in page.xpath("//td/mark")] == [
        *((HOSTILE, "<script>"), (HOSTILE, "{{ 1 }}")),
        *(("placeholder", "%s"), ("term", "folder"), ("term", "Ablage"), ("placeholder", "%s")),
    ]
