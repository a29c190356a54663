"""Choose from a memory's lexicon the entries that are worth having in a glossary."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace

from .._languages.lemmas import has_words, lemmas, listed_lemma
from .._languages.morphology import morphology_of
from .._text.scripts import WIDE
from .aligning import phrases_of
from .lexicon import (
    MAX_ENDING,
    MAX_WORDS,
    SteadyTranslation,
    is_substantial,
    steady_translation,
    stem_of,
)
from .memory import Memory
from .pairs import VARIABLE, MemoryPair, keys_of, tokens_of

MIN_COUNT = 2
MIN_SHARE = 0.5
"""An entry has its translation this often, and in this share of the cases."""
MIN_SHARE_AT_END = 0.1
"""A term often ends a text or a clause. An article, a preposition or an auxiliary seldom does."""
MIN_SHARE_OF_LONGER = 0.6
"""If a longer phrase has this share of a word's cases, then that phrase is the term."""
SHARE_EXPONENT = 2
"""The ranking gives this much more weight to a steady translation than to a frequent one."""
LABEL_WEIGHT = 1.5
COPY_WEIGHT = 0.8
"""A label is more likely right than an aligned phrase, and a copied word is of less use."""
MIN_SHARE_IN_LOWER_CASE = 0.1
"""A word that is in lower case less often than this may be a name, as *Windows* is."""
EXAMPLE_WORDS = 7
"""An example of about this length shows a term in use, and is read at a glance."""


@dataclass(frozen=True)
class MinedTerm:
    source: str
    translation: str
    count: int
    """The memory translates the term so this many times, in whatever form."""
    share: float
    example: MemoryPair
    is_label: bool
    """Whether the memory has just this pair as a whole text, so that no alignment is needed."""

    @property
    def score(self) -> float:
        score = math.log(1 + self.count) * self.share**SHARE_EXPONENT
        if self.is_label:
            score *= LABEL_WEIGHT
        if self.source.lower() == self.translation.lower():
            score *= COPY_WEIGHT
        return score


@dataclass
class _Usage:
    """How the memory's sources use a phrase."""

    count: int = 0
    at_end: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    as_whole_text: Counter[str] = field(default_factory=Counter)
    """These are its translations where it is a whole text, such as a label, in lower case."""
    example: MemoryPair | None = None

    def is_label_for(self, translation: SteadyTranslation) -> bool:
        return translation.spelling.lower() in self.as_whole_text


def best_terms(memory: Memory) -> list[MinedTerm]:
    """Return the memory's terms in their dictionary forms, the best first."""
    steady = _steady_phrases(memory)
    usages = _usages(memory, steady)
    used = {}
    for phrase in _without_fragments(steady, usages):
        used[phrase] = _as_it_is_used(memory, phrase, steady[phrase], usages[phrase])
    terms = _in_dictionary_forms(used, memory)
    terms = [term for term in terms if term.count >= MIN_COUNT and term.share >= MIN_SHARE]
    return sorted(terms, key=lambda term: (-term.score, term.source))


def _steady_phrases(memory: Memory) -> dict[str, SteadyTranslation]:
    steady = {}
    for phrase in memory.phrase_counts(MIN_COUNT):
        keys = phrase.split(" ")
        if (len(keys) <= MAX_WORDS or WIDE.match(phrase)) and is_substantial(keys):
            translation = steady_translation(memory, phrase)
            if translation:
                steady[phrase] = translation
    return steady


def _usages(memory: Memory, steady: dict[str, SteadyTranslation]) -> dict[str, _Usage]:
    usages = {phrase: _Usage() for phrase in steady}
    for index in memory.indexes:
        for pair in index.sentences():
            tokens = tokens_of(pair.source)
            keys = keys_of(tokens)
            for place in phrases_of(len(tokens)):
                phrase = " ".join(keys[place.start : place.stop])
                usage = usages.get(phrase)
                if usage is None:
                    continue
                usage.count += 1
                usage.spellings[pair.source[tokens[place.start].start : tokens[place[-1]].end]] += 1
                if _ends_a_clause(keys, place.stop):
                    usage.at_end += 1
                if len(place) == len(tokens):
                    usage.as_whole_text[pair.translation.lower()] += 1
                if _is_better_example(pair, usage.example, steady[phrase].spelling):
                    usage.example = pair
    return usages


def _ends_a_clause(keys: Sequence[str], position: int) -> bool:
    if position == len(keys):
        return True
    following = keys[position]
    return not following[0].isalpha() and following not in (VARIABLE, "'", "-", "(", "[")


def _is_better_example(new: MemoryPair, old: MemoryPair | None, translation: str) -> bool:
    def distance(pair: MemoryPair) -> int:
        return abs(len(pair.source.split()) - EXAMPLE_WORDS)

    if old is not None and distance(new) >= distance(old):
        return False
    # What is only ever beside a hyphen is a piece of a word, as *tête* is of *en-tête*.
    text, wanted = new.translation.lower(), translation.lower()
    return wanted in text and f"-{wanted}" not in text and f"{wanted}-" not in text


