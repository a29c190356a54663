"""Carry a prefix or constraints from the real words to the model's words, and back.

The model never writes a rare word. It is made to write what stands for the word, and the word is
then put in that place, whatever restoration had chosen.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .._checks.faults import Fault, FaultKind, quoted
from .._languages.grammar import article_for, stem_of
from .._pipeline.segments import Sentence
from .._rare.methods.base import Method
from .._rare.methods.baselines import NULL
from .._rare.methods.blanks import blank_for
from .._rare.methods.swaps import (
    Hints,
    Outcome,
    Replacement,
    ReplaceStatus,
    Restoration,
    RestoreStatus,
    Swap,
)
from .._rare.translating.reader import FolderReader
from .._rare.translating.request import MethodGuide
from .._text.kinds import UNK

END = "</s>"
"""This ends the prefix of a `Hints` if nothing may follow it."""
UNFINISHED = "\0"
"""This ends the last word of a prefix, if the model may go on with that word."""

_PROBABILITY_WITHOUT_ENTRY = 1e-4
"""A translation that the lexicon lacks gets this probability."""
_MIN_PROBABILITY_OF_KNOWN_WORD = 0.3
"""Below this probability, a known word is not taken for a rare word's translation."""
_MAX_ENDING_LENGTH = 2
_FULL_STOPS = frozenset(".!?…。！？")


class _Assignment(NamedTuple):
    """The numbers of the sentences that the first constraints go to, and how well those fit."""

    support: float
    sentences: list[int]


@dataclass(frozen=True)
class SearchGuide(MethodGuide):
    """What fairseq's --prefix-size and --constraints ask of a translation, in its real words."""

    prefix: Sequence[str] = ()
    constraints: Sequence[Sequence[str]] = ()
    ends: bool = False
    """If so, the prefix is the whole translation."""
    ordered: bool = True
    """If so, the constraints must come in their order."""
    unwritable: Collection[str] = ()
    """The model has no tokens for these words of the guide."""
    support: Callable[[str, Sequence[str]], float] = lambda source, phrase: 0.0
    """This tells how surely a source text calls for a phrase."""

    @property
    def asks_anything(self) -> bool:
        return bool(self.prefix or self.constraints or self.ends)

    def steering(self, method: Method, replacement: Replacement) -> GuideSteering:
        return GuideSteering(method, replacement, self)

    def shared_among(self, sentences: Sequence[str]) -> list[SearchGuide | None]:
        """Give each sentence its share of the prefix, and the constraints that it calls for."""
        constraints: list[list[Sequence[str]]] = [[] for _ in sentences]
        for phrase, number in zip(self.constraints, self._assign(sentences), strict=True):
            constraints[number].append(phrase)
        rest = list(self.prefix)
        shares: list[SearchGuide | None] = []
        for number, sentence in enumerate(sentences):
            size = len(rest)
            if sentence[-1] in _FULL_STOPS and number < len(sentences) - 1:
                size = _length_of_first_sentence(rest)
            prefix, rest = rest[:size], rest[size:]
            ends = self.ends or bool(rest)
            share = replace(self, prefix=prefix, constraints=constraints[number], ends=ends)
            shares.append(share if share.asks_anything else None)
        return shares

    def _assign(self, sentences: Sequence[str]) -> list[int]:
        """Return each constraint's sentence, for the most support. Ordered ones never go back."""
        # This holds, for each sentence, the best assignment whose last constraint goes to it.
        ending_in = [_Assignment(0.0, [])] * len(sentences)
        for phrase in self.constraints:
            earlier = ending_in[0] if self.ordered else _best_supported(ending_in)
            for number, sentence in enumerate(sentences):
                earlier = _best_supported([earlier, ending_in[number]])
                support = earlier.support + self.support(sentence, phrase)
                ending_in[number] = _Assignment(support, [*earlier.sentences, number])
        return _best_supported(ending_in).sentences


def _best_supported(assignments: Sequence[_Assignment]) -> _Assignment:
    return max(assignments, key=lambda assignment: assignment.support)


def _length_of_first_sentence(words: Sequence[str]) -> int:
    for length, word in enumerate(words, start=1):
        if word in _FULL_STOPS:
            return length
    return len(words)


