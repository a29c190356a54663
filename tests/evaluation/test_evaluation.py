"""`fairseq-rare evaluate` and its report."""

import json
import os
import re
import shutil
import subprocess

import pytest
from commands import generate, rare, toy, xx

from fairseq_rare._evaluation import inputs
from fairseq_rare._evaluation.checking import Share, TokenisedCheck
from fairseq_rare._evaluation.curves import curves
from fairseq_rare._text.style import Style

HOSTILE = "<script>document.title='owned'</script>$x$"


def write(folder, **files):
    for name, lines in files.items():
        (folder / name).write_text("".join(line + "\n" for line in lines))
    return ["--source", folder / "source", "--reference", folder / "reference"]


def check_tokenised(langs, source, output, escaped=False):
    styles = tuple(Style(lang, "Latn", False, escaped, False) for lang in langs.split())
    return TokenisedCheck([source.split()], styles).check_system([output.split()])


@pytest.mark.parametrize(
    ("langs", "source", "output", "share"),
    [
        ("de en", "1,5 und 3,5", "1.5 and 35", (1, 2)),
        ("de en", "http://a.example/1,5", "http://a.example/1.5", (0, 1)),
        ("de en", "um 15 uhr", "at 3 pm", (1, 1)),
        ("de en", "um 15 uhr", "at 15 pm", (0, 1)),
        ("zh en", "5 万 人", "50,000 people", (1, 1)),
        ("zh en", "5 万 人", "5 people", (0, 1)),
        ("en de", "1,000 rows in Python 3.11", "1,000 Zeilen in Python 3,11", (0, 2)),
    ],
)
def test_a_number_is_kept_by_its_value_and_a_url_only_as_it_is(langs, source, output, share):
    assert check_tokenised(langs, source, output).numbers == Share(*share)


@pytest.mark.parametrize(
    ("source", "output", "kinds"),
    [
        ("add % ( count ) s images", "ajouter % ( compte ) s images", ["placeholder"]),
        ("add % ( count ) s images", "ajouter %(count)s images", []),
        ("open { { name } } now", "ouvrez { name } maintenant", ["placeholder"]),
        ("a < b > new < / b > page", "une < b > nouvelle page", ["tag"]),
        ("a &lt; b &gt; new &lt; / b &gt; page", "une &lt; b &gt; nouvelle page", ["tag"]),
        ("a < b > new < / b > page", "une < b > nouvelle < / b > page", []),
        ("it grows 5 % a year", "il croît de 5 % par an", []),
    ],
)
def test_markup_is_checked_though_the_tokenizer_has_cut_it(source, output, kinds):
    checked = check_tokenised("en fr", source, output, escaped="&" in source)
    assert [fault.kind for fault in checked.faults if fault.certain] == kinds


def test_raw_text_gets_the_checks_faults_with_no_folder_and_no_glossary(tmp_path):
    write(
        tmp_path,
        source=["Add %(count)s images.", "A <b>new</b> page.", "Wait 5 days.", "Close it."],
        bad=[
            "Ajoutez %(compte)s images.",
            "Une <b>nouvelle page.",
            "Attendez 50 jours.",
            "Fermez.",
        ],
    )
    flags = ["-s", "en", "-t", "fr", "--source", tmp_path / "source", tmp_path / "bad"]
    (found,) = json.loads(rare("evaluate", *flags, "--json").out)
    kinds = [(fault["line"], fault["kind"]) for fault in found["faults"]]
    assert kinds == [(1, "placeholder"), (2, "tag"), (3, "number")] and found["wrong_lines"] == 3
    assert re.search(r"bad, line 2: .*</b>.* is missing", rare("evaluate", *flags).out)


