"""Which substitute a term gets at each try."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from ..._languages.lemmas import lemmas
from ..._languages.morphology import morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term
from ..substitutes import neutral_substitutes
from .common_words import CommonWord, CommonWords

NARROW_BEAM = 2
"""A term's second try seldom needs the rest of the beam. A third gets all of it."""


@dataclass(frozen=True)
class TermSubstitute:
    text: str
    translation: str = ""
    """The dictionary form that a common word comes out in. A code comes out as it is."""
    is_target: bool = False
    """Whether it is the term's own translation, put into the source."""


class TermSubstitutes:
    def __init__(
        self,
        common: CommonWords,
        can_read: Callable[[str], bool],
        languages: Languages,
    ) -> None:
        self._common = common
        self._can_read = can_read
        self._source_lang = languages.source
        self._morphology = morphology_of(languages.target)

    def choose(
        self,
        tries: Mapping[Term, int],
        chance_matches: Collection[object],
        taken: str,
    ) -> dict[Term, TermSubstitute]:
        """For each term, the substitute that follows those already tried.

        Neither a substitute nor its translation is in `taken`, so that each can be found again.
        """
        chosen = {}
        for term in sorted(tries, key=lambda term: term.start):
            ways = self._ways(term, term in chance_matches, taken)
            chosen[term] = list(islice(ways, tries[term] + 1))[-1]
            taken += f" {chosen[term].text} {chosen[term].translation}"
        return chosen

    def _ways(self, term: Term, matches_by_chance: bool, taken: str) -> Iterator[TermSubstitute]:
        """In the order of how often each gives the best translation."""
        words = self._words(term, taken)
        form = self._as_in_source(term)
        target = [TermSubstitute(form, is_target=True)] * (
            self._can_read(form) and not matches_by_chance
        )
        is_name = (term.lemma or term.text)[0].isupper() and term.start > 0
        if not is_name:
            yield from islice(words, 1)
        yield from target
        if is_name:
            yield from islice(words, 1)
        code, *others = map(TermSubstitute, neutral_substitutes(taken))
        yield code
        yield from islice(words, 1)
        yield from others

    def _words(self, term: Term, taken: str) -> Iterator[TermSubstitute]:
        """Common words whose translations have the gender and part of speech of the term's."""
        # A name would get the common word's article. In German, a capital does not show one.
        has_capital = term.target[0].isupper() and self._morphology.lang != "de"
        if not term.inflects(term.target) or has_capital:
            return
        wanted = self._morphology.analyse(term.target)
        part, ending = wanted.part_of_speech, _english_ending(term.text)
        if part == "noun":
            ending = "s" if wanted.plural or (term.lemma and term.is_plural("en")) else ""
        elif part == "adjective":
            part, ending = ("verb", "ed") if ending == "ed" else (part, "")
        for word in self._common.of(part):
            gender = self._morphology.analyse(word.translation).gender
            if wanted.gender in (None, gender) and self._is_free(word, taken):
                text = word.with_ending(ending)
                yield TermSubstitute(
                    text.capitalize() if term.text[0].isupper() else text, word.translation
                )

    def _is_free(self, word: CommonWord, taken: str) -> bool:
        is_taken = word.source.removesuffix("e") in taken.lower()
        return not is_taken and not self._morphology.find(word.translation, taken)

    def _as_in_source(self, term: Term) -> str:
        """The translation in the source's number."""
        if not term.inflects(term.target) or not term.is_plural(self._source_lang):
            return term.target
        return self._morphology.fit("", term.target, True)[0][1]


def _english_ending(text: str) -> str:
    """That of the first word: "logged in" has -ed, and so, for this purpose, has "sent"."""
    word = text.lower().split()[0]
    if len(lemmas(word, "en")) == 1 and not (len(word) > 6 and word.endswith(("ed", "ing"))):
        return ""
    return next((ending for ending in ("s", "ing") if word.endswith(ending)), "ed")
