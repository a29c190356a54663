"""What wrapping t5-small costs, beside its library called directly.

    python benchmarks/speed/wrapping.py MODEL --news FILE --iate DIR --wmt25 DIR

MODEL is t5-small, or its CTranslate2 folder with tokenizer.json. Each flag adds its rows.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).parents[1]))

from libraries import BEAM, PROMPT, library
from measuring import Row, interleaved, print_rows, ratio
from term_sets import SETS, Line

import fairseq_rare
from fairseq_rare._files.lines import read_lines

_WARM_UP = Line(
    "Select a shared folder with 3 files.",
    "",
    {"select": ["markieren"], "folder": ["Ablage"], "shared": ["geteilt"]},
)


def _ours(model: str) -> fairseq_rare.Translator:
    """One that has been through its start-up, and knows none of the text's terms."""
    translator = fairseq_rare.from_pretrained(model, source_lang="en", target_lang="de", beam=BEAM)
    _translate(translator, [_WARM_UP])
    return translator


def _translate(translator: fairseq_rare.Translator, lines: Sequence[Line]) -> None:
    translator.translate([line.source for line in lines], glossary=[line.terms for line in lines])


def beside_library(name: str, model: str, texts: Sequence[Sequence[Line]]) -> Row:
    """Each text is one call on each side, and they take turns to go first."""
    theirs, ours = library(model), [_ours(model) for _ in texts]
    theirs([_WARM_UP.source])
    jobs = [
        lambda k: _translate(ours[k], texts[k]),
        lambda k: theirs([line.source for line in texts[k]]),
    ]
    times = [interleaved(jobs[:: (-1) ** k], [k], 1)[:: (-1) ** k] for k in range(len(texts))]
    print(name, *(f"{own:.1f} s / {peer:.1f} s" for (own,), (peer,) in times), file=sys.stderr)
    seconds = ([each[side][0] for each in times] for side in (0, 1))
    return ratio(f"time on {name} / the library called directly", *seconds)


def beside_constraints(model: str, python: str, texts: Sequence[Sequence[Line]]) -> Row:
    """The constraints of transformers 4 hold for a whole batch, so it takes one line at a time."""
    script, ours = Path(__file__).parents[1] / "constrained.py", _ours(model)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, script], **pipes) as peer:

        def constrained(lines: Sequence[Line]) -> None:
            for line in lines:
                row = json.dumps([PROMPT + line.source, list(line.terms.values())])
                print(row, file=peer.stdin, flush=True)
                if not peer.stdout.readline():
                    sys.exit(f"{python} could not run {script}")

        constrained([_WARM_UP])
        jobs = [lambda k: constrained(texts[k]), lambda k: _translate(ours, texts[k])]
        times = [interleaved(jobs, [k], 1) for k in range(len(texts))]
    seconds = ([each[side][0] for each in times] for side in (0, 1))
    return ratio("speed with a glossary / constrained beam search in transformers 4", *seconds)


def _texts(lines: Sequence[Line], size: int, count: int) -> list[Sequence[Line]]:
    """Runs of lines that differ, as far as there are enough."""
    starts = (k * size if (k + 1) * size <= len(lines) else 0 for k in range(count))
    return [lines[start : start + size] for start in starts]


def rows(args: argparse.Namespace) -> Iterator[Row]:
    sets = {"news": [Line(text, "", {}) for text in read_lines(args.news)]} if args.news else {}
    sets |= {
        name: SETS[name][0](folder) for name in ("iate", "wmt25") if (folder := vars(args)[name])
    }
    for name, lines in sets.items():
        texts = _texts(lines, args.lines, args.repeats)
        if args.constrained:
            yield beside_constraints(args.model, args.constrained, texts)
        else:
            yield beside_library(name, args.model, texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model")
    add("--news", type=Path, metavar="FILE", help="English sentences")
    add("--iate", type=Path, metavar="DIR")
    add("--wmt25", type=Path, metavar="DIR")
    add("--constrained", metavar="PYTHON", help="one that has transformers 4, to be the peer")
    add("--lines", type=int, default=512, help="in each call")
    add("--repeats", type=int, default=3)
    print_rows(rows(parser.parse_args()))


if __name__ == "__main__":
    main()