def lexicon_support(reader: FolderReader, source: str, phrase: Sequence[str]) -> float:
    """Return how surely the words of `source` call for those of `phrase`, by the lexicon."""
    words = set(reader.cutter.cut(Sentence(0, source)).words)
    table = reader.method.lexicon.forward
    support = 0.0
    for asked in phrase:
        support += max((table.probability(word, asked) for word in words), default=0.0)
        if asked in words:
            support += 1.0
    return support


@dataclass(frozen=True)
class GuidedWord:
    """One word that the model is made to write, and the real words that it stands for."""

    word: str
    real: tuple[str, ...]
    position: int | None = None
    """The real words translate the swap at this position, if they translate any."""
    probability: float = 1.0
    """This is the probability of `real`, given that the model writes `word`."""

    @property
    def is_plain(self) -> bool:
        """This is true if the word stands only for itself."""
        return self.position is None and self.real == (self.word.removesuffix(UNFINISHED),)


class GuideSteering:
    """A guide for one replaced sentence. Its `prefix` and `constraints` are in guided words."""

    def __init__(self, method: Method, replacement: Replacement, guide: SearchGuide) -> None:
        self._method = method
        self._guide = guide
        self._unclaimed: dict[int, Swap] = {}
        """No words of the guide have been taken for a translation of these swaps yet."""
        for position, swap in replacement.swaps.items():
            if swap.status is ReplaceStatus.SUBSTITUTED:
                self._unclaimed[position] = swap

        prefix = self._divide(guide.prefix, may_be_cut=not guide.ends)
        constraints = [self._divide(phrase, may_be_cut=False) for phrase in guide.constraints]
        plain_words: set[str] = set()
        for phrase in (prefix, *constraints):
            plain_words.update(guided.real[0] for guided in phrase if guided.is_plain)
        self.replacement = self._avoiding(replacement, plain_words)
        self.prefix = self._in_model_words(prefix, is_prefix=True)
        self.constraints = [self._in_model_words(each, is_prefix=False) for each in constraints]

    def added_to(self, hints: Hints) -> Hints:
        """Return `hints` with the guide's prefix and constraints, in the model's words."""
        prefix = _model_words(self.prefix)
        if self._guide.ends:
            prefix.append(END)
        return replace(hints, prefix=prefix, constraints=list(map(_model_words, self.constraints)))

    def hold(self, output: Sequence[str], restored: Restoration) -> tuple[Restoration, list[Fault]]:
        """Return `restored` with the guide's real words in it, and a fault for each forced one."""
        writes_pieces = bool(self._method.target.subwords)
        result = _GuidedOutput(self.replacement, output, restored, writes_pieces)
        result.write(self.prefix, 0)
        if self._guide.ends:
            result.end_at(len(self.prefix))
        faults = []
        for phrase in self.constraints:
            start = result.find(phrase)
            if start is None:
                start = len(output)
                text = " ".join(" ".join(guided.real) for guided in phrase)
                message = f"{quoted(text)} was put in by force"
                faults.append(Fault(FaultKind.FORCED, message, certain=False))
            result.write(phrase, start)
        return replace(restored, slots=result.slots, outcomes=result.outcomes), faults

    def _divide(self, phrase: Sequence[str], may_be_cut: bool) -> list[GuidedWord]:
        """Divide a phrase into the longest runs that translate a swap, and the words between.

        Each swap is taken once. With `may_be_cut`, the phrase may end inside a translation.
        """
        divided = []
        start = 0
        while start < len(phrase):
            runs: list[GuidedWord] = []
            for position in self._unclaimed:
                runs += self._runs_at_start(phrase[start:], position, may_be_cut)
            if runs:
                guided = max(runs, key=lambda run: (len(run.real), run.probability))
            else:
                guided = GuidedWord(phrase[start], (phrase[start].removesuffix(UNFINISHED),))
            if guided.position is not None:
                del self._unclaimed[guided.position]
            divided.append(guided)
            start += len(guided.real)
        return divided

    def _runs_at_start(
        self, phrase: Sequence[str], position: int, may_be_cut: bool
    ) -> Iterator[GuidedWord]:
        """Yield the swap's translations that `phrase` starts with. They have no `word` yet."""
        known = self._method.target.known
        for text, probability in self._translations(self._unclaimed[position]).items():
            translation = text.split()
            given = list(phrase[: len(translation)])
            if not translation or (len(given) < len(translation) and not may_be_cut):
                continue
            if probability < _MIN_PROBABILITY_OF_KNOWN_WORD and known.issuperset(translation):
                continue
            last, expected = given[-1].removesuffix(UNFINISHED), translation[len(given) - 1]
            if given[-1].endswith(UNFINISHED):
                can_be_completed = expected.startswith(last) and last not in known
                given[-1] = expected if can_be_completed else last
            if " ".join(given).lower() == " ".join(translation[: len(given)]).lower():
                yield GuidedWord("", (*given, *translation[len(given) :]), position, probability)
            elif len(translation) == 1 and last not in known and _are_forms(last, expected):
                yield GuidedWord("", (last,), position, _PROBABILITY_WITHOUT_ENTRY)

    def _translations(self, swap: Swap) -> dict[str, float]:
        if swap.translation is not None:
            return {" ".join(swap.translation): 1.0}
        translations = {swap.word: _PROBABILITY_WITHOUT_ENTRY}
        for table in (self._method.lexicon.forward, self._method.lexicon.phrases):
            for text, probability in table.translations(swap.word).items():
                translations[text] = max(probability, translations.get(text, 0.0))
        return translations

    def _avoiding(self, replacement: Replacement, plain_words: set[str]) -> Replacement:
        """Change each substitute whose translation the guide asks for as a word of its own."""
        words, swaps = list(replacement.words), dict(replacement.swaps)
        for position, swap in replacement.swaps.items():
            if swap.status is not ReplaceStatus.SUBSTITUTED:
                continue
            others = [word for word, _ in swap.candidates if word not in words]
            for substitute in (swap.substitute, *others):
                if plain_words.isdisjoint(self._method.substitutes.known_translations(substitute)):
                    words[position] = substitute
                    swaps[position] = replace(swap, substitute=substitute)
                    break
        return replace(replacement, words=words, swaps=swaps)

    def _in_model_words(self, phrase: list[GuidedWord], is_prefix: bool) -> list[GuidedWord]:
        """Give each guided word a `word` that the model can write, and mend the article before."""
        target = self._method.target
        result: list[GuidedWord] = []
        for guided in phrase:
            slot = len(result) if is_prefix else None
            if guided.position is not None:
                word = self._method.lexicon.forward.best(self.replacement.words[guided.position])
                if word is None or word not in target.known:
                    word = self._symbol_for(guided.real[-1], slot).word
                guided = replace(guided, word=word)
            elif guided.word in self._guide.unwritable:
                guided = self._symbol_for(guided.real[0], slot)
            if result and not guided.is_plain and guided.word in target.known:
                article = article_for(result[-1].word, guided.word, slot == 1, target.style.lang)
                if article in target.known:
                    result[-1] = replace(result[-1], word=article)
            result.append(guided)
        return result

    def _symbol_for(self, real: str, slot: int | None) -> GuidedWord:
        """Return what stands for a word that the model cannot write, at `slot` if that is known."""
        method = self._method
        origin, probability = self._likeliest_origin(real)
        symbols = [blank_for(real, method.symbols)]
        if slot is not None:
            symbols.append(f"<unk:{origin - slot}>")
        symbols.append(NULL)
        word = next((symbol for symbol in symbols if symbol in method.symbols), UNK)
        if word == UNK and method.target.subwords:  # Any word that it can spell holds the place.
            word = max(method.target.known, key=lambda known: (len(known), known), default=UNK)
        return GuidedWord(word, (real,), None, max(probability, _PROBABILITY_WITHOUT_ENTRY))

    def _likeliest_origin(self, real: str) -> tuple[int, float]:
        """Return the position of the source word that `real` translates best, and how well."""
        best_position, best_probability = 0, 0.0
        for position, source_word in enumerate(self.replacement.originals()):
            probability = self._method.lexicon.forward.probability(source_word, real)
            if source_word == real:
                probability = 1.0
            if probability > best_probability:
                best_position, best_probability = position, probability
        return best_position, best_probability


