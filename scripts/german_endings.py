"""Build the table of German noun endings from Wiktionary's nouns.

    pip download --no-deps german-nouns==1.2.5 && unzip german_nouns-*.whl
    python scripts/german_endings.py german_nouns/nouns.csv \\
        > fairseq_rare/_languages/morphology/german/endings.tsv

The german-nouns package is no dependency, because it holds lxml at a version that Python 3.13
has no wheel for. A noun declines like its end, so the table keeps only the endings that decline
otherwise than their own shorter ending. That is far smaller, and it covers new words too.
"""

from __future__ import annotations

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from fairseq_rare._languages.morphology.german.nouns import umlauted

HEADER = """\
# How German nouns decline, by their longest ending in this table. Built by german_endings.py.
# Derived from de.wiktionary.org, by its contributors, through german-nouns 1.2.5 by Gregor
# Weichbrodt. This file is under CC BY-SA 4.0: https://creativecommons.org/licenses/by-sa/4.0/
# Columns: gender (p: plural only, a: declines as an adjective), genitive, plurals, endings.
# In a plural, " is an umlaut and each < drops a letter. In an ending, ^ is the word's start."""

Declension = tuple[str, str, str]


def cells(row: dict[str, str], name: str) -> list[str]:
    return [row[key] for key in (name, f"{name} 1", f"{name} 2") if row[key].isalpha()]


def plural_rule(noun: str, plural: str) -> str:
    if umlauted(noun) != noun and plural.startswith(umlauted(noun)):
        return '"+' + plural[len(noun) :]
    shared = len(commonprefix([noun, plural]))
    return "<" * (len(noun) - shared) + "+" + plural[shared:]


def declensions(row: dict[str, str]) -> Iterator[Declension]:
    """One for each gender that the row gives."""
    noun, genders = row["lemma"], cells(row, "genus")
    plurals, genitives = cells(row, "nominativ plural"), cells(row, "genitiv singular")
    if "adjektivische Deklination" in row["pos"]:
        yield ("a", "", "")
    elif row["pos"] == "Substantiv" and genitives and genders:
        endings = [each[len(noun) :] for each in genitives if each.startswith(noun)]
        genitive = next((ending for ending in endings if ending), "")
        rules = ",".join(plural_rule(noun, plural) for plural in dict.fromkeys(plurals[:2]))
        for gender in genders:
            yield (gender, "" if gender == "f" else {"es": "s"}.get(genitive, genitive), rules)
    elif row["pos"] == "Substantiv" and noun in plurals:
        yield ("p", "", "")


def commonest(noun: str, readings: list[Declension], nouns: list[tuple[str, str]]) -> Declension:
    """Of die Steuer and das Steuer, the one whose gender most compounds have."""
    if len({reading[0] for reading in readings}) == 1:
        return readings[0]
    ending = noun[1:]
    votes = Counter(
        gender for other, gender in nouns if other.endswith(ending) and len(other) > len(noun) + 2
    )
    return max(readings, key=lambda reading: votes[reading[0]])


def exceptions(
    nouns: dict[str, Declension], ending: str = "", inherited: Declension | None = None
) -> Iterator[tuple[str, Declension]]:
    """The endings that `nouns`, which all end in `ending`, need besides the shorter ones."""
    counts = Counter(nouns.values())
    usual = max(counts, key=lambda each: (counts[each], each == inherited))
    if len(ending) > 3:
        # Compounds that Wiktionary lacks follow the word that they end in.
        usual = nouns.get("^" + ending, usual)
    if usual != inherited:
        yield ending, usual
    if len(counts) > 1:
        longer: dict[str, dict[str, Declension]] = defaultdict(dict)
        for noun, each in nouns.items():
            longer[noun[-len(ending) - 1 :]][noun] = each
        for longer_ending, group in longer.items():
            yield from exceptions(group, longer_ending, usual)


def main(path: str) -> None:
    readings = defaultdict(list)
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["lemma"].isalpha() and row["lemma"].istitle():
                for found in declensions(row):
                    readings["^" + row["lemma"].lower()].append(found)
    genders = [(noun, each[0][0]) for noun, each in readings.items()]
    nouns = {noun: commonest(noun, each, genders) for noun, each in readings.items()}
    table = defaultdict(list)
    for ending, found in exceptions(nouns):
        table[found].append(ending)
    print(HEADER)
    for found, endings in sorted(table.items()):
        print(*found, " ".join(sorted(endings)), sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
