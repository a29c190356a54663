"""Notice a word that the memory nearly always translates otherwise."""

from __future__ import annotations

from .._checks.faults import Fault, FaultKind, quoted
from .._terms.glossary import Glossary
from .lexicon import is_in, steady_phrases
from .memory import Memory
from .pairs import keys_of, tokens_of

MIN_COUNT = 4
MIN_SHARE = 0.75
"""A translation is the rule if the memory has it this often, and in this share of the cases."""


def check_against_memory(
    memory: Memory, source: str, translation: str, glossary: Glossary | None = None
) -> list[Fault]:
    """Return an unclear fault for each phrase that lacks its usual translation.

    A glossary outranks the memory, so its terms are passed over. So is a translation that the
    memory itself has for this very source.
    """
    tokens = tokens_of(source)
    for pair in memory.matches(source, tokens):
        if keys_of(tokens_of(pair.translation)) == keys_of(tokens_of(translation)):
            return []
    in_glossary: set[int] = set()
    for term in glossary.find(source) if glossary else ():
        in_glossary.update(term.place)
    faults = []
    for found in steady_phrases(memory, tokens, MIN_COUNT, MIN_SHARE):
        usual = found.translation
        if in_glossary.isdisjoint(found.place) and not is_in(
            usual, translation, memory.languages.target
        ):
            phrase = quoted(source[found.place.start : found.place.stop])
            message = (
                f"the memory translates {phrase} as {quoted(usual.spelling)} {usual.count} times"
            )
            faults.append(Fault(FaultKind.MEMORY, message, certain=False))
    return list(dict.fromkeys(faults))
