"""Which stand-in a term gets at each try."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice

from ...._languages.lemmas import lemmas
from ...._languages.morphology import morphology_of
from ...._terms.term import Term
from ...segments import Sentence
from ..stand_ins import neutral_stand_ins
from .common_words import CommonWord, CommonWords
from .finding import TermStandIn


class TermStandIns:
    def __init__(
        self,
        common: CommonWords,
        can_read: Callable[[str], bool],
        source_lang: str,
        target_lang: str,
    ) -> None:
        self._common = common
        self._can_read = can_read
        self._source_lang = source_lang
        self._morphology = morphology_of(target_lang)

    def choose(
        self,
        sentence: Sentence,
        tries: Mapping[Term, int],
        refuted: Collection[Term],
        taken: str,
    ) -> dict[Term, TermStandIn]:
        """For each term, the stand-in that follows those already tried.

        Neither a stand-in nor its translation is in `taken`, so that each can be found again.
        """
        chosen = {}
        for term in sorted(tries, key=lambda term: term.start):
            ways = self._ways(term, term in refuted, f"{sentence.text} {taken}")
            chosen[term] = list(islice(ways, tries[term] + 1))[-1]
            taken += f" {chosen[term].text} {chosen[term].translation}"
        return chosen

    def _ways(self, term: Term, refuted: bool, taken: str) -> Iterator[TermStandIn]:
        """In the order of how often each gives the best translation."""
        words = self._words(term, taken)
        form = self._as_in_source(term)
        target = [TermStandIn(form, is_target=True)] * (self._can_read(form) and not refuted)
        is_name = (term.lemma or term.text)[0].isupper() and term.start > 0
        if not is_name:
            yield from islice(words, 1)
        yield from target
        if is_name:
            yield from islice(words, 1)
        code, *others = map(TermStandIn, neutral_stand_ins(taken))
        yield code
        yield from islice(words, 1)
        yield from others

    def _words(self, term: Term, taken: str) -> Iterator[TermStandIn]:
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
                yield TermStandIn(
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
