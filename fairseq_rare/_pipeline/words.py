"""A sentence as the words of a model that was trained on tokenised text."""

from __future__ import annotations

from collections.abc import Sequence

from .._methods.swaps import FixedWords
from .._resources.resources import Resources
from .._text.glossary import Glossary
from .._text.tokenizer import Tokenizer


def with_terms(
    tokens: Sequence[str], glossary: Glossary | None, resources: Resources
) -> tuple[list[str], list[FixedWords]]:
    text, words, fixed, end = " ".join(tokens), [], [], 0
    for term in glossary.find(text, any_case=resources.source.style.lowercased) if glossary else ():
        words += text[end : term.start].split()
        own, end = term.text.split(), term.end
        target = tuple(Tokenizer.of(resources.target.style).tokenize(term.target))
        fixed.append(FixedWords(range(len(words), len(words) + len(own)), term.kind, target))
        words += own
    return words + text[end:].split(), fixed
