"""How the number check judges human translations, and how many planted faults it finds.

    number_check.py SOURCE_LANG TARGET_LANG SOURCE REFERENCE

The check was developed on lines 1, 3, 5 and so on, so only the other lines count.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from fairseq_rare._files.lines import read_lines
from fairseq_rare._numbers import find_numbers_in, number_spans
from fairseq_rare._text.edits import MASK, masked
from fairseq_rare._text.findings import Finding, Verdict
from fairseq_rare._text.protected import find_protected


def without_protected(source: str, translation: str) -> tuple[str, str]:
    """Mask the placeholders, URLs and code of both texts, as the whole check does."""
    spans = find_protected(source)
    for span in sorted(spans, key=lambda span: -len(span.text)):
        translation = translation.replace(span.text, MASK * len(span.text), 1)
    return masked(source, [span.place for span in spans]), translation


def judge(source: str, translation: str, languages: list[str]) -> list[Finding]:
    return find_numbers_in(number_spans(source, *languages), source, translation, *languages)


def has(verdict: Verdict, findings: list[Finding]) -> bool:
    return any(finding.verdict is verdict for finding in findings)


def planted(translation: str, place: range, rng: random.Random) -> list[tuple[str, str]]:
    """Return the kind and the text of each way to spoil the number at `place`."""
    positions = [k for k in place if translation[k] in "0123456789"]
    if not positions:
        return []
    k = rng.choice(positions)
    other_digit = rng.choice("123456789".replace(translation[k], ""))
    faults = [
        ("changed", translation[:k] + other_digit + translation[k + 1 :]),
        ("dropped", translation[: place.start] + translation[place.stop :]),
    ]
    first = positions[0]
    if translation[first] != "0":  # Another zero at the front would not change the value.
        faults.append(("changed", f"{translation[: first + 1]}0{translation[first + 1 :]}"))
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs=2)
    parser.add_argument("texts", type=Path, nargs=2)
    args = parser.parse_args()
    lines = [without_protected(*line) for line in zip(*map(read_lines, args.texts), strict=True)]
    for pair in lines[::2]:  # This loads CLDR's data before the clock starts.
        judge(*pair, args.languages)
    pairs = lines[1::2]
    start = time.process_time()
    judged = [judge(*pair, args.languages) for pair in pairs]
    seconds = time.process_time() - start

    rng = random.Random(0)
    counts: Counter[str] = Counter()
    for (source, translation), findings in zip(pairs, judged, strict=True):
        if has(Verdict.WRONG, findings):
            counts["wrong"] += 1
            continue
        counts["unclear"] += has(Verdict.UNCLEAR, findings)
        for finding in findings:
            if finding.verdict is not Verdict.RIGHT or finding.place is None:
                continue
            for kind, spoilt in planted(translation, finding.place, rng):
                counts[kind] += 1
                counts[f"{kind} found"] += has(Verdict.WRONG, judge(source, spoilt, args.languages))
    print(f"{len(pairs)} lines, {len(pairs) / seconds:.0f} a second")
    for verdict in ("wrong", "unclear"):
        print(f"{verdict}: {counts[verdict]} lines ({counts[verdict] / len(pairs):.1%})")
    for kind in ("changed", "dropped"):
        print(f"{kind} numbers called wrong: {counts[f'{kind} found']} of {counts[kind]}")


if __name__ == "__main__":
    main()
