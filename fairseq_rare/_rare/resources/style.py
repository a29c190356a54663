"""How a text is written, and whether new input is written the same way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from ..._text.kinds import script_of
from ..._text.style import Style
from .corpus import Text
from .resources import Side

_ESCAPES = ("&apos;", "&quot;", "&amp;", "&lt;", "&gt;")
_UNTOKENISED = regex.compile(r"\p{L}{2}[,!?;]$|\p{Ll}{4}\.$|\p{Han}[，。！？、]|\p{Han}{9}")
_SAMPLE = 2000


def style_of(text: Text, lang: str) -> Style:
    scripts: Counter[str] = Counter()
    capitals = escapes = 0
    for word, count in zip(text.words, text.counts.tolist(), strict=True):
        scripts[script_of(word)] += count
        capitals += count * (word != word.lower())
        escapes += count * (word.startswith(_ESCAPES) - (word[0] in "'\"&<>" and word[-1] != ";"))
    del scripts[""]
    script = scripts.most_common(1)[0][0] if scripts else ""
    return Style(lang, script, capitals <= len(text) // 1000, escapes > 0, "@-@" in text.words)


def looks_untokenised(sentences: Sequence[Sequence[str]]) -> bool:
    glued = sum(any(_UNTOKENISED.search(word) for word in words) for words in sentences[:_SAMPLE])
    return glued > 0.3 * len(sentences[:_SAMPLE])


def complaints(sentences: Iterable[Sequence[str]], side: Side) -> list[str]:
    """Why much of `sentences` might count as rare for no good reason."""
    sample = [words for words, _ in zip(sentences, range(_SAMPLE), strict=False)]
    words = [word for sentence in sample for word in sentence]
    rare = [word for word in words if word not in side.known]
    found = []
    if looks_untokenised(sample):
        found.append("looks untokenised; tokenise it as the training text was")
    if side.style.lowercased:
        if sum(word.lower() in side.known for word in rare) > 0.02 * len(words):
            found.append("has capitals, but the training text had none; lower-case it")
    elif side.style.script != "CJK" and len(sample) >= 20 and all(w == w.lower() for w in words):
        found.append("has no capitals, but the training text had; keep its case")
    return found