def _without_fragments(
    steady: dict[str, SteadyTranslation], usages: dict[str, _Usage]
) -> Iterator[str]:
    """Yield the phrases that are units: *child page* for *Unterseite*, but not *child*."""
    dropped = set()
    for phrase, translation in steady.items():
        keys = phrase.split(" ")
        for place in phrases_of(len(keys)):
            part = " ".join(keys[place.start : place.stop])
            if part == phrase or part not in steady:
                continue
            is_bound = usages[phrase].count >= MIN_SHARE_OF_LONGER * usages[part].count
            is_same = steady[part].usual.keys == translation.usual.keys
            if is_same and translation.count < MIN_SHARE_OF_LONGER * steady[part].count:
                dropped.add(phrase)
            elif is_same or (is_bound and not usages[part].is_label_for(steady[part])):
                dropped.add(part)
    for phrase, usage in usages.items():
        is_term = usage.at_end >= MIN_SHARE_AT_END * usage.count and usage.example is not None
        if " " in steady[phrase].spelling:
            # A phrase for a phrase adds little to the entries of its words. Several words for one
            # may have a case, which only a label is sure to lack.
            is_one_word = not any(" " in spelling for spelling in usage.spellings)
            is_term = is_term and is_one_word and usage.is_label_for(steady[phrase])
        if is_term and phrase not in dropped:
            yield phrase


def _as_it_is_used(
    memory: Memory, phrase: str, steady: SteadyTranslation, usage: _Usage
) -> MinedTerm:
    assert usage.example
    source = _spelling_in_sentence(usage.spellings, memory.languages.source)
    is_label = usage.is_label_for(steady)
    translation = steady.spelling
    in_sentence = morphology_of(memory.languages.target).spellings_in_sentence(translation)
    if source == source.lower() and len(in_sentence) == 1:
        translation = in_sentence[0]
    if not is_label and _lemma_of(source, memory.languages.source, ()) == source:
        translation = _without_ending(memory, phrase, translation)
    return MinedTerm(source, translation, steady.count, steady.share, usage.example, is_label)


def _spelling_in_sentence(spellings: Counter[str], lang: str) -> str:
    """Return a phrase in lower case, unless its capitals are its own and not a label's."""
    commonest = spellings.most_common(1)[0][0]
    if spellings[commonest.lower()] >= MIN_SHARE_IN_LOWER_CASE * spellings.total():
        return commonest.lower()
    if not has_words(lang):
        return commonest
    return morphology_of(lang).spellings_in_sentence(commonest)[0]


def _without_ending(memory: Memory, phrase: str, translation: str) -> str:
    """Take the ending off an uninflected word's translation, but never make *Daten* a *Datum*."""
    lang = memory.languages.target
    lemma = _lemma_of(translation, lang, ())
    attested = [each.spelling for each in memory.translations(phrase)]
    if morphology_of(lang).analyse(translation).part_of_speech == "noun":
        return lemma if lemma in attested else translation
    if lemma in attested or translation.startswith(lemma):
        return lemma
    for shorter in sorted(attested, key=len):
        if translation.startswith(shorter) and len(translation) - len(shorter) <= MAX_ENDING:
            return shorter
    return translation


def _lemma_of(text: str, lang: str, known: Container[str]) -> str:
    """Reduce the last word. A lemma that the word list lacks counts only if the text is `known`."""
    start, space, word = text.rpartition(" ")
    lemma = listed_lemma(word, lang)
    if lemma is None:
        guesses = sorted(lemmas(word, lang) - {word.lower()})
        lemma = next((guess for guess in guesses if start + space + guess in known), word)
    if lemma.lower() == word.lower():
        return text
    return start + space + lemma


def _in_dictionary_forms(used: dict[str, MinedTerm], memory: Memory) -> list[MinedTerm]:
    """Add each inflected entry to that of its dictionary form, or else reduce it to one."""
    languages = memory.languages
    lemma_by_phrase = {}
    terms = {}
    for phrase, term in used.items():
        lemma = _lemma_of(term.source, languages.source, used)
        if lemma == term.source:
            terms[term.source.lower()] = term
        else:
            lemma_by_phrase[phrase] = lemma
    for phrase in sorted(lemma_by_phrase, key=lambda phrase: -used[phrase].count):
        term, lemma = used[phrase], lemma_by_phrase[phrase]
        main = terms.get(lemma.lower())
        if main is None:
            reduced = _reduced(term, lemma, memory)
            terms[reduced.source.lower()] = reduced
        elif _are_related(main.translation, term.translation, languages.target):
            count = main.count + term.count
            share = count / (main.count / main.share + term.count / term.share)
            translation = main.translation
            # *Gesperrt* for *locked* shows that the label *Sperren* for *lock* is no noun.
            if _lemma_of(term.translation, languages.target, ()) == translation.lower():
                translation = translation.lower()
            terms[lemma.lower()] = replace(main, translation=translation, count=count, share=share)
    return list(terms.values())


def _reduced(term: MinedTerm, lemma: str, memory: Memory) -> MinedTerm:
    """Reduce both sides or neither, since *editing* is *Bearbeitung* and *edit* is not."""
    languages = memory.languages
    if " " in term.translation:
        return term
    translation = _lemma_of(term.translation, languages.target, ())
    place = range(len(term.source))
    if morphology_of(languages.source).source_form(lemma, term.source, place).participle:
        # A participle that the memory has in no other form is a word of its own, as *locked* is.
        is_verb = morphology_of(languages.target).analyse(translation).part_of_speech == "verb"
        if not is_verb or not memory.translations(lemma.lower()):
            return term
    elif listed_lemma(term.translation, languages.target) is None:
        return term
    return replace(term, source=lemma, translation=translation)


def _are_related(first: str, second: str, lang: str) -> bool:
    return stem_of(first.lower()) in second.lower() or first.lower() in lemmas(second, lang)
