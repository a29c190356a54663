"""Write a term in the form of the word whose place it takes, and mend the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from ...._languages.lemmas import listed_lemma
from ...._languages.morphology import morphology_of
from ...._terms.term import Term, places_of
from ...._text.kinds import Kind
from ...resources.resources import Resources
from ..swaps import Swap
from .draft import Draft

_BEFORE = 8
"""How many words before a term may show its case, or agree with it."""


class Inflector:
    """Our own models give no score for a changed output, so the likeliest form is taken."""

    def __init__(self, resources: Resources) -> None:
        self._source_lang = resources.source.style.lang
        self._style = resources.target.style
        self._morphology = morphology_of(self._style.lang)

    def term_of(self, swap: Swap) -> Term:
        """For a swap that was read from a record, which keeps one translation and no more."""
        target = " ".join(swap.translation or ())
        return Term(0, len(swap.word), Kind.TERM, swap.word, (target,), copied=target == swap.word)

    def is_allowed(self, term: Term, found: str) -> bool:
        """Whether the model has written an allowed translation by itself."""
        whole = range(len(found))
        places = (places_of(term, target, found, self._style.lang) for target in term.targets)
        return any(whole in own for own in places)

    def target_for(self, term: Term, found: str) -> list[str]:
        """The first translation that has the model's word in it, or else the preferred one."""
        holding = (
            target
            for target in term.targets
            if any(len(w) > 3 and self._morphology.find(w, found) for w in target.split())
        )
        return next(holding, term.target).split()

    def inflect(self, draft: Draft, slot: int, term: Term, words: Sequence[str]) -> list[str]:
        """The form of `words` for this slot. Other slots change to agree with it."""
        text, found = " ".join(words), draft.words[slot]
        # In lower case, a German noun cannot be told from a verb.
        if not term.inflects(text) or (self._style.lowercased and self._morphology.lang == "de"):
            return list(words)
        morphology, part = self._morphology, self._morphology.analyse(text).part_of_speech
        plural = term.is_plural(self._source_lang)
        if part == "other":
            return (morphology.fit("", text, plural)[0][1] if plural else text).split()
        lemma = self._lemma(found, part)
        first = max(slot - _BEFORE, 0)
        before = self._text(draft, range(first, slot)) + " " * (slot > 0)
        mended, form = morphology.fit(before, text, plural, lemma, found)[0]
        after = " " + self._text(draft, range(slot + 1, len(draft.slots)))
        joined = morphology.join(mended, form, morphology.without_particle(lemma, after))
        self._rewrite(draft, range(first, slot), joined.text[: joined.span.start])
        self._rewrite(draft, range(slot + 1, len(draft.slots)), joined.text[joined.span.stop :])
        written = joined.text[joined.span.start : joined.span.stop]
        return (written if form[0].isupper() else written[0].lower() + written[1:]).split()

    def _lemma(self, found: str, part: str) -> str:
        """The dictionary form of the model's word, if that is of this part of speech."""
        lang, analyse = self._style.lang, self._morphology.analyse
        listed = [listed_lemma(spelling, lang) for spelling in (found, found.lower())]
        lemmas = [lemma for lemma in (*listed, found) if lemma and found.isalpha()]
        return next((lemma for lemma in lemmas if analyse(lemma).part_of_speech == part), "")

    def _text(self, draft: Draft, slots: range) -> str:
        return " ".join(word for j in slots for word in draft.slots[j]).replace("&apos;", "'")

    def _rewrite(self, draft: Draft, slots: range, text: str) -> None:
        """Change the slots to say `text`, but for those that hold other swaps."""
        owners = [j for j in slots for _ in draft.slots[j]]
        old = [word for j in slots for word in draft.slots[j]]
        new = (text.replace("'", "&apos;") if self._style.escaped else text).split()
        for tag, start, stop, *part in SequenceMatcher(None, old, new, False).get_opcodes():
            own, words = owners[start:stop], new[slice(*part)]
            if tag == "insert":
                following = owners[start] if start < len(owners) else slots[-1]
                draft.slots[following][:0] = words
            elif tag != "equal" and draft.done.isdisjoint(own) and len(set(own)) == len(own):
                for j in own:
                    draft.slots[j] = words if j == own[-1] else []
                draft.done.update(j for j in own if not draft.slots[j])
