"""A glossary's term in a source text, and the places of its translations in a translation."""

from __future__ import annotations

from dataclasses import dataclass

import regex

from .._languages.lemmas import is_lower_case_word, is_word
from .._languages.letter_case import capitals_mark_names
from .._languages.morphology import PartOfSpeech, SourceForm, morphology_of
from .._languages.word_edges import is_inside_loanword
from .._text.spans import Span

_CODE_LIKE = regex.compile(r"[^\p{L}\p{M}'’]|\p{L}\p{Lu}")
_LAST_WORD = regex.compile(r"(?r)[^\s\-]*\Z")
_ABBREVIATION = r"(?=(?:[\p{Ll}\p{N}.&]*\p{Lu}){2})[\p{L}\p{N}.&]{2,6}"
"""This matches a short word with two capitals or more: *KI*, *2FA*, *MwSt.*"""
_ABBREVIATION_AFTER = regex.compile(rf"\s*\({_ABBREVIATION}\)")
_ABBREVIATION_BEFORE = regex.compile(rf"(?<=(?<!\w){_ABBREVIATION}\s*\()")
_LETTER = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{N}\p{M}_]")
"""A term that touches one of these characters is only a part of a longer word."""


@dataclass(frozen=True)
class Term(Span):
    """A match of a glossary's entry. It is not `strict` if it may be a part of another word."""

    lemma: str = ""
    """This is the entry's source if `text` is an inflection of it, and otherwise empty."""
    copied: bool = False
    """This is true if the entry gives no translation."""
    part_of_speech: PartOfSpeech | None = None
    """This is set if the glossary gives one for all of the term's translations."""
    form: SourceForm | None = None
    """The glossary sets this from the term's sentence. Read it through `source_form`."""

    def inflects(self, target: str) -> bool:
        """Tell whether this translation of the term may be written in other forms."""
        return not self.copied and not is_code_like(target)

    def source_form(self, lang: str) -> SourceForm:
        """Describe the form that the term has in the source, whose language is `lang`."""
        if self.form is not None:
            return self.form
        entry = self.lemma or self.text
        return morphology_of(lang).source_form(entry, self.text, range(len(self.text)))

    def is_plural(self, lang: str) -> bool | None:
        """Tell whether the term, if it is a noun, is a plural. None means that it does not show."""
        return self.source_form(lang).plural

    def is_participle(self, lang: str) -> bool:
        return self.source_form(lang).participle

    def applies(self, sentence: str, source_lang: str, target_lang: str) -> bool:
        """Tell whether the entry is about this use of the word.

        An entry for the noun *order* says nothing of the verb in *ordered* or *please order*.
        An entry whose translation is an abbreviation does not apply where the source explains an
        abbreviation, since *value added tax (VAT)* would become *MwSt. (MwSt.)*.
        """
        if all(map(is_abbreviation, self.targets)) and self._explains_abbreviation(sentence):
            return False
        if self.part_of_speech is not None:
            return True  # The glossary has already chosen by it.
        use = morphology_of(source_lang).use_in(sentence, range(self.start, self.end))
        is_verb = use == "verb" or (not self.copied and self.is_participle(source_lang))
        if not is_verb:
            return True
        return not all(self._is_surely_noun(target, target_lang) for target in self.targets)

    def _explains_abbreviation(self, sentence: str) -> bool:
        """Tell whether the term stands as in *sales tax (VAT)*, or as in *VAT (sales tax)*."""
        if is_abbreviation(self.text):
            return False
        if _ABBREVIATION_AFTER.match(sentence, self.end):
            return True
        is_in_brackets = sentence.startswith(")", self.end)
        return is_in_brackets and _ABBREVIATION_BEFORE.match(sentence, self.start) is not None

    def _is_surely_noun(self, target: str, lang: str) -> bool:
        if morphology_of(lang).analyse(target).gender is None:
            return False
        return " " in self.lemma or is_word(target, lang)


def is_code_like(term: str) -> bool:
    """Tell whether a term is like *C++*, *config.yaml* or *iPhone*, and so has only one form.

    *API-Aufruf* and *test du COVID-19* are not.
    """
    if " " in term:
        return False
    last_word = _LAST_WORD.search(term)[0]
    return _CODE_LIKE.search(last_word) is not None


def is_abbreviation(word: str) -> bool:
    return regex.fullmatch(_ABBREVIATION, word) is not None


def abbreviation_variants(target: str, output: str) -> list[range]:
    """Return where `output` has an abbreviation without its full stop, or with a plural's s."""
    if not is_abbreviation(target):
        return []
    return _verbatim_places(target.removesuffix("."), output, may_take_s=True)


def places_of(term: Term, target: str, output: str, lang: str) -> list[range]:
    """Return where `output` has this translation of the term, in a form that it may take."""
    as_given = _verbatim_places(target, output, may_take_s=term.copied)
    if not term.inflects(target):
        return as_given
    if _has_needless_capital(term, target, lang):
        target = target[0].lower() + target[1:]
    places = morphology_of(lang).find(target, output)
    for place in as_given:
        if not any(overlap(place, other) for other in places):
            places.append(place)
    places = [place for place in places if not is_inside_loanword(output, place)]
    return sorted(places, key=lambda place: place.start)


def forbidden_places(term: Term, output: str, lang: str) -> list[range]:
    """Return where `output` has a forbidden translation, other than inside an allowed one."""
    found = []
    for word in term.forbidden:
        found += morphology_of(lang).find(word, output)
    if not found:
        return []
    allowed = []
    for target in term.targets:
        allowed += places_of(term, target, output, lang)
    return [place for place in found if not any(_holds(whole, place) for whole in allowed)]


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _holds(whole: range, part: range) -> bool:
    return whole.start <= part.start and part.stop <= whole.stop


def _has_needless_capital(term: Term, target: str, lang: str) -> bool:
    """Tell whether the translation is an ordinary word with a capital: check → Verificar."""
    first_word = target.split()[0]
    if not first_word.istitle() or not capitals_mark_names(lang):
        return False
    is_kept_name = first_word in term.text.split()
    return not is_kept_name and is_lower_case_word(first_word, lang)


def _verbatim_places(target: str, output: str, may_take_s: bool) -> list[range]:
    places = []
    start = output.find(target)
    while start >= 0:
        stop = start + len(target)
        end_of_word = stop
        if may_take_s and output.startswith("s", stop):
            end_of_word += 1
        has_letter_before = start > 0 and _is_letter_at(output, start - 1)
        runs_on_before = has_letter_before and _is_letter_at(output, start)
        runs_on_after = _is_letter_at(output, stop - 1) and _is_letter_at(output, end_of_word)
        if runs_on_before or runs_on_after:
            start = output.find(target, start + 1)
        else:
            places.append(range(start, stop))
            start = output.find(target, max(stop, start + 1))
    return places


def _is_letter_at(text: str, position: int) -> bool:
    return _LETTER.match(text[position : position + 1]) is not None
