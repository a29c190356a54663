"""A prefix or constraints, from the real words to the model's and back.

The model never writes a rare word. It is made to write what stands for the word, and the word is
then put in that place, whatever restoration had chosen.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from .._checks.faults import Fault, FaultKind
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
)
from .._rare.translating.reader import FolderReader
from .._rare.translating.request import MethodGuide
from .._text.kinds import UNK

END = "</s>"
"""Ends the prefix of a `Hints` if nothing may follow it."""
UNLIKELY = 1e-4
"""The probability of a translation that the lexicon lacks."""
_SURE = 0.3
"""Below this probability, a known word is not taken for a rare word's translation."""


UNFINISHED = "\0"
"""Ends the last word of a prefix, if the model may go on with that word."""
_FULL_STOPS = frozenset(".!?…。！？")


@dataclass(frozen=True)
class SearchGuide(MethodGuide):
    """What fairseq's --prefix-size and --constraints ask of a translation, in its real words."""

    prefix: Sequence[str] = ()
    constraints: Sequence[Sequence[str]] = ()
    ends: bool = False
    """Whether the prefix is the whole translation."""
    ordered: bool = True
    """Whether the constraints must come in their order."""
    unwritable: Collection[str] = ()
    """Those of its words that the model has no tokens for."""
    support: Callable[[str, Sequence[str]], float] = lambda source, phrase: 0.0
    """How surely a source text calls for a phrase."""

    @property
    def asks_anything(self) -> bool:
        return bool(self.prefix or self.constraints or self.ends)

    def steering(self, method: Method, replacement: Replacement) -> GuideSteering:
        return GuideSteering(method, replacement, self)

    def shared_among(self, sentences: Sequence[str]) -> list[SearchGuide | None]:
        """Give each sentence its share of the prefix, and the constraints that it calls for."""
        owners = self._owners(sentences)
        prefix = list(self.prefix)
        shares: list[SearchGuide | None] = []
        for number, sentence in enumerate(sentences):
            size = len(prefix)
            if sentence[-1] in _FULL_STOPS and number < len(sentences) - 1:
                stops = (k for k, word in enumerate(prefix[:-1], 1) if word in _FULL_STOPS)
                size = next(stops, size)
            own, prefix = prefix[:size], prefix[size:]
            pairs = zip(self.constraints, owners, strict=True)
            phrases = [phrase for phrase, owner in pairs if owner == number]
            share = replace(self, prefix=own, constraints=phrases, ends=self.ends or bool(prefix))
            shares.append(share if share.asks_anything else None)
        return shares

    def _owners(self, sentences: Sequence[str]) -> list[int]:
        """For each constraint, the number of its sentence. Ordered ones never go back."""
        paths: list[tuple[float, list[int]]] = [(0.0, [])] * len(sentences)
        for phrase in self.constraints:
            best = paths[0] if self.ordered else max(paths, key=lambda path: path[0])
            for number, sentence in enumerate(sentences):
                best = max(best, paths[number], key=lambda path: path[0])
                paths[number] = (best[0] + self.support(sentence, phrase), [*best[1], number])
        return max(paths, key=lambda path: path[0])[1]


def lexicon_support(reader: FolderReader, source: str, phrase: Sequence[str]) -> float:
    """Return how surely the words of `source` call for those of `phrase`, by the lexicon."""
    words = set(reader.cutter.cut(Sentence(0, source)).words)
    table = reader.method.lexicon.forward
    support = 0.0
    for asked in phrase:
        support += max((table.probability(word, asked) for word in words), default=0.0)
        support += asked in words
    return support


@dataclass(frozen=True)
class Unit:
    """One word of the model's, and the real words that it stands for."""

    word: str
    real: tuple[str, ...]
    position: int | None = None
    """That of the swap which it translates."""
    probability: float = 1.0
    """Of `real`, given that the model writes `word`."""

    @property
    def is_plain(self) -> bool:
        return self.position is None and self.real == (self.word.removesuffix(UNFINISHED),)


