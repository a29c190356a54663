"""Classes of characters that decide where a word starts and ends."""

from __future__ import annotations

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words, for use in a character class."""

LETTER = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{UNSPACED}]]", regex.V1)
"""Matches a character that would run on into a word beside it."""

WIDE = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
"""Matches a character that needs no space beside it."""
