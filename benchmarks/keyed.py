"""Measure the readers of JSON and of Android's strings, with no model.

    python benchmarks/keyed.py unchanged FILE...    # English files, through --command cat
    python benchmarks/keyed.py scaling

`unchanged` translates to British English, whose plural forms and numbers are those of the source,
so every byte should come back. It prints the lines that do not.
"""

import argparse
import contextlib
import difflib
import io
import json
import tempfile
import time
from pathlib import Path

from fairseq_rare._cli.main import main as run_command
from fairseq_rare._documents.document import FillOptions, Translations
from fairseq_rare._documents.formats import format_of
from fairseq_rare._documents.languages import Locales
from fairseq_rare._pipeline.translation import Translation


def through_cat(path: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()) as log:
        output = Path(folder, "output" + path.suffix)
        languages = ["-s", "en", "-t", "en-GB"]
        if run_command(["translate", "--command", "cat", *languages, str(path), "-o", str(output)]):
            raise SystemExit(log.getvalue())
        return output.read_bytes()


def unchanged(paths: list[Path]) -> None:
    for path in paths:
        before, after = path.read_bytes(), through_cat(path)
        print("same" if before == after else "changed", path, flush=True)
        for line in difflib.unified_diff(
            before.decode().split("\n"), after.decode().split("\n"), n=0
        ):
            if not line.startswith(("---", "+++", "@@")):
                print(line, flush=True)


def made_up_file(suffix: str, keys: int) -> str:
    texts = {f"key_{number}": f"Open the folder {number} now" for number in range(keys)}
    if suffix == ".json":
        return json.dumps(texts, indent=2)
    lines = [f'  <string name="{key}">{text}</string>\n' for key, text in texts.items()]
    return f"<resources>\n{''.join(lines)}</resources>\n"


def seconds_to_fill(path: Path, existing: Path) -> float:
    """Read a source and its translation, fill the keys that it lacks, and write the file."""
    started = time.process_time()
    options = FillOptions(existing=existing)
    catalogue = format_of(path).read_with_output(path, Locales("en", "de"), options)
    translations = {}
    for segment in catalogue.segments():
        translations[segment] = Translation(segment.text.upper(), {"faults": []})
    catalogue.write(Translations(translations))
    return time.process_time() - started


def scaling() -> None:
    print("| format | keys | MB | CPU seconds |\n|---|---:|---:|---:|")
    for suffix in (".json", ".xml"):
        for keys in (2_000, 8_000, 32_000):
            with tempfile.TemporaryDirectory() as folder:
                path, existing = Path(folder, "en" + suffix), Path(folder, "de" + suffix)
                path.write_text(made_up_file(suffix, keys))
                existing.write_text(made_up_file(suffix, keys // 2))
                megabytes, seconds = path.stat().st_size / 1e6, seconds_to_fill(path, existing)
                print(f"| {format_of(path).title} | {keys:,} | {megabytes:.1f} | {seconds:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("measure", choices=["unchanged", "scaling"])
    parser.add_argument("files", type=Path, nargs="*")
    args = parser.parse_args()
    if args.measure == "unchanged":
        unchanged(args.files)
    else:
        scaling()