def test_raw_text_takes_several_glossaries_and_several_references(tmp_path):
    write(
        tmp_path,
        source=["Open the folder in the tray now.", "Close the folder and go home."],
        first=["Öffne jetzt die Ablage im Fach.", "Etwas ganz anderes steht hier."],
        second=["Hier steht etwas ganz anderes.", "Schließe die Ablage und geh heim."],
        output=["Öffne jetzt die Ablage im Fach.", "Schließe die Ablage und geh heim."],
        **{"a.csv": ["folder,Ablage"], "b.csv": ["tray,Fach"]},
    )
    flags = ["-s", "en", "-t", "de", "--source", tmp_path / "source", tmp_path / "output"]
    flags += ["--glossary", tmp_path / "a.csv", "--glossary", tmp_path / "b.csv"]
    flags += ["--reference", tmp_path / "first", "--reference", tmp_path / "second"]
    (found,) = json.loads(rare("evaluate", *flags, "--json").out)
    assert (found["used"], found["of"]) == (3, 3)
    assert (found["bleu"], found["chrf"]) == pytest.approx((100, 100))


def test_every_reference_counts_and_an_empty_line_is_none(data, tmp_path):
    texts = write(
        tmp_path,
        source=[xx("dog oyster sees ."), xx("dog badger finds .")],
        reference=["the dog sees the oyster .", "the dog finds the weasel ."],
        second=["", "the dog finds the badger ."],
        output=["the dog sees the oyster .", "the dog finds the badger ."],
    )
    flags = [*texts, "--reference", tmp_path / "second", tmp_path / "output", "--json"]
    found = json.loads(rare("evaluate", data, *flags).out)
    (scores,) = found["scores"]
    assert scores["bleu"] == pytest.approx(100) and "nrefs:var" in found["signatures"]["BLEU"]
    # Both words that it wrote are right, and they are two of oyster, weasel and badger.
    assert (scores["rare_precision"], scores["rare_recall"]) == (100, pytest.approx(200 / 3))

    with_gaps = ["--source", tmp_path / "source", *["--reference", tmp_path / "second"] * 2]
    refusal = rare("evaluate", data, *with_gaps, tmp_path / "output", check=False).refusal
    assert "second:1: is empty in every reference" in refusal

    write(tmp_path, second=["one line"])
    assert "second has 1" in rare("evaluate", data, *flags, check=False).refusal


def test_figure_1_masks_the_baselines_translations_of_the_sentences_with_no_rare_word():
    known_only, with_one_rare = ["k"] * 6, ["k"] * 5 + ["rare"]
    reference = ["w", ",", ",", ",", ",", ","]
    test = inputs.TestSet("test", [known_only, with_one_rare], [[reference, reference]])
    baseline = inputs.System("baseline", [reference, ["x"] * 6], None)
    other = inputs.System("other", [["x"] * 6, reference], None)
    found = curves(test, [baseline, other], {"k"})
    assert found.sentences == [1, 1, 0, 0, 0]
    assert found.bleu["baseline"] == [pytest.approx(100), 0, None, None, None]
    # The one word is masked before any comma, and stands in one n-gram of each order.
    one_masked = 100 * (5 / 6 * 4 / 5 * 3 / 4 * 2 / 3) ** 0.25
    assert found.masked[:2] == pytest.approx([100, one_masked])
    assert found.masked == sorted(found.masked, reverse=True) and found.masked[4] < one_masked


def test_figure_1_takes_the_papers_20_to_30_words_where_they_fill_the_groups():
    sources = []
    for rare_words in range(5):
        for length, copies in ((25, 50), (8, 80)):
            sources += [["rare"] * rare_words + ["k"] * (length - rare_words)] * copies
    system = inputs.System("copy", sources, None)
    found = curves(inputs.TestSet("test", sources, [sources]), [system], {"k"})
    assert (found.shortest, found.longest, found.sentences) == (20, 30, [50] * 5)


