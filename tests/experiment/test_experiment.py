"""`fairseq-rare experiment`, on the toy corpus."""

import json
import re
import shutil
from xml.etree import ElementTree

import sacrebleu
from commands import ROOT, SIZES, TINY, TOY, rare, toy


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
    assert "masked translation" in (tmp_path / "test.html").read_text()
    for number in (1, 3, 4):
        labels = " ".join(
            ElementTree.parse(tmp_path / f"test.figure{number}.svg").getroot().itertext()
        )
        assert "zero" in labels.split() and not {"dog", "sees", "."} & set(labels.split())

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


def test_an_experiment_runs_a_researchers_method_against_several_references(tmp_path):
    """As in the paper's test sets, there is no test.en, but only numbered references."""
    user_dir = shutil.copytree(ROOT / "examples/own_method", tmp_path / "own_method")
    shutil.copy(TOY / "test.xx", tmp_path)
    references = [toy("test.en"), [line.replace("the ", "a ") for line in toy("test.en")]]
    command = ["experiment", "-s", "xx", "-t", "en", *SIZES, "--workdir", tmp_path / "work"]
    command += ["--trainpref", TOY / "train", "--validpref", TOY / "valid"]
    command += ["--testpref", tmp_path / "test", "--systems", "spelling", "--max-update", 60]
    command += [f"--train-flags={TINY} --lr 0.03", "--prepare-flags=--skip-bi-lm"]
    for number, lines in enumerate(references):
        (tmp_path / f"test.en{number}").write_text("\n".join(lines) + "\n")
        command += ["--reference", tmp_path / f"test.en{number}"]
    assert "there is no system 'spelling'" in rare(*command, check=False).refusal

    command += ["--user-dir", user_dir]
    printed_bleu = float(rare(*command).out.splitlines()[2].split("|")[2])
    output = tmp_path / "work/spelling.seed1/test.spelling"
    lines = output.read_text().splitlines()
    both = sacrebleu.corpus_bleu(lines, references, tokenize="none", force=True).score
    assert printed_bleu == round(both, 2) > 0
    assert "nrefs:2" in (tmp_path / "work/test.html").read_text()
    records = output.with_name("test.spelling.jsonl").read_text().splitlines()
    assert json.loads(records[0])["method"] == "spelling"

    code = user_dir / "__init__.py"
    code.write_text(code.read_text().replace("cosine + likeness", "cosine - likeness"))
    assert "or by other code" in rare(*command, check=False).refusal
