"""Translate Markdown files, and count those that keep their bytes and their structure.

    python benchmarks/markdown_files.py FILE... -- --command cat
    python benchmarks/markdown_files.py FILE... -- --model MODEL
    python benchmarks/markdown_files.py --scaling

The structure is that which markdown-it renders, so the product's parser does not judge itself.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from fairseq_rare._cli.main import main as run_command
from fairseq_rare._errors import RareError

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from documents import translated  # noqa: E402
from markdown_structure import structure_of  # noqa: E402

REPEATED_TEXTS = {
    "prose": "## Title\n\nSome *words* with a [link](u) and `code`, which\ngo on.\n\n- An item\n\n",
    "table": "| a | b |\n|-|-|\n" + "| one | two |\n" * 50 + "\n",
    "references": "[a] and [b][c]\n\n[a]: u\n\n",
    "unclosed emphasis": "*a _b **c ",
    "unclosed links": "[a](b ![c",
    "brackets": "[",
    "backticks": "a ` b `` c ``` ",
    "unclosed tags": "a <b <!-- <i> ",
    "unclosed templates": "a {{ {% {{< <% {: {% highlight ",
    "dollars": "$a {$b ",
    "spaces": " ",
    "quotes": "> ",
    "HTML": "<div>a <b>b</b></div>\n",
}


def compare(files, flags, folder):
    copies = []
    for number, path in enumerate(files):
        copies.append(shutil.copy(path, folder / f"{number}.md"))
    start = time.process_time()
    output = str(folder / "{lang}" / "{name}")
    run_command(["translate", "-s", "en", "-t", "de", *flags, "-o", output, *map(str, copies)])
    seconds = time.process_time() - start

    same_bytes = same_structure = 0
    for path, copy in zip(files, copies, strict=True):
        result = folder / "de" / copy.name
        if not result.exists():
            print(f"{path}: was refused")
            continue
        source, translation = copy.read_bytes().decode(), result.read_bytes().decode()
        same_bytes += source == translation
        if structure_of(source) == structure_of(translation):
            same_structure += 1
        else:
            print(f"{path}: has another structure")
    print(f"{len(files)} files in {seconds:.0f} CPU-seconds")
    print(f"the same bytes: {same_bytes}")
    print(f"the same structure: {same_structure}")


def measure_scaling(folder, sizes):
    """Read each text and write it in capitals, with no pipeline."""
    for name, text in REPEATED_TEXTS.items():
        cells = []
        for size in sizes:
            start, outcome = time.process_time(), ""
            try:
                translated(folder / "page.md", text * (size // len(text)))
            except RareError:
                outcome = ", refused"
            cells.append(f"{size // 1000} kB: {time.process_time() - start:.2f} s{outcome}")
        print(f"{name:20}", " | ".join(cells), flush=True)


def main():
    arguments, flags = sys.argv[1:], []
    if "--" in arguments:
        index = arguments.index("--")
        arguments, flags = arguments[:index], arguments[index + 1 :]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--scaling", nargs="*", type=int, metavar="BYTES")
    parser.add_argument("--keep", type=Path, help="a new folder for the translations")
    args = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        if args.scaling is not None:
            measure_scaling(folder, args.scaling or [60_000, 480_000])
        else:
            compare(args.files, flags, folder)


if __name__ == "__main__":
    main()