def test_the_figures_of_a_case_counted_on_paper(data, tmp_path):
    texts = write(
        tmp_path,
        source=[xx("oyster oyster sees 99 ko ."), xx("dog badger finds .")],
        reference=["the oyster sees the oyster 99 times .", "the dog finds the badger ."],
        weak=["the oyster sees the <unk> 98 times .", "the dog finds the badger badger ."],
        terms=[f"{xx('oyster')},oyster", f"{xx('dog')},dog"],
    )
    flags = [
        *texts,
        tmp_path / "weak",
        tmp_path / "reference",
        "--rare-glossary",
        tmp_path / "terms",
    ]
    found = json.loads(rare("evaluate", data, *flags, "--json").out)
    weak, perfect = found["scores"]
    # It wrote oyster, 98, badger, badger; oyster, oyster, 99, badger were wanted; two match.
    assert (weak["rare_precision"], weak["rare_recall"], weak["rare_f1"], weak["unk"]) == (
        50,
        50,
        50,
        1,
    )
    # The terms are oyster, oyster and dog, and it lacks one oyster.
    assert (weak["numbers"], weak["terms"]) == ({"found": 0, "of": 1}, {"found": 2, "of": 3})
    assert weak["bleu"] == pytest.approx(100 * (12 / 15 * 9 / 13 * 5 / 11 * 3 / 9) ** 0.25)
    assert (
        perfect["bleu"] == pytest.approx(100)
        and weak["bleu_p"] is None
        and perfect["bleu_p"] < 0.05
    )
    assert (weak["wrong_lines"], perfect["wrong_lines"]) == (1, 0)
    assert "weak, line 1: " in rare("evaluate", data, *flags, "--faults").out
    assert "tok:none" in found["signatures"]["BLEU"]
    assert re.search(r"weak +\| +53\.82 ", rare("evaluate", data, *flags).out)


def test_no_difference_is_not_significant(data, tmp_path):
    outputs = toy("test.en")[::-1]
    texts = write(tmp_path, source=toy("test.xx"), reference=toy("test.en"), a=outputs, b=outputs)
    result = rare("evaluate", data, *texts, tmp_path / "a", tmp_path / "b", "--json")
    found = [(row["bleu_p"], row["chrf_p"]) for row in json.loads(result.out)["scores"]]
    assert found == [(None, None), (1, 1)]


def test_an_output_of_another_length_is_refused(data, tmp_path):
    texts = write(tmp_path, source=["a", "b"], reference=["a", "b"], short=["a"])
    assert "short has 1" in rare("evaluate", data, *texts, tmp_path / "short", check=False).refusal


def test_mask_repeats_the_sentences_without_rare_words_with_more_and_more_unk(data):
    lines = [xx("un dog red cat old sees ."), xx("un oyster red cat old sees .")]
    masked = rare("mask", data, stdin="\n".join(lines)).out.splitlines()
    assert masked[0] == lines[0] and [line.count("<unk>") for line in masked] == [0, 1, 2, 3, 4]


def test_a_translation_of_the_masked_sources_is_a_curve_of_its_own(data, tmp_path):
    right = "a red dog sees the old cat ."
    texts = write(
        tmp_path,
        source=[xx("un dog red cat old sees .")],
        reference=[right],
        masked=[right, right, "no", "no", "no"],
    )
    flags = [*texts, tmp_path / "reference", "--masked", tmp_path / "masked", "--json"]
    found = json.loads(rare("evaluate", data, *flags).out)["by_rare_words"]
    assert found["masked_source"] == pytest.approx([100, 100, 0, 0, 0])
    assert found["masked"][1] < 100


def test_the_report_opens_in_a_browser_and_keeps_text_as_text(data, model, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    outputs = [tmp_path / "unk", tmp_path / "<i>zero$^"]
    for path, method, flags in zip(outputs, ("unk", "zero"), ([], ["--restore-rare"]), strict=True):
        path.write_text(
            generate(data, model(method), *flags, "--rare-records", f"{path}.jsonl").out
        )
    references = [f"{line} 表格 {HOSTILE}" for line in toy("test.en")]
    texts = write(tmp_path, source=toy("test.xx"), reference=references)
    rare("evaluate", data, *texts, *outputs, "--report", tmp_path / "report.html")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    )
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    page = subprocess.run(
        [*command, (tmp_path / "report.html").as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert (
        "<script" not in page and "<i>" not in page and "表格 &lt;script&gt;document.title" in page
    )
    assert page.count("<svg") == 2 and page.count('<table class="map">') == 2
    assert '<ruby class="restored">' in page and '<ruby class="rare">' in page
    assert not re.search(r'(src|href)="(?!#)', page)