class GuideSteering:
    """A guide for one replaced sentence."""

    def __init__(self, method: Method, replacement: Replacement, guide: SearchGuide) -> None:
        self._method, self._guide = method, guide
        self._free = {
            position: swap
            for position, swap in replacement.swaps.items()
            if swap.status is ReplaceStatus.SUBSTITUTED
        }
        phrases = [list(self._units(phrase)) for phrase in (guide.prefix, *guide.constraints)]
        plain = {unit.word for units in phrases for unit in units if unit.is_plain}
        self.replacement = self._avoiding(replacement, {w.removesuffix(UNFINISHED) for w in plain})
        self.prefix, *self.constraints = (
            self._for_model(units, is_prefix=not number) for number, units in enumerate(phrases)
        )

    def added_to(self, hints: Hints) -> Hints:
        prefix = [unit.word for unit in self.prefix] + [END] * self._guide.ends
        constraints = [[unit.word for unit in units] for units in self.constraints]
        return replace(hints, prefix=prefix, constraints=constraints)

    def _units(self, phrase: Sequence[str]) -> Iterator[Unit]:
        """The longest runs that translate a swap, each swap once, and the words between them."""
        start = 0
        while start < len(phrase):
            found = (
                unit for position in self._free for unit in self._runs(phrase, start, position)
            )
            word = phrase[start]
            plain = Unit(word, (word.removesuffix(UNFINISHED),))
            unit = max(found, key=lambda u: (len(u.real), u.probability), default=plain)
            if unit.position is not None:
                del self._free[unit.position]
            start += len(unit.real)
            yield unit

    def _runs(self, phrase: Sequence[str], start: int, position: int) -> Iterator[Unit]:
        """The swap's translations that stand at `start`. The end of a prefix may cut one short."""
        known, is_cut = self._method.target.known, phrase is self._guide.prefix
        for text, probability in self._translations(position).items():
            words = text.split()
            given = list(phrase[start : start + len(words)])
            if not words or (probability < _SURE and known.issuperset(words)):
                continue
            last, due = given[-1].removesuffix(UNFINISHED), words[len(given) - 1]
            if last != given[-1]:
                given[-1] = due if due.startswith(last) and last not in known else last
            if len(given) < len(words) and (not is_cut or self._guide.ends):
                continue
            if " ".join(given).lower() == " ".join(words[: len(given)]).lower():
                yield Unit("", (*given, *words[len(given) :]), position, probability)
            elif len(words) == 1 and last not in known and _is_form_of(last, due):
                yield Unit("", (last,), position, UNLIKELY)

    def _translations(self, position: int) -> dict[str, float]:
        swap, lexicon = self._free[position], self._method.lexicon
        if swap.translation is not None:
            return {" ".join(swap.translation): 1.0}
        entries = (table.translations(swap.word) for table in (lexicon.forward, lexicon.phrases))
        found = {swap.word: UNLIKELY}
        for text, probability in (entry for table in entries for entry in table.items()):
            found[text] = max(probability, found.get(text, 0.0))
        return found

    def _avoiding(self, replacement: Replacement, asked: Collection[str]) -> Replacement:
        """With no substitute that is translated by a word which was asked for as itself."""
        words, swaps = list(replacement.words), dict(replacement.swaps)
        signs = self._method.substitutes.known_translations
        for position, swap in replacement.swaps.items():
            if swap.status is ReplaceStatus.SUBSTITUTED:
                others = (word for word, _ in swap.candidates if word not in words)
                free = (
                    w for w in (swap.substitute, *others) if all(s not in asked for s in signs(w))
                )
                words[position] = next(free, swap.substitute)
                swaps[position] = replace(swap, substitute=words[position])
        return replace(replacement, words=words, swaps=swaps)

    def _for_model(self, units: list[Unit], is_prefix: bool) -> list[Unit]:
        target = self._method.target
        done: list[Unit] = []
        for unit in units:
            place = len(done) if is_prefix else None
            if unit.position is not None:
                word = self._method.lexicon.forward.best(self.replacement.words[unit.position])
                if not (word and word in target.known):
                    word = self._stand_in(unit.real[-1], place).word
                unit = replace(unit, word=word)
            elif unit.word in self._guide.unwritable:
                unit = self._stand_in(unit.real[0], place)
            if done and not unit.is_plain and unit.word in target.known:
                article = article_for(done[-1].word, unit.word, place == 1, target.style)
                done[-1] = replace(done[-1], word=article) if article in target.known else done[-1]
            done.append(unit)
        return done

    def _stand_in(self, real: str, place: int | None) -> Unit:
        """For a word that the model cannot write. `place` is its position in the output."""
        method = self._method
        chances = [
            1.0 if source == real else method.lexicon.forward.probability(source, real)
            for source in map(self.replacement.original, range(len(self.replacement.words)))
        ] or [0.0]
        offset = "null" if place is None else chances.index(max(chances)) - place
        symbols = (blank_for(real, method.symbols), f"<unk:{offset}>", NULL)
        word = next((symbol for symbol in symbols if symbol in method.symbols), UNK)
        if word == UNK and method.target.subwords:  # any word that it can spell holds the place
            word = max(method.target.known, key=lambda known: (len(known), known), default=UNK)
        return Unit(word, (real,), None, max(*chances, UNLIKELY))

    def hold(self, output: Sequence[str], restored: Restoration) -> tuple[Restoration, list[Fault]]:
        """`restored` with the guide's real words in it, and a fault for each forced one."""
        draft = _Rewriting(self.replacement, output, restored, bool(self._method.target.subwords))
        draft.write(self.prefix, 0)
        if self._guide.ends:
            draft.end_at(len(self.prefix))
        review = []
        for units in self.constraints:
            start = draft.find(units)
            draft.write(units, len(output) if start is None else start)
            if start is None:
                real = " ".join(word for unit in units for word in unit.real)
                review.append(
                    Fault(FaultKind.FORCED, f"'{real}' was put in by force", certain=False)
                )
        return replace(restored, slots=draft.slots, outcomes=draft.outcomes), review


