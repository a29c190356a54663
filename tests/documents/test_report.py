import json
import os
import shutil
import subprocess

import lxml.html
import pytest

from fairseq_rare._documents.languages import Locales
from fairseq_rare._documents.report import ReportPart, write_report
from fairseq_rare._pipeline.translation import Translation

HOSTILE = "</td><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"

CHOOSER = """<!doctype html><meta charset="utf-8"><pre></pre><script>
function choose(page, choices) {
  page.querySelector("button").click();
  for (const [name, label] of Object.entries(choices)) {
    const list = page.getElementById(name);
    list.value = [...list.options].find(option => option.text === label).value;
  }
  const shown = [...page.querySelectorAll("tbody")].filter(row => row.offsetHeight);
  return shown.map(row => row.querySelectorAll(".text")[1].textContent);
}
function run(page) {
  document.querySelector("pre").textContent = JSON.stringify(STEPS.map(s => choose(page, s)));
}
</script><iframe src="report.html" onload="run(this.contentDocument)"></iframe>"""
"""The report has no script, so this page makes the choices in it, and lists the visible rows."""


def line(source, text, review=(), marks=(), kind="tag"):
    marks = [dict(zip(("kind", "input", "translation"), mark, strict=True)) for mark in marks]
    record = {"input": source, "translation": text, "review": list(review), "marks": marks}
    record["faults"] = [{"kind": kind, "message": text, "certain": True} for text in review]
    record["score"] = None
    return Translation(text, record)


def in_browser(path):
    """Return the page as Chromium has it, once its scripts have run."""
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    )
    command = [browser, *flags.split(), f"--user-data-dir={path.parent / 'profile'}", path.as_uri()]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    return lxml.html.fromstring(dom)


def test_a_browser_shows_the_lines_to_review_first_with_marks_and_text_as_text(tmp_path):
    marks = [("placeholder", [2, 4], [9, 11]), ("term", [8, 14], [0, 6])]
    lines = [
        line("🙂 %s in folder", "Ablage 🙂 %s", marks=marks),
        line("", ""),
        line(HOSTILE, "{{ 1 }} &amp;", [HOSTILE], [(HOSTILE, [5, 13], [0, 7])]),
    ]
    report = tmp_path / "report.html"
    write_report(report, [ReportPart(Locales('"><script>', "de_CH"), lines)])
    page = in_browser(report)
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


def test_a_browser_filters_a_whole_run_by_file_language_and_reason(tmp_path):
    german, french = Locales("en", "de"), Locales("en", "fr")
    parts = [
        ReportPart(german, [line("a", "eins"), line("b", "zwei", ["x"])], "a.pot", "de/a.po"),
        ReportPart(french, [line("a", "un", ["x"], kind="number")], "a.pot", "fr/a.po"),
        ReportPart(french, [line("c", "trois")], '</style>"<b>.md', "fr/b.md"),
    ]
    write_report(tmp_path / "report.html", parts)
    steps = [
        ({"file": "a.pot (3)"}, ["zwei", "un", "eins"]),
        ({"file": '</style>"<b>.md (1)'}, ["trois"]),
        ({"language": "fr (2)"}, ["un", "trois"]),
        ({"reason": "number (1)"}, ["un"]),
        ({"language": "de (2)", "reason": "any reason to review (2)"}, ["zwei"]),
        ({"file": "a.pot (3)", "language": "fr (2)", "reason": "nothing flagged (2)"}, []),
        ({}, ["zwei", "un", "eins", "trois"]),
    ]
    choices = json.dumps([choice for choice, _ in steps]).replace("</", "<\\/")
    (tmp_path / "chooser.html").write_text(CHOOSER.replace("STEPS", choices))
    shown = json.loads(in_browser(tmp_path / "chooser.html").findtext(".//pre"))
    assert shown == [rows for _, rows in steps]
