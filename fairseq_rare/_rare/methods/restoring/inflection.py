"""Write a term in the form of the word whose place it takes, and mend the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from ...._languages.lemmas import listed_lemma
from ...._languages.morphology import morphology_of
from ...._languages.proper_nouns import capitalises_nouns
from ...._terms.term import Term, places_of
from ...._text.kinds import Kind
from ...resources.resources import Resources
from ..swaps import Swap
from .draft import Draft

_SLOTS_THAT_MAY_AGREE = 8
"""This many words before a term may show its case, or agree with it."""
_MIN_CONTENT_WORD_LENGTH = 4
_ESCAPED_APOSTROPHE = "&apos;"


def term_of(swap: Swap) -> Term:
    """Return a swap's term. One that was read from a record has one translation, and no more."""
    if swap.term:
        return swap.term
    target = " ".join(swap.translation or ())
    return Term(0, len(swap.word), Kind.TERM, swap.word, (target,), copied=target == swap.word)


class Inflector:
    """Our own models give no score for a changed output, so this takes the likeliest form."""

    def __init__(self, resources: Resources) -> None:
        self._source_lang = resources.source.style.lang
        self._style = resources.target.style
        self._morphology = morphology_of(self._style.lang)

    def is_allowed(self, term: Term, written: str) -> bool:
        """Tell whether the word that the model has written is an allowed translation."""
        whole_word = range(len(written))
        for target in term.targets:
            if whole_word in places_of(term, target, written, self._style.lang):
                return True
        return False

    def target_for(self, term: Term, written: str) -> list[str]:
        """Return the first translation that has the model's word in it, or the preferred one."""
        for target in term.targets:
            for word in target.split():
                if len(word) >= _MIN_CONTENT_WORD_LENGTH and self._morphology.find(word, written):
                    return target.split()
        return term.target.split()

    def inflect(self, draft: Draft, slot: int, term: Term, words: Sequence[str]) -> list[str]:
        """Return the form of `words` for this slot, and change other slots to agree with it."""
        text = " ".join(words)
        # Where nouns are known by their capitals, lower-cased text cannot tell them from verbs.
        nouns_are_hidden = self._style.lowercased and capitalises_nouns(self._style.lang)
        if nouns_are_hidden or not term.inflects(text):
            return list(words)
        plural = term.is_plural(self._source_lang)
        part_of_speech = self._morphology.analyse(text).part_of_speech
        if part_of_speech == "other":
            if plural:
                _, text = self._morphology.fit("", text, plural)[0]
            return text.split()

        written = draft.words[slot]
        lemma = self._lemma(written, part_of_speech)
        slots_before = range(max(slot - _SLOTS_THAT_MAY_AGREE, 0), slot)
        slots_after = range(slot + 1, len(draft.slots))
        before = self._text(draft, slots_before)
        if slot > 0:
            before += " "
        after = " " + self._text(draft, slots_after)

        before, form = self._morphology.fit(before, text, plural, lemma, written)[0]
        after = self._morphology.without_particle(lemma, after)
        joined = self._morphology.join(before, form, after)
        self._rewrite(draft, slots_before, joined.text[: joined.span.start])
        self._rewrite(draft, slots_after, joined.text[joined.span.stop :])
        inflected = joined.text[joined.span.start : joined.span.stop]
        if not form[0].isupper():
            inflected = inflected[0].lower() + inflected[1:]
        return inflected.split()

    def _lemma(self, written: str, part_of_speech: str) -> str:
        """Return the dictionary form of the model's word, if it is of this part of speech."""
        if not written.isalpha():
            return ""
        lang = self._style.lang
        for lemma in (listed_lemma(written, lang), listed_lemma(written.lower(), lang), written):
            if lemma and self._morphology.analyse(lemma).part_of_speech == part_of_speech:
                return lemma
        return ""

    def _text(self, draft: Draft, slots: range) -> str:
        return " ".join(draft.words_in(slots)).replace(_ESCAPED_APOSTROPHE, "'")

    def _rewrite(self, draft: Draft, slots: range, text: str) -> None:
        """Change the slots to say `text`, except for those that hold other swaps."""
        if self._style.escaped:
            text = text.replace("'", _ESCAPED_APOSTROPHE)
        old_words, new_words = draft.words_in(slots), text.split()
        slot_of_word = []
        for slot in slots:
            slot_of_word += [slot] * len(draft.slots[slot])
        differences = SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes()
        for operation, old_start, old_stop, new_start, new_stop in differences:
            words = new_words[new_start:new_stop]
            if operation == "insert":
                following = slot_of_word[old_start] if old_start < len(old_words) else slots[-1]
                draft.slots[following][:0] = words
            elif operation != "equal":
                _overwrite(draft, slot_of_word[old_start:old_stop], words)


def _overwrite(draft: Draft, slots: list[int], words: list[str]) -> None:
    """Put the words in the last of the slots and empty the others, if all are free to change."""
    a_slot_has_several_words = len(set(slots)) < len(slots)
    if a_slot_has_several_words or not draft.done.isdisjoint(slots):
        return
    for slot in slots[:-1]:
        draft.put(slot, [])
    draft.slots[slots[-1]] = words
    if not words:
        draft.done.add(slots[-1])
