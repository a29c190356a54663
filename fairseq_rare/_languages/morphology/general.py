"""Word forms in any language, from the lemmatiser's tables alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from os.path import commonprefix

import regex

from ..._text.scripts import UNSPACED
from ..._text.style import Style
from ..grammar import article_for
from ..lemmas import lemmas, listed_forms
from .analysis import Analysis, Joined
from .words import (
    HYPHENS,
    Word,
    cased_like,
    has_fixed_case,
    rewritten,
    starts_sentence,
    words_of,
)

MOST_FORMS = 12

# Korean has spaces, but writes its particles onto the word.
_NO_WORD_BOUNDARIES = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_WITHIN_PHRASE = regex.compile(rf"\s*|[{regex.escape(HYPHENS)}]")
_PLURAL_IN_S = ("ca", "en", "es", "gl", "pt")
_ENGLISH = Style("en", "Latin", lowercased=False, escaped=False, split_hyphens=False)
_ENGLISH_ARTICLE = regex.compile(r"(?r)(?<![\w'’-])([Aa]n?)\s+[\"“(]?\Z")


class Morphology:
    """A language's word forms. German and French refine this with their grammar."""

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def find(self, term: str, text: str) -> list[range]:
        """Where `text` has `term` in any inflection, in order and without overlaps.

        A term with a capital is found only with it. Inside a compound, the range is the term's
        part with its ending.
        """
        term = term.strip()
        if _NO_WORD_BOUNDARIES.search(term):
            return [range(*match.span()) for match in regex.finditer(regex.escape(term), text)]
        if not words_of(term):
            return []
        found: list[range] = []
        for span in sorted(self._occurrences(term, text), key=lambda at: (at.start, -at.stop)):
            if not found or span.start >= found[-1].stop:
                found.append(span)
        return found

    def analyse(self, term: str) -> Analysis:
        """The term's grammar. Lemma tables do not give it, so here every term is "other"."""
        return Analysis("other")

    def forms(self, term: str) -> list[str]:
        """The term as it is given, then its other forms: `MOST_FORMS` in all, at most."""
        return distinct([term, *self._forms(term)])

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        """The forms of `term` that can take another word's place, likeliest first. Never empty.

        Args:
            term: The term's dictionary form.
            model_lemma: The dictionary form of the word whose place it takes.
            model_form: That word as the sentence has it.
            before: The sentence up to that word.
        """
        wanted = _ending(model_lemma, model_form)
        if not wanted:
            return self.forms(term)

        def likeness(form: str) -> tuple[bool, float]:
            ending = _ending(term, form)
            return ending[-1:] == wanted[-1], SequenceMatcher(None, ending, wanted).ratio()

        return distinct(sorted([term, *self._forms(term)], key=likeness, reverse=True))

    def join(self, before: str, form: str, after: str) -> Joined:
        """Write `form` between two pieces of output, and mend the words that touch it."""
        if form and self.lang == "en" and (article := _ENGLISH_ARTICLE.search(before)):
            first = starts_sentence(before, article.start())
            mended = article_for(article[1], form, first, _ENGLISH)
            before = before[: article.start(1)] + mended + before[article.end(1) :]
        if starts_sentence(before, len(before)) and not has_fixed_case(form.partition(" ")[0]):
            form = form[:1].upper() + form[1:]
        return Joined(before + form + after, range(len(before), len(before) + len(form)))

    def agree(self, before: str, term: str, model_lemma: str) -> list[str]:
        """`before`, with its last article and adjectives turned to the gender of `term`.

        They were written for `model_lemma`, in the singular. The likeliest reading comes first;
        where there is nothing to change, the only one is `before`.
        """
        return [before]

    def fit(
        self,
        before: str,
        term: str,
        plural: bool | None,
        model_lemma: str = "",
        model_form: str = "",
    ) -> list[tuple[str, str]]:
        """Ways to write `term` after `before`, likeliest first: `before` in agreement, and a form.

        Args:
            before: The sentence up to the word whose place the term takes.
            term: The term's dictionary form.
            plural: Whether the source has the term in the plural; None if it does not show.
            model_lemma: That word's dictionary form; empty for a code, which has no grammar.
            model_form: That word as the sentence has it.
        """
        if model_lemma and (not plural or model_form.lower() != model_lemma.lower()):
            forms = self.inflect_like(term, model_lemma, model_form, before)
        elif plural and self.lang in _PLURAL_IN_S:
            forms = self.inflect_like(term, "x", "xs")
        else:
            forms = self.forms(term)
        return [(before, form) for form in forms]

    def before_noun(self, before: str, form: str, after: str) -> list[tuple[str, str]]:
        """Other ways to write `form` and what is after it, if that is a noun that it modifies."""
        return []

    def participle(self, verb: str) -> str:
        """The past participle, where the language's grammar is known."""
        return verb

    def without_particle(self, verb: str, after: str) -> str:
        """What follows `verb`, without the part of it that stands further on."""
        return after

    def splits(self, term: str) -> bool:
        """Whether the term's forms may stand in two places, as *wählen Sie es aus* does."""
        return False

    def _forms(self, term: str) -> Iterable[str]:
        """The head of a phrase is not known here, so each word is inflected in turn."""
        for word in reversed(words_of(term)):
            if word.text.isalpha() and not has_fixed_case(word.text):
                listed = listed_forms(word.text, self.lang)
                for form in listed or listed_forms(word.text.lower(), self.lang):
                    yield rewritten(term, [word], [cased_like(word.text, form)])

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        wanted, words = words_of(term), words_of(text)
        for first in range(len(words) - len(wanted) + 1):
            if not self._is_form(term, wanted[0], words[first]):
                continue
            run = words[first : first + len(wanted)]
            pairs = zip(wanted, run, strict=True)
            if all(self._is_form(term, *pair) for pair in pairs) and are_adjacent(run, text):
                yield range(run[0].start, run[-1].stop)

    def _is_form(self, term: str, entry: Word, word: Word) -> bool:
        """Whether the text's `word` is an inflection of `entry`, which is a word of `term`."""
        if has_fixed_case(entry.text):
            return word.text in (entry.text, entry.text + "s")
        if entry.text[0].isupper() and not word.text[0].isupper():
            return False
        if word.text.isupper() and 1 < len(word.text) <= 3 and len(words_of(term)) == 1:
            return False  # IT and WHO are not "it" and "who".
        return self._inflects(term, entry.text.lower(), word.text)

    def _inflects(self, term: str, entry: str, word: str) -> bool:
        if self.lang != "en" and len(words_of(term)) > 1:
            # A phrase's adjective is listed in agreement, and not as a lemma: cuenta bancaria.
            return not lemmas(entry, self.lang).isdisjoint(lemmas(word, self.lang))
        return entry in lemmas(word, self.lang)


def are_adjacent(words: Sequence[Word], text: str) -> bool:
    """Whether only spaces or a hyphen lie between the words, and no dash."""
    gaps = (text[left.stop : right.start] for left, right in zip(words, words[1:], strict=False))
    return all(_WITHIN_PHRASE.fullmatch(gap) for gap in gaps)


def distinct(forms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(forms))[:MOST_FORMS]


def _ending(lemma: str, form: str) -> str:
    return form.lower()[len(commonprefix([lemma.lower(), form.lower()])) :]
