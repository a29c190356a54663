"""Choose the substitute that a term gets at each try."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from ..._languages.common_words import is_past_participle
from ..._languages.letter_case import capitals_mark_names
from ..._languages.morphology import FormChoice, morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term
from ..substitutes import neutral_substitutes
from .common_words import CommonWords
from .own_words import OwnWords

NARROW_BEAM = 2
"""A term's second try seldom needs the rest of the beam. A third gets all of it."""


@dataclass(frozen=True)
class TermSubstitute:
    """What the engine reads in the place of a term: a common word, the translation, or a code."""

    text: str
    translation: str = ""
    """A common word comes out as a form of this. A code comes out as it is."""
    is_target: bool = False
    """This is true for the term's own translation, put into the source."""
    wrong_form: str = ""
    """This is a singular noun's plural. If the engine writes it, the term must not follow."""


class TermSubstitutes:
    def __init__(
        self,
        common_words: CommonWords,
        own_words: OwnWords,
        can_read: Callable[[str], bool],
        languages: Languages,
    ) -> None:
        """`can_read` tells whether the model's alphabet has all of a text's characters."""
        self._common_words = common_words
        self._own_words = own_words
        self._can_read = can_read
        self._languages = languages
        self._morphology = morphology_of(languages.target)

    def choose(
        self, failures: Mapping[Term, int], chance_matches: Collection[object], taken: str
    ) -> dict[Term, TermSubstitute]:
        """Return for each term the substitute that follows those which have failed.

        Args:
            failures: The terms, each with the number of substitutes that it has lost.
            chance_matches: The terms whose translation the model writes for another word.
            taken: A text that neither a substitute nor its translation may be in, so that each
                can be found again.
        """
        chosen = {}
        for term in sorted(failures, key=lambda term: term.start):
            substitutes = self._in_order(term, term in chance_matches, taken)
            *_, substitute = islice(substitutes, failures[term] + 1)
            chosen[term] = substitute
            taken += f" {substitute.text} {substitute.translation}"
        return chosen

    def _in_order(
        self, term: Term, matches_by_chance: bool, taken: str
    ) -> Iterator[TermSubstitute]:
        """Yield the substitutes in the order of how often each gives the best translation."""
        common_words = self._fitting_common_words(term, taken)
        is_name = (term.lemma or term.text)[0].isupper() and term.start > 0
        if not is_name:
            yield from islice(common_words, 1)
        target = self._target_in_number(term)
        if self._can_read(target) and not matches_by_chance:
            yield TermSubstitute(target, is_target=True)
        if is_name:
            yield from islice(common_words, 1)
        first_code, *other_codes = neutral_substitutes(taken)
        yield TermSubstitute(first_code)
        yield from islice(common_words, 1)
        yield from map(TermSubstitute, other_codes)

    def _fitting_common_words(self, term: Term, taken: str) -> Iterator[TermSubstitute]:
        """Yield common words whose translations have the term's gender and part of speech."""
        # A name would get the common word's article.
        is_name = term.target[0].isupper() and capitals_mark_names(self._languages.target)
        if is_name or not term.inflects(term.target):
            return
        wanted = self._morphology.analyse(term.target)
        part_of_speech = wanted.part_of_speech
        if part_of_speech == "adjective" and is_past_participle(term.text, self._languages.source):
            part_of_speech = "verb"
        for word, translation in self._common_words.of(part_of_speech).items():
            has_gender = wanted.gender in (None, self._morphology.analyse(translation).gender)
            if not has_gender or word.occurs_in(taken) or self._morphology.find(translation, taken):
                continue
            is_plural = wanted.plural or self._is_plural(term)
            text = word.inflected_like(term.text, is_plural)
            if term.text[0].isupper():
                text = text.capitalize()
            plural = self._morphology.fit("", translation, plural=True)[0].form
            if part_of_speech == "noun" and not is_plural and plural != translation:
                yield TermSubstitute(text, translation, wrong_form=plural)
            else:
                yield TermSubstitute(text, translation)

    def _target_in_number(self, term: Term) -> str:
        """Return the term's translation, in the plural if the source has one and we can make it."""
        if not term.inflects(term.target) or not self._is_plural(term):
            return term.target
        source = term.source_form(self._languages.source)
        if self._morphology.form_choice(term.target, source) is not FormChoice.KNOWN:
            return term.target
        return self._morphology.fit("", term.target, plural=True)[0].form

    def _is_plural(self, term: Term) -> bool:
        """Ask the model where the entry itself looks like a plural, as *kitchen tables* does."""
        is_plural = term.is_plural(self._languages.source)
        if is_plural is None:
            return self._own_words.is_plural(term)
        return is_plural