def _model_words(phrase: Sequence[GuidedWord]) -> list[str]:
    return [guided.word for guided in phrase]


def _are_forms(word: str, other: str) -> bool:
    """Tell whether two words differ only in a short ending."""
    short, long = sorted((word.lower(), other.lower()), key=len)
    if not short.isalpha() or len(short) <= _MAX_ENDING_LENGTH:
        return False
    return len(long) - len(short) <= _MAX_ENDING_LENGTH and long.startswith(stem_of(short))


class _GuidedOutput:
    """A restored output, while the guide's real words are being written into it."""

    def __init__(
        self,
        replacement: Replacement,
        output: Sequence[str],
        restored: Restoration,
        writes_pieces: bool,
    ) -> None:
        """A model that `writes_pieces` may make a longer word of one that it was made to write."""
        self.slots = list(map(list, restored.slots))
        self.outcomes = dict(restored.outcomes)
        self._swaps = replacement.swaps
        self._output = output
        self._writes_pieces = writes_pieces
        self._guided_slots: set[int] = set()

    def find(self, phrase: list[GuidedWord]) -> int | None:
        """Return where the model wrote a phrase. Of several places, take the least changed one."""
        best_start, most_unchanged = None, -1
        for start in range(len(self._output) - len(phrase) + 1):
            by_slot = list(enumerate(phrase, start))
            if all(self._has(slot, guided.word) for slot, guided in by_slot):
                unchanged = sum(self.slots[slot] == list(guided.real) for slot, guided in by_slot)
                if unchanged > most_unchanged:
                    best_start, most_unchanged = start, unchanged
        return best_start

    def _has(self, slot: int, word: str) -> bool:
        if slot in self._guided_slots:
            return False
        if self._writes_pieces:
            return word in self._output[slot]
        return word == self._output[slot]

    def write(self, phrase: list[GuidedWord], start: int) -> None:
        """Write a phrase's real words from slot `start` on. What lies past the end is added."""
        end = len(self._output)
        for slot, guided in enumerate(phrase, start):
            if guided.position is not None:
                self._take_back(guided.position)
                outcome = Outcome(RestoreStatus.RESTORED, min(slot, end), guided.real)
                self.outcomes[guided.position] = outcome
            if slot >= end:
                self.slots[end] += guided.real
                continue
            self.slots[slot] = [self._output[slot]] if guided.is_plain else list(guided.real)
            self._guided_slots.add(slot)
            self._displace(slot, guided, after=min(start + len(phrase), end))

    def end_at(self, first_slot: int) -> None:
        """Remove all that stands from this slot on."""
        if first_slot > len(self._output):
            return
        for slot in range(first_slot, len(self.slots)):
            self.slots[slot] = []
        for position, outcome in self.outcomes.items():
            if outcome.slot is not None and outcome.slot >= first_slot:
                self.outcomes[position] = Outcome(RestoreStatus.NOT_TRANSLATED)

    def _take_back(self, position: int) -> None:
        """Remove what restoration wrote for a swap, which is about to get its place."""
        outcome = self.outcomes[position]
        if outcome.slot is not None and outcome.slot not in self._guided_slots:
            for word in outcome.translation:
                if word in self.slots[outcome.slot]:
                    self.slots[outcome.slot].remove(word)

    def _displace(self, slot: int, guided: GuidedWord, after: int) -> None:
        """Move what restoration had put in `slot` to `after` the phrase, if it must arrive."""
        for position, outcome in self.outcomes.items():
            if outcome.slot != slot or position == guided.position:
                continue
            if set(outcome.translation).issubset(self.slots[slot]):
                continue
            # A name that the guide gives in its own spelling has arrived.
            is_guides_word_for_it = not guided.is_plain and guided.position is None
            swap = self._swaps[position]
            if swap.must_arrive and (swap.translation or not is_guides_word_for_it):
                self.slots[after][:0] = outcome.translation
                outcome = Outcome(RestoreStatus.INSERTED, after, outcome.translation)
            elif is_guides_word_for_it:
                outcome = replace(outcome, translation=guided.real)
            else:
                outcome = Outcome(RestoreStatus.NOT_TRANSLATED)
            self.outcomes[position] = outcome
