"""Blanks: target symbols that say "a rare word goes here, and it ends so"."""

from __future__ import annotations

from collections.abc import Collection

LONGEST_ENDING = 4
ANY = "<rare:*>"


def shapes(word: str) -> list[str]:
    """The blanks that could stand for `word`, the most telling first.

    `<rare:*ing>` is a word that ends in -ing, and `<rare:A*s>` a capitalised one that ends in -s.
    """
    if not word[-1].isalpha():
        return ["<rare:*0>", ANY] if word[-1].isdigit() else [ANY]
    capital = "A" if word[0].isupper() else ""
    longest = min(LONGEST_ENDING, len(word) - 1)
    endings = [word[len(word) - n :].lower() for n in range(longest, -1, -1)]
    return [f"<rare:{capital}*{ending}>" for ending in endings] + [ANY] * bool(capital)


def blank_for(word: str, blanks: Collection[str]) -> str:
    return next((shape for shape in shapes(word) if shape in blanks), ANY)
