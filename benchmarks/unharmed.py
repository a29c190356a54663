"""How many good translations we change: the engine answers with a professional's translation.

    unharmed.py SOURCE_LANG TARGET_LANG SOURCE REFERENCE

Only lines of one sentence count, since the engine cannot answer for a part of a line. It is run
as two kinds of engine, which differ in what they say to a sentence with substitutes.
"""

import argparse
import re
from pathlib import Path

import fairseq_rare
from fairseq_rare._files.lines import read_lines
from fairseq_rare._pipeline.segments import parse_raw

HANDLE_OR_HASHTAG = re.compile(r"(?<!\w)[@#]\w")


def translate(source: str, reference: str, languages: list[str], stubborn: bool) -> str:
    """A stubborn engine gives the reference for any text, and the other only for the first."""

    seen: list[str] = []

    def engine(texts: list[str]) -> list[str]:
        seen.extend(texts)
        return [reference if stubborn or text == seen[0] else text for text in texts]

    return fairseq_rare.from_function(engine, *languages).translate(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs=2)
    parser.add_argument("texts", type=Path, nargs=2)
    parser.add_argument("--show", action="store_true", help="print the lines that were changed")
    args = parser.parse_args()
    pairs = []
    for source, reference in zip(*map(read_lines, args.texts), strict=True):
        is_one_sentence = len(parse_raw(source, args.languages[0], None).sentences) == 1
        if is_one_sentence and not HANDLE_OR_HASHTAG.search(source):
            pairs.append((source, reference))
    for name, stubborn in (("a stubborn engine", True), ("a copying engine", False)):
        changed = 0
        for source, reference in pairs:
            ours = translate(source, reference, args.languages, stubborn)
            if ours.strip() != reference.strip():
                changed += 1
                if args.show:
                    print(source, reference, ours, sep="\n  ")
        print(f"{name}: {changed} of {len(pairs)} lines changed ({changed / len(pairs):.2%})")


if __name__ == "__main__":
    main()
