"""No-break spaces, which tokenizers read as plain spaces, and which a translation should keep."""

from __future__ import annotations

import re
from collections import defaultdict, deque

_NO_BREAK_SPACES = "\xa0\u2007\u202f"
_WORD_AND_SPACE = re.compile(
    r"(?P<word>(?<!\w)\w+[^\w\s]*|(?<!\S)[^\w\s]+)"
    rf"(?P<space>[ {_NO_BREAK_SPACES}])"
    r"(?=(?P<next_word>\w+|.?))"
)


def restore_no_break_spaces(source: str, translation: str) -> str:
    """Put each no-break space back after the word that it followed, if that word is still there.

    A word that is repeated is told by the word after it, or else by its order.
    """
    if not any(space in source for space in _NO_BREAK_SPACES):
        return translation
    translated_pairs = set()
    for word, _, next_word in _WORD_AND_SPACE.findall(translation):
        translated_pairs.add((word, next_word))

    space_between: dict[tuple[str, str], str] = {}
    spaces_after: dict[str, deque[str]] = defaultdict(deque)
    for word, space, next_word in _WORD_AND_SPACE.findall(source):
        if (word, next_word) in translated_pairs:
            space_between[word, next_word] = space
        else:
            spaces_after[word].append(space)

    def restore(match: re.Match[str]) -> str:
        word, written, next_word = match.groups()
        wanted = space_between.get((word, next_word))
        if wanted is None and spaces_after[word]:
            wanted = spaces_after[word].popleft()
        if wanted is None or written != " ":
            return match[0]
        return word + wanted

    return _WORD_AND_SPACE.sub(restore, translation)
