"""Blanks are target symbols that say "a rare word goes here, and it ends so"."""

from __future__ import annotations

from collections.abc import Collection

LONGEST_ENDING = 4
ANY = "<rare:*>"
ENDS_IN_DIGIT = "<rare:*0>"


def shapes(word: str) -> list[str]:
    """Return the blanks that could stand for `word`, with the longest ending first.

    `<rare:*ing>` is a word that ends in -ing, and `<rare:A*s>` a capitalised one that ends in -s.
    """
    if word[-1].isdigit():
        return [ENDS_IN_DIGIT, ANY]
    if not word[-1].isalpha():
        return [ANY]
    capital = "A" if word[0].isupper() else ""
    blanks = []
    for length in range(min(LONGEST_ENDING, len(word) - 1), -1, -1):
        ending = word[len(word) - length :].lower()
        blanks.append(f"<rare:{capital}*{ending}>")
    if capital:
        blanks.append(ANY)
    return blanks


def blank_for(word: str, blanks: Collection[str]) -> str:
    """Return the one of a model's `blanks` that says most about `word`."""
    for shape in shapes(word):
        if shape in blanks:
            return shape
    return ANY


def has_capital(blank: str) -> bool:
    """Tell whether a blank stands for a capitalised word."""
    return blank.startswith("<rare:A")
