"""Translations of a sentence that are put together from the memory, for a choice to be made among.

None of them is trusted. Each is checked, and must then win against the engine's own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice, product

import regex

from .._languages.lemmas import listed_lemma
from .._languages.negation import is_negated
from .._terms.writing import EngineWord, can_write, writings
from .._text.edits import Edit, apply_edits
from .._text.spans import Span
from .aligning import translation_of
from .lexicon import MIN_LETTERS, as_term
from .matches import fits_in_place
from .memory import FuzzyMatch, Memory, PhraseTranslation
from .pairs import VARIABLE, Token, keys_of, tokens_of
from .placeholder_order import swaps_values

MIN_SIMILARITY = 0.5
"""A pair whose source shares less than this with the sentence is not worth repairing."""
TRANSLATIONS_OF_A_PHRASE = 2
MIN_PROBABILITY = 0.2
"""A rarer translation of a phrase is more likely a wrong link than a choice."""
MAX_DRAFTS_OF_A_MATCH = 4
MIN_PAIRS_TO_TRUST_A_LINK = 300
"""In a smaller memory the aligner mostly guesses, so a link counts only if it is seen twice."""

_LEFT_OVER_SPACE = regex.compile(r"(?<= ) +| +(?=[.,](?!\w))")

Translate = Callable[[str], str]
"""Gives the engine's translation of a few words that stand alone."""


@dataclass(frozen=True)
class DraftText:
    text: str
    origin: str
    """Where the memory has the pair that it was made from."""


