"""Run the term check on good translations, beside WMT25's own scores. See docs/glossaries.md."""

import argparse
import json
import lzma
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from term_sets import SETS, Line, read_wmt25

from fairseq_rare._cli.arguments import format_table
from fairseq_rare._terms.finding import find_terms_in
from fairseq_rare._terms.glossary import Entry, Glossary
from fairseq_rare._text.findings import Verdict

HEADER = ["set", "translation", "terms", "right", "unclear", "wrong", "official"]


def shares(lines: Sequence[Line], translations: Sequence[str], lang: str) -> list[str]:
    """Return how many terms the sources have, and the share of them that gets each verdict."""
    verdicts: Counter[Verdict] = Counter()
    for line, translation in zip(lines, translations, strict=True):
        entries = [Entry(term, tuple(targets), 1) for term, targets in line.terms.items()]
        found = Glossary(entries, "the line's terms", "en").find(line.source)
        terms = [term for term in found if term.applies(line.source, "en", lang)]
        for finding in find_terms_in(terms, line.source, translation, "en", lang):
            verdicts[finding.verdict] += 1
    total = verdicts.total()
    in_order = (Verdict.RIGHT, Verdict.UNCLEAR, Verdict.WRONG)
    return [str(total), *(f"{verdicts[verdict] / total:.1%}" for verdict in in_order)]


def reference_row(name: str, lines: Sequence[Line], lang: str) -> list[str]:
    return [name, "reference", *shares(lines, [line.reference for line in lines], lang), ""]


def wmt25_rows(folder: Path, lang: str, scores_file: Path) -> list[list[str]]:
    """Each SYSTEM.jsonl.xz in `folder` is the output of one entrant."""
    official = json.loads(scores_file.read_text("utf-8"))[lang]["proper"]
    lines = read_wmt25(folder, lang)
    name = f"wmt25 {lang}"
    rows = [reference_row(name, lines, lang)]
    for path in sorted(folder.glob("*.jsonl.xz")):
        system = path.name.removesuffix(".jsonl.xz")
        with lzma.open(path, "rt", encoding="utf-8") as file:
            translations = [json.loads(row)[lang] for row in file]
        rate = official[system]["proper_term_success_rate"]
        rows.append([name, system, *shares(lines, translations, lang), f"{rate:.1%}"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="WMT25's track1_score_dict.json")
    for name in ("wmt25-de", "wmt25-es", "iate", "tico19"):
        parser.add_argument(f"--{name}", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    rows = [HEADER]
    for lang, folder in (("de", args.wmt25_de), ("es", args.wmt25_es)):
        if folder:
            rows += wmt25_rows(folder, lang, args.scores)
    for name, folder in (("iate", args.iate), ("tico19", args.tico19)):
        if folder:
            read, lang = SETS[name]
            rows.append(reference_row(name, read(folder), lang))
    print(format_table(rows))


if __name__ == "__main__":
    main()