def _is_form_of(word: str, other: str) -> bool:
    short, long = sorted((word.lower(), other.lower()), key=len)
    return (
        short.isalpha()
        and len(long) - len(short) <= 2 < len(short)
        and long.startswith(stem_of(short))
    )


class _Rewriting:
    def __init__(
        self, replacement: Replacement, output: Sequence[str], restored: Restoration, pieces: bool
    ) -> None:
        """A model that writes `pieces` may make a longer word of one that it was made to write."""
        self.slots = [list(slot) for slot in restored.slots]
        self.outcomes = dict(restored.outcomes)
        self._swaps, self._output, self._pieces = replacement.swaps, output, pieces
        self._written: set[int] = set()

    def find(self, units: list[Unit]) -> int | None:
        """Where the model wrote these. Of several places, the first that needs the least change."""
        places = {}
        for start in range(len(self._output) - len(units) + 1):
            pairs = [(j, self._output[j], unit) for j, unit in enumerate(units, start)]
            if all(
                j not in self._written and (u.word in w if self._pieces else u.word == w)
                for j, w, u in pairs
            ):
                places[start] = sum(self.slots[j] == list(u.real) for j, _, u in pairs)
        return max(places, key=places.__getitem__, default=None)

    def write(self, units: list[Unit], start: int) -> None:
        """Those that lie past the end of the output are added to it."""
        end = len(self._output)
        for j, unit in enumerate(units, start):
            words = list(unit.real)
            if unit.position is not None:
                self._take_back(unit.position)
                outcome = Outcome(RestoreStatus.RESTORED, min(j, end), unit.real)
                self.outcomes[unit.position] = outcome
            if j >= end:
                self.slots[end] += words
                continue
            self.slots[j] = [self._output[j]] if unit.is_plain else words
            self._written.add(j)
            self._displace(j, unit, min(start + len(units), end))

    def end_at(self, start: int) -> None:
        if start <= len(self._output):
            self.slots[start:] = [[] for _ in self.slots[start:]]
            for position, outcome in self.outcomes.items():
                if outcome.slot is not None and outcome.slot >= start:
                    self.outcomes[position] = Outcome(RestoreStatus.NOT_TRANSLATED)

    def _take_back(self, position: int) -> None:
        """Remove what restoration wrote for a swap, which is about to get its place."""
        outcome = self.outcomes[position]
        if outcome.slot is not None and outcome.slot not in self._written:
            for word in outcome.translation:
                if word in self.slots[outcome.slot]:
                    self.slots[outcome.slot].remove(word)

    def _displace(self, slot: int, unit: Unit, after: int) -> None:
        """What restoration had put in `slot` goes `after` the phrase, if it must arrive."""
        for position, outcome in self.outcomes.items():
            words = outcome.translation
            if outcome.slot != slot or position == unit.position or {*words} <= {*self.slots[slot]}:
                continue
            if self._swaps[position].must_arrive:
                self.slots[after][:0] = words
                self.outcomes[position] = Outcome(RestoreStatus.INSERTED, after, words)
            elif unit.is_plain or unit.position is not None:
                self.outcomes[position] = Outcome(RestoreStatus.NOT_TRANSLATED)
            else:  # the guide's own word for it
                self.outcomes[position] = replace(outcome, translation=unit.real)
