"""`fairseq-rare evaluate`, its report, and the experiment command."""

import json
import os
import re
import shutil
import subprocess

import pytest
import sacrebleu
from commands import SIZES, TINY, TOY, generate, rare, toy, xx

from fairseq_rare._evaluation.scores import Share, numbers_kept

HOSTILE = "<script>document.title='owned'</script>$x$"


def write(folder, **files):
    for name, lines in files.items():
        (folder / name).write_text("".join(line + "\n" for line in lines))
    return ["--source", folder / "source", "--reference", folder / "reference"]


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
    assert numbers_kept([source.split()], [output.split()], *langs.split()) == Share(*share)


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
    assert (weak["numbers"], weak["terms"]) == ({"found": 0, "of": 1}, {"found": 1, "of": 3})
    assert weak["bleu"] == pytest.approx(100 * (12 / 15 * 9 / 13 * 5 / 11 * 3 / 9) ** 0.25)
    assert (
        perfect["bleu"] == pytest.approx(100)
        and weak["bleu_p"] is None
        and perfect["bleu_p"] < 0.05
    )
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
    command = [
        browser,
        *flags.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    page = subprocess.run(
        [*command, (tmp_path / "report.html").as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert (
        "<script" not in page and "<i>" not in page and "表格 &lt;script&gt;document.title" in page
    )
    assert page.count("<svg") == 2 and page.count('<table class="map">') == 2
    assert '<ruby class="restored">' in page and '<ruby class="rare">' in page
    assert not re.search(r'(src|href)="(?!#)', page)


def test_an_experiment_ends_with_its_table_and_resumes(tmp_path):
    prefixes = [item for s in ("train", "valid", "test") for item in (f"--{s}pref", TOY / s)]
    command = ["experiment", "-s", "xx", "-t", "en", *prefixes, *SIZES, "--workdir", tmp_path]
    command += ["--max-update", 120, f"--train-flags={TINY} --lr 0.03", "--systems"]
    first = rare(*command, "unk,phrase-based,bpe,zero")
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in first.out.splitlines()[2:6]]
    bleu = {row[0]: float(row[1]) for row in rows}
    assert bleu["zero"] > bleu["unk"] + 10 and bleu["phrase-based"] > bleu["unk"]
    words = (tmp_path / "bpe.seed1/test.bpe").read_text().splitlines()
    scored = sacrebleu.corpus_bleu(words, [toy("test.en")], tokenize="none", force=True).score
    assert "▁" not in "".join(words) and bleu["bpe"] == round(scored, 2)
    whole = set(" ".join(toy("train.en")).split())
    written = " ".join(words).split()
    assert sum(word in whole for word in written) > 0.9 * len(written)  # its pieces were joined
    assert "masked" in (tmp_path / "test.html").read_text()

    second = rare(*command, "unk,unk+lookup,zero")
    assert re.findall(r"(\S+) …", second.err) == [str(tmp_path / "unk.seed1/test.unk+lookup.log")]
    short = rare(*command, "zero", "--generate-flags=--max-len-a 0 --max-len-b 2")
    assert re.findall(r"(\S+) …", short.err) == [str(tmp_path / "zero.seed1/test.zero.log")]
    assert float(short.out.splitlines()[2].split("|")[2]) < bleu["zero"] / 2
    assert "other data or settings" in rare(*command, "unk", "--max-update", 9, check=False).refusal
    assert rare(*command, "nothing", check=False).status == 2
    assert rare(*command, "unk", "--gen-subset", "test1", check=False).status == 2


def test_an_experiment_takes_a_second_test_set_and_gives_each_baselines_speed(tmp_path):
    command = ["experiment", "-s", "xx", "-t", "en", *SIZES, "--workdir", tmp_path]
    command += ["--trainpref", TOY / "train", "--validpref", TOY / "valid", "--max-update", 20]
    command += ["--testpref", f"{TOY / 'test'},{TOY / 'valid'}", "--gen-subset", "test1"]
    result = rare(*command, "--systems", "large,bpe100+guided,transformer100+zero,bi-sim+warm")
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in result.out.splitlines()]
    assert rows[0][-1] == "sentences/s"
    for name, *_, speed in rows[2:6]:
        (log,) = tmp_path.glob(f"*/test1.{name}.log")
        reported = re.search(r"Translated 40 sentences .* \(([0-9.]+) sentences/s", log.read_text())
        assert speed == f"{float(reported[1]):.0f}"
    logs = {log.parent.name: log.read_text() for log in tmp_path.glob("*/train.log")}
    updates = {name: re.findall(r"num_updates[= ](\d+)", log)[-1] for name, log in logs.items()}
    assert updates["large.seed1"] == "20"
    assert updates["unk-half.seed1"] == updates["bi-sim+warm.seed1"] == "10"
    outputs = (tmp_path / "large.seed1/test1.large").read_text().splitlines()
    assert len(outputs) == len(toy("valid.en"))
    assert "oyster" in (tmp_path / "data/all-words/dict.en.txt").read_text().split()
