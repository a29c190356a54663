"""Keep the rest of an output word that stands for a swap and for its neighbour too.

If *printer* is the substitute for *plotter*, the model may write *Druckereinstellungen* for
*printer settings*. Only the first part is the substitute's, so *Plotter-Einstellungen* is restored.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...._languages.compounding import LINKING_ELEMENTS, has_closed_compounds
from ...._languages.grammar import capitalised
from ...._languages.proper_nouns import capitalises_nouns
from ...._text.kinds import is_reserved
from ...resources.resources import Resources
from ..evidence import MIN_TRANSLATION_PROBABILITY, usual_translations
from .draft import Draft

_MIN_PART_LENGTH = 4
"""A shorter word may lie inside another by chance."""
_TRANSLATIONS_AS_PARTS = 4
"""This many of a source word's translations are looked for in a compound."""
_MIN_SHARED_ATTENTION = 0.15
"""A blank that gives the neighbour this much of its attention stands for the neighbour too."""
_MIN_PROBABILITY_OF_CONTENT_WORD = 0.15
"""A neighbour whose best translation is less likely is taken for a function word."""


@dataclass(frozen=True)
class _OtherPart:
    """The part of a compound that does not translate the swap."""

    text: str
    comes_first: bool


class Compounds:
    def __init__(self, resources: Resources) -> None:
        self._lexicon = resources.lexicon
        self.are_closed = has_closed_compounds(resources.target.style.lang)
        """This tells whether the target language writes a compound as one word."""
        self._nouns_have_capitals = capitalises_nouns(resources.target.style.lang)
        self._parts_for = lru_cache(maxsize=1 << 14)(self._find_parts_for)

    def holds(self, word: str, source_word: str) -> bool:
        """Tell whether a compound starts or ends with a translation of the source word."""
        return self._other_part(word, source_word) is not None

    def share_part(self, source_word: str, other_source_word: str) -> bool:
        """Tell whether two source words can give a compound the same part."""
        return not set(self._parts_for(source_word)).isdisjoint(self._parts_for(other_source_word))

    def complete(self, draft: Draft, position: int, slot: int, words: Sequence[str]) -> list[str]:
        """Return `words`, which translate the swap, with what else the word at `slot` says."""
        swap = draft.replacement.swaps[position]
        other_part = self._other_part(draft.words[slot], swap.substitute)
        for neighbour in (position + 1, position - 1):
            if not self._has_no_other_slot(draft, neighbour, slot):
                continue
            if not swap.given and self._translate(words, draft.replacement.words[neighbour]):
                continue
            if other_part:
                return self._join(words, other_part)
            if translation := self._shared_translation(draft, position, neighbour, slot):
                return self._join(words, _OtherPart(translation, comes_first=neighbour < position))
        return list(words)

    def _find_parts_for(self, source_word: str) -> list[str]:
        """Return the parts that can stand for a source word, in lower case, the shortest first."""
        parts = []
        for word in usual_translations(source_word, self._lexicon.forward, _TRANSLATIONS_AS_PARTS):
            if len(word) >= _MIN_PART_LENGTH:
                parts.append(word.lower())
        return sorted(parts, key=len)

    def _other_part(self, word: str, source_word: str) -> _OtherPart | None:
        """Return what is left of a compound without the part that translates the source word."""
        if not self.are_closed or is_reserved(word):
            return None
        lower = word.lower()
        for part in self._parts_for(source_word):
            if part not in lower:
                continue
            for link in LINKING_ELEMENTS:
                own = part + link
                last = word[len(own) :].lstrip("-")
                if lower.startswith(own) and self._is_word(last):
                    return _OtherPart(last, comes_first=False)
                first = word[: -len(own)].rstrip("-")
                if lower.endswith(own) and self._is_first_part(first):
                    return _OtherPart(first, comes_first=True)
        return None

    def _is_first_part(self, part: str) -> bool:
        return any(self._is_word(part.removesuffix(link)) for link in LINKING_ELEMENTS)

    def _is_word(self, part: str) -> bool:
        count = self._lexicon.backward.count
        return len(part) >= _MIN_PART_LENGTH and count(part.lower()) + count(capitalised(part)) > 0

    def _translate(self, words: Sequence[str], source_word: str) -> bool:
        """Tell whether one of the words, or a part of one, translates the source word."""
        for word in words:
            if self._lexicon.forward.probability(source_word, word) > 0:
                return True
            if self.holds(word, source_word):
                return True
        return False

    def _has_no_other_slot(self, draft: Draft, position: int, slot: int) -> bool:
        """Tell whether no output word but the one at `slot` can translate the source word."""
        if not 0 <= position < len(draft.replacement.words) or position in draft.followed:
            return False
        source_word = draft.replacement.words[position]
        if not source_word.isalpha():
            return False
        for other, word in enumerate(draft.words):
            if other == slot:
                continue
            if draft.lexical[other, position] >= MIN_TRANSLATION_PROBABILITY / 2:
                return False
            is_open_blank = is_reserved(word) and other not in draft.done
            if is_open_blank and draft.attended[other] == position:
                return False
            if self.holds(word, source_word):
                return False
        return True

    def _shared_translation(
        self, draft: Draft, position: int, neighbour: int, slot: int
    ) -> str | None:
        """Return the neighbour's translation, if the word at `slot` stands for it too."""
        if draft.replacement.swaps[position].given:
            least = max(draft.lexical[slot, position], MIN_TRANSLATION_PROBABILITY)
            if draft.lexical[slot, neighbour] >= least:
                return draft.words[slot]
        translation = self._translation_as_part(draft.replacement.words[neighbour])
        if translation and self._stands_for_both(draft, position, neighbour, slot):
            return translation
        return None

    def _translation_as_part(self, source_word: str) -> str | None:
        """Return a word's best translation, if that is surely fit to be part of a compound."""
        forward = self._lexicon.forward
        translation = forward.best(source_word)
        if translation is None:
            return None
        if forward.probability(source_word, translation) < _MIN_PROBABILITY_OF_CONTENT_WORD:
            return None
        if self._nouns_have_capitals and not translation[0].isupper():
            return None
        return translation

    def _stands_for_both(self, draft: Draft, position: int, neighbour: int, slot: int) -> bool:
        written = draft.words[slot]
        if is_reserved(written):
            is_attended = bool(draft.attention[slot, neighbour] >= _MIN_SHARED_ATTENTION)
            is_given = draft.replacement.swaps[position].given
            if self.are_closed:
                return is_attended or is_given
            return is_attended and is_given
        if not self.are_closed or draft.lexical[slot, position] >= MIN_TRANSLATION_PROBABILITY:
            return False
        if draft.lexical[slot, neighbour] > 0:
            return True
        return self.holds(written, draft.replacement.words[neighbour])

    def _join(self, words: Sequence[str], other: _OtherPart) -> list[str]:
        if other.comes_first:
            if words and self._can_be_joined(words[0]):
                return [self._compound(other.text, words[0]), *words[1:]]
            return [other.text, *words]
        if words and self._can_be_joined(words[-1]):
            return [*words[:-1], self._compound(words[-1], other.text)]
        return [*words, other.text]

    def _can_be_joined(self, word: str) -> bool:
        is_no_noun = self._nouns_have_capitals and word.islower()
        return self.are_closed and not is_no_noun

    def _compound(self, first: str, second: str) -> str:
        """Close the compound if the training text has it so. A hyphen needs no linking element."""
        for link in LINKING_ELEMENTS:
            closed = first + link + second.lower()
            if self._lexicon.backward.count(closed):
                return closed
        if self._nouns_have_capitals:
            second = capitalised(second)
        return f"{first}-{second}"
