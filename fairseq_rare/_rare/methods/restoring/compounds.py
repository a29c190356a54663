"""Keep the rest of an output word that stands for a swap and for its neighbour too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from ...._languages.codes import language_of
from ...._languages.grammar import capitalised
from ...._text.kinds import is_reserved
from ...resources.resources import Resources
from .draft import TRANSLATES, Draft

_COMPOUNDING = ("de", "nl", "sv", "da", "no", "nb", "nn", "is", "fi", "et", "hu", "af")
"""The languages that write a compound as one word."""
_SHORTEST_PART = 4
_LINKS = ("", "s", "n", "en", "es", "e")
"""What may stand between two parts, as in *Sicherheit-s-kopie*."""
_SHARED_ATTENTION = 0.15
_CONTENT_WORD = 0.15


class Compounds:
    def __init__(self, resources: Resources) -> None:
        self._lexicon = resources.lexicon
        self._language = language_of(resources.target.style.lang)
        self.joins = self._language in _COMPOUNDING
        self._parts = lru_cache(maxsize=1 << 14)(self._find_parts)

    def holds(self, word: str, source: str) -> bool:
        """Whether `word` is a compound that starts or ends with a translation of `source`."""
        return self.joins and any(self._rest(word, source))

    def shares_part(self, source: str, other: str) -> bool:
        """Whether the two source words can give a compound the same part."""
        return not set(self._parts(source)).isdisjoint(self._parts(other))

    def _find_parts(self, source: str) -> list[str]:
        entries = islice(self._lexicon.forward.translations(source).items(), 4)
        found = (word.lower() for word, p in entries if p >= TRANSLATES)
        return sorted((word for word in found if len(word) >= _SHORTEST_PART), key=len)

    def _rest(self, word: str, source: str) -> tuple[str, str]:
        """What is left of `word` before and after its part that translates `source`."""
        lower = word.lower()
        for part in self._parts(source) if self.joins and not is_reserved(word) else ():
            for ending in _LINKS if part in lower else ():
                size = len(part + ending)
                if lower.startswith(part + ending) and self._is_word(word[size:].lstrip("-")):
                    return "", word[size:].lstrip("-")
                first = word[:-size].rstrip("-")
                if lower.endswith(part + ending) and any(
                    self._is_word(first.removesuffix(link)) for link in _LINKS
                ):
                    return first, ""
        return "", ""

    def _is_word(self, part: str) -> bool:
        count = self._lexicon.backward.count
        return len(part) >= _SHORTEST_PART and count(part.lower()) + count(capitalised(part)) > 0

    def complete(self, draft: Draft, position: int, slot: int, words: Sequence[str]) -> list[str]:
        """`words`, which translate the swap, with what else the word at `slot` says."""
        found, swap = draft.words[slot], draft.replacement.swaps[position]
        before, after = self._rest(found, swap.substitute)
        for neighbour in (position + 1, position - 1):
            if not self._is_lost(draft, neighbour, slot):
                continue
            source = draft.replacement.words[neighbour]
            if not swap.given and any(self._says(word, source) for word in words):
                continue
            if before or after:
                return self._join(before, words, after)
            if other := self._share(draft, position, neighbour, slot):
                parts = ("", other) if neighbour > position else (other, "")
                return self._join(parts[0], words, parts[1])
        return list(words)

    def _says(self, word: str, source: str) -> bool:
        return self._lexicon.forward.probability(source, word) > 0 or self.holds(word, source)

    def _is_lost(self, draft: Draft, position: int, slot: int) -> bool:
        """Whether no output word but the one at `slot` can translate the source word."""
        words = draft.replacement.words
        if not 0 <= position < len(words) or position in draft.followed:
            return False
        return words[position].isalpha() and not any(
            draft.lexical[j, position] >= TRANSLATES / 2
            or (is_reserved(word) and j not in draft.done and draft.attended[j] == position)
            or self.holds(word, words[position])
            for j, word in enumerate(draft.words)
            if j != slot
        )

    def _share(self, draft: Draft, position: int, neighbour: int, slot: int) -> str | None:
        """The neighbour's translation, if the word at `slot` stands for the neighbour too."""
        found, source = draft.words[slot], draft.replacement.words[neighbour]
        own, shared = draft.lexical[slot, position], draft.lexical[slot, neighbour]
        if shared >= max(own, TRANSLATES) and draft.replacement.swaps[position].given:
            return found
        best = self._lexicon.forward.best(source)
        if best is None or self._lexicon.forward.probability(source, best) < _CONTENT_WORD:
            return None
        if self._language == "de" and not best[0].isupper():  # only nouns are surely parts
            return None
        attended = draft.attention[slot, neighbour] >= _SHARED_ATTENTION
        if is_reserved(found):
            given = draft.replacement.swaps[position].given
            is_shared = (attended or given) if self.joins else (attended and given)
        else:
            is_shared = (
                self.joins and own < TRANSLATES and (shared > 0 or self.holds(found, source))
            )
        return best if is_shared else None

    def _join(self, before: str, words: Sequence[str], after: str) -> list[str]:
        part = words[0 if before else -1] if words else ""
        if not (part and self.joins) or (self._language == "de" and part.islower()):
            return [*filter(None, [before]), *words, *filter(None, [after])]
        if before:
            return [self._compound(before, words[0]), *words[1:]]
        return [*words[:-1], self._compound(words[-1], after)]

    def _compound(self, first: str, second: str) -> str:
        """Closed if the training text has it so. A hyphen needs no linking letters."""
        for link in _LINKS:
            if self._lexicon.backward.count(closed := first + link + second.lower()):
                return closed
        return f"{first}-{capitalised(second) if self._language == 'de' else second}"