class Drafter:
    """Makes the drafts for one sentence."""

    def __init__(
        self,
        memory: Memory,
        text: str,
        protected: Sequence[Span],
        tokens: Sequence[Token],
        matches: Sequence[FuzzyMatch],
    ) -> None:
        """`protected` are the spans of `text` that must be copied, such as its placeholders."""
        self._protected_by_start = {span.start: span for span in protected}
        self._memory = memory
        self._text = text
        self._tokens = tokens
        self._trusts_every_link = len(memory) >= MIN_PAIRS_TO_TRUST_A_LINK
        self._matches = [match for match in matches if match.similarity >= MIN_SIMILARITY]

    def unknown_phrases(self) -> list[str]:
        """Return the words that the best fuzzy match lacks and the lexicon cannot translate."""
        unknown = []

        def note(phrase: str) -> str:
            unknown.append(phrase)
            return phrase

        for match in self._matches[:1]:
            self._choices(match, note)
        return unknown

    def drafts(self, translate: Translate) -> Iterator[DraftText]:
        """Yield the lexicon's translations of the whole sentence, and then the repaired matches."""
        whole = range(len(self._tokens))
        for text in self._from_lexicon(whole):
            examples = self._memory.translations(" ".join(keys_of(self._tokens)))
            yield DraftText(text, examples[0].example.origin if examples else "")
        for match in self._matches:
            choices = self._choices(match, translate)
            if choices is None:
                continue
            for combination in islice(product(*choices), MAX_DRAFTS_OF_A_MATCH):
                edits = [edit for edits in combination for edit in edits]
                text = apply_edits(match.pair.translation, edits)[0]
                yield DraftText(_LEFT_OVER_SPACE.sub("", text).strip(), match.pair.origin)

    def _choices(self, match: FuzzyMatch, translate: Translate) -> list[list[list[Edit]]] | None:
        """Return, for each place where the two sources differ, the ways to edit the translation.

        The result is None if the links do not show what some difference is translated by, or if
        the edits would put placeholders such as `%s` out of their order.
        """
        target = tokens_of(match.pair.translation)
        matcher = SequenceMatcher(None, keys_of(match.source_tokens), keys_of(self._tokens), False)
        choices = []
        starts: dict[int, int] = {}  # This says where each of the sentence's tokens is written.
        for kind, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
            old, new = range(old_start, old_stop), range(new_start, new_stop)
            if kind == "equal":
                places = _places_of_variables(match, target, old, new)
                for index, place in places.items():
                    starts[index] = place.start
                new_variables = self._new_variables(places, match.pair.translation)
                if new_variables is None:
                    return None
                choices.append([new_variables])
                continue
            if not old:  # New words are written together with the word beside them.
                shift = -1 if old_start > 0 else 0
                old = range(old_start + shift, old_stop + shift + 1)
                new = range(new_start + shift, new_stop + shift + 1)
            run = translation_of(old, match.links)
            if run is None:
                is_slight = all(self._is_slight(match.source_tokens[k]) for k in old)
                if new or not is_slight or any(source in old for source, _ in match.links):
                    return None
                continue
            if not self._is_sure(
                match.source_tokens[old.start : old.stop], target[run.start : run.stop]
            ):
                return None
            place = range(target[run.start].start, target[run.stop - 1].end)
            ways = self._ways_to_write(new, place, match, translate)
            if not ways:
                return None
            choices.append(ways)
            for index in new:
                starts[index] = place.start
        if self._swaps_values(starts):
            return None
        return choices

    def _swaps_values(self, starts_of_tokens: dict[int, int]) -> bool:
        starts_of_spans = {}
        for index, start in starts_of_tokens.items():
            span = self._protected_by_start.get(self._tokens[index].start)
            if span:
                starts_of_spans[span] = start
        return swaps_values(starts_of_spans)

    def _is_slight(self, token: Token) -> bool:
        """Tell whether a token that has no link is likely to have no translation, as *the* may."""
        if not token.is_word:
            return True
        if len(token.key) >= MIN_LETTERS or not self._trusts_every_link:
            return False
        return sum(each.probability for each in self._memory.translations(token.key)) < 0.5

    def _is_sure(self, phrase: Sequence[Token], linked: Sequence[Token]) -> bool:
        """Tell whether the tokens that a match links to a phrase are really its translation."""
        if self._trusts_every_link:
            return True
        for translation in self._memory.translations(" ".join(keys_of(phrase))):
            if list(translation.keys) == keys_of(linked):
                return self._is_trusted(translation, phrase)
        return False

    def _is_trusted(self, translation: PhraseTranslation, phrase: Sequence[Token]) -> bool:
        """A phrase that is the whole of its pair needs no link."""
        is_whole_pair = keys_of(tokens_of(translation.example.source)) == keys_of(phrase)
        return self._trusts_every_link or translation.count > 1 or is_whole_pair

    def _ways_to_write(
        self, phrase: range, place: range, match: FuzzyMatch, translate: Translate
    ) -> list[list[Edit]]:
        """Return the ways to write a phrase's translation at `place` in a match's translation."""
        if not phrase:
            return [[Edit(place, "")]]
        texts = self._from_lexicon(phrase)
        if not texts and (own := translate(self._spelling(phrase))):
            texts = [own]
        ways = []
        for text in texts:
            plain = [Edit(place, text)]
            inflected = self._inflected(phrase, text, place, match.pair.translation)
            ways += [inflected, plain] if inflected and inflected != plain else [plain]
        return ways

    def _inflected(self, phrase: range, text: str, place: range, translation: str) -> list[Edit]:
        """Write one word for another as a term is written, with its form and its article."""
        languages = self._memory.languages
        old_word = translation[place.start : place.stop]
        old_lemma = listed_lemma(old_word, languages.target)
        if len(phrase) != 1 or not old_lemma or not listed_lemma(text, languages.target):
            return []
        token = self._tokens[phrase.start]
        term = as_term(self._text, range(token.start, token.end), text, languages)
        word = EngineWord(place, old_lemma)
        if not can_write(term, word, translation, languages.source, languages.target):
            return []
        return list(
            writings({term: word}, translation, [], languages.source, languages.target)[0].edits
        )

    def _new_variables(self, places: dict[int, range], translation: str) -> list[Edit] | None:
        """Return an edit for each placeholder or number that the two sources spell differently.

        The result is None if one of them needs other words around it.
        """
        edits = []
        for index, place in places.items():
            new_text = self._spelling(range(index, index + 1))
            if new_text != translation[place.start : place.stop]:
                edits.append(Edit(place, new_text))
        return edits if self._all_fit(edits, translation) else None

    def _all_fit(self, edits: Sequence[Edit], translation: str) -> bool:
        lang = self._memory.languages.target
        return all(fits_in_place(edit.text, edit.old, translation, lang) for edit in edits)

    def _from_lexicon(self, phrase: range) -> list[str]:
        """Return the memory's translations of some tokens, with this sentence's variables."""
        tokens = self._tokens[phrase.start : phrase.stop]
        if not any(token.is_word for token in tokens):
            return [self._spelling(phrase)]
        variables = _variables(self._text, tokens)
        texts = []
        lang = self._memory.languages.source
        for translation in self._memory.translations(" ".join(keys_of(tokens))):
            old = [token for token in tokens_of(translation.spelling) if token.key == VARIABLE]
            if len(old) != len(variables) or translation.probability < MIN_PROBABILITY:
                continue
            if not self._is_trusted(translation, tokens):
                continue
            if len(variables) > 1 and not _has_variables_in_order(translation, keys_of(tokens)):
                continue
            # A phrase that was seen once may have taken up the negation of its sentence.
            was_negated = translation.count == 1 and is_negated(translation.example.source, lang)
            if was_negated and not is_negated(self._text, lang):
                continue
            edits = []
            for token, variable in zip(old, variables, strict=True):
                edits.append(Edit(range(token.start, token.end), variable))
            if self._all_fit(edits, translation.spelling):
                texts.append(apply_edits(translation.spelling, edits)[0])
        return texts[:TRANSLATIONS_OF_A_PHRASE]

    def _spelling(self, phrase: range) -> str:
        return self._text[self._tokens[phrase.start].start : self._tokens[phrase.stop - 1].end]


def _places_of_variables(
    match: FuzzyMatch, target: Sequence[Token], old: range, new: range
) -> dict[int, range]:
    """Return the place in a match's translation for each variable among the tokens `new`.

    `old` are the same tokens in the match's source, and `target` are those of its translation.
    """
    old_texts = [match.pair.source[token.start : token.end] for token in match.source_tokens]
    places = {}
    for old_index, new_index in zip(old, new, strict=True):
        if match.source_tokens[old_index].key != VARIABLE:
            continue
        old_text = old_texts[old_index]
        copies = [t for t in target if match.pair.translation[t.start : t.end] == old_text]
        rank = old_texts[:old_index].count(old_text)
        if rank < len(copies):
            places[new_index] = range(copies[rank].start, copies[rank].end)
    return places


def _has_variables_in_order(translation: PhraseTranslation, keys: list[str]) -> bool:
    """Tell whether a phrase's translation has its variables in the order of the phrase, `keys`."""
    translated = _variables(translation.spelling, tokens_of(translation.spelling))
    source = translation.example.source
    source_tokens = tokens_of(source)
    for start in range(len(source_tokens)):
        phrase = source_tokens[start : start + len(keys)]
        if keys_of(phrase) == keys and _variables(source, phrase) == translated:
            return True
    return False


def _variables(text: str, tokens: Sequence[Token]) -> list[str]:
    return [text[token.start : token.end] for token in tokens if token.key == VARIABLE]
