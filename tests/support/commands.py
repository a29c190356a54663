"""Run the real commands, each in a process of its own.

The processes are forked from a server that has imported fairseq, which saves seconds for each.
The server never imports the plugin, so `--user-dir` has to do its work every time.
"""

import atexit
import multiprocessing
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOY = ROOT / "examples/toy"
PLUGIN = ["--user-dir", ROOT / "fairseq_rare", "--task", "rare_translation"]
SIZES = ["--nwordssrc", 64, "--nwordstgt", 64]
TINY = (
    "--encoder-embed-dim 32 --decoder-embed-dim 32 "
    "--encoder-hidden-size 32 --decoder-hidden-size 48"
)
LSTM = ["--arch", "rare_lstm_small", *TINY.split(), "--dropout", 0.05]
TRAINING = (
    "--optimizer adam --lr 0.02 --clip-norm 1 --batch-size 32 --max-epoch 8 --num-workers 0 "
    "--lr-scheduler polynomial_decay --total-num-update 400 --no-epoch-checkpoints "
    "--log-format simple"
).split()

_server = multiprocessing.get_context("forkserver")
_server.set_forkserver_preload(
    ["fairseq_cli.train", "fairseq_cli.generate", "fairseq_cli.interactive", "torch._dynamo"]
    + ["gensim.models", "scipy.optimize", "sacremoses"]
)


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    def lines(self, letter):
        """The last field of each of fairseq's `S-`, `H-`, … lines, in the order of the input."""
        found = re.findall(rf"^{letter}-(\d+)\t(.*)$", self.out, re.MULTILINE)
        return [text.split("\t")[-1] for _, text in sorted(found, key=lambda f: int(f[0]))]

    @property
    def refusal(self):
        """The one line that bad input must get."""
        assert self.status != 0
        assert "Traceback" not in self.err, self.err
        (line,) = [line for line in self.err.splitlines() if line.startswith("fairseq-rare: ")]
        return line


def _child(argv, folder):
    for descriptor, name in enumerate(("in", "out", "err")):
        os.dup2(os.open(Path(folder, name), os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin = open(0, encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115
    sys.argv = argv
    multiprocessing.set_start_method("fork", force=True)
    (script,) = {e.value: e for e in entry_points(group="console_scripts", name=argv[0])}.values()
    atexit._clear()
    try:
        sys.exit(script.load()())
    finally:
        atexit._run_exitfuncs()  # as the interpreter does, and multiprocessing does not


def run(*argv, stdin="", check=True):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        process = _server.Process(target=_child, args=(list(map(str, argv)), folder))
        process.start()
        process.join()
        out, err = (Path(folder, name).read_bytes().decode() for name in ("out", "err"))
    assert not check or process.exitcode == 0, f"{argv}\n{out[-1500:]}\n{err[-3000:]}"
    return Result(process.exitcode, out, err)


def rare(*argv, **options):
    return run("fairseq-rare", *argv, **options)


def prepare_arguments(destdir, *flags, corpus=TOY):
    splits = [s for s in ("train", "valid", "test") if list(corpus.glob(f"{s}.xx*"))]
    prefixes = []
    for split in splits:
        if f"--{split}pref" not in flags:
            prefixes += [f"--{split}pref", corpus / split]
    return ["prepare", "-s", "xx", "-t", "en", *prefixes, "--destdir", destdir, *SIZES, *flags]


def prepare(destdir, *flags, corpus=TOY, **options):
    return rare(*prepare_arguments(destdir, *flags, corpus=corpus), **options)


def run_training(data, save_dir, *flags, arch=LSTM, task=PLUGIN, **options):
    return run(
        "fairseq-train", data, *task, *arch, *TRAINING, "--save-dir", save_dir, *flags, **options
    )


def train(data, save_dir, *flags, **options):
    run_training(data, save_dir, *flags, **options)
    return save_dir / "checkpoint_last.pt"


def generate(data, checkpoint, *flags, **options):
    common = ["--path", checkpoint, "--num-workers", 0, "--max-len-b", 40]
    return run("fairseq-generate", data, *PLUGIN, *common, *flags, **options)


def interactive(data, checkpoint, lines, *flags, **options):
    stdin = "".join(line + "\n" for line in lines)
    common = ["--path", checkpoint, "--max-len-b", 40]
    return run("fairseq-interactive", data, *PLUGIN, *common, *flags, stdin=stdin, **options)


def toy(name):
    return (TOY / name).read_text().splitlines()


def xx(sentence):
    """English words in the toy language's order, as toy words: xx("dog oyster sees")."""
    words = {english: word for word, english in (line.split("\t") for line in toy("words.tsv"))}
    return " ".join(words.get(word.replace("_", " "), word) for word in sentence.split())


def share_right(outputs, references):
    return sum(a == b for a, b in zip(outputs, references, strict=True)) / len(references)


def rare_recall(outputs, resources):
    """The share of the references' rare words that are in the output."""
    found = [
        word in output.split()
        for output, reference in zip(outputs, toy("test.en"), strict=True)
        for word in reference.split()
        if word not in resources.target.known
    ]
    assert len(found) > 50
    return sum(found) / len(found)


def contents(folder, *without):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in without)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
