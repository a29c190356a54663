"""Find a glossary's terms in a text, raw or tokenised."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from .._errors import RareError, error_at
from .._languages.codes import language_of
from .._languages.grammar import in_standard_letters
from .._languages.lemmas import has_words, lemmas, listed_lemma
from .._languages.letter_case import capitals_mark_names
from .._languages.morphology import PartOfSpeech, morphology_of
from .._languages.morphology.words import is_letters
from .._languages.word_edges import Match, judge_match
from .._text.kinds import Kind
from .._text.scripts import UNSPACED
from .._text.spans import Span
from .term import Term, is_code_like

MAX_TERM_ATOMS = 100
MAX_ACRONYM = 4
"""A word in capitals that is no longer than this is not inflected: *AIDS* is no plural."""

_ATOM = regex.compile(
    "|".join(
        [
            r"@-@|&(?:amp|lt|gt|quot|apos|#\d{2,3});",  # Moses writes these for single marks.
            rf"[{UNSPACED}]",
            r"(?=\p{Hangul})\X",
            rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}\p{{Hangul}}]]+",
            r"\S",
        ]
    ),
    regex.V1,
)
"""Tokenisers differ in where they put spaces, but none puts one inside an *atom*.

That is a character of a script without spaces, a Korean syllable, a run of other letters and
digits, or one mark.
"""

Atoms = tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """All that a glossary says about one source term, as raw text."""

    source: str
    targets: tuple[str, ...]
    """These are the allowed translations, the preferred first. With none, the term is copied."""
    line: int
    forbidden: tuple[str, ...] = ()
    parts_of_speech: tuple[PartOfSpeech | None, ...] = ()
    """There is one for each of `targets`, or none at all if the glossary gives none."""

    @property
    def translations(self) -> tuple[str, ...]:
        return self.targets or (self.source,)


@dataclass(frozen=True)
class _Hit:
    """A term of the text, and the indexes of its atoms."""

    term: Term
    atoms: range


class Glossary:
    """The entries of a glossary, arranged so that a text is searched in linear time.

    An entry in lower case matches any case and inflection, and one with capitals matches exactly.
    In German, whose nouns all have capitals, those inflect too.
    """

    def __init__(self, entries: Iterable[Entry], name: str, source_lang: str) -> None:
        """`name` is what errors call the glossary, such as its file."""
        self._lang = language_of(source_lang)
        self._morphology = morphology_of(source_lang)
        self._entries: dict[Atoms, dict[Atoms, Entry]] = {}
        """The entries are kept by their atoms in lower case, and then by their own atoms."""
        self._inflecting: dict[Atoms, list[Atoms]] = {}
        """The atoms of the entries that may be inflected are kept by their lemmas."""
        self._prefixes: set[Atoms] = set()
        """This has each beginning of a key, so that a search ends where no entry goes on."""
        for entry in entries:
            self._add(entry, name)

    def __len__(self) -> int:
        return sum(len(spellings) for spellings in self._entries.values())

    def __bool__(self) -> bool:
        return bool(self._entries)

    def find(self, text: str, protected: Sequence[Span] = (), any_case: bool = False) -> list[Term]:
        """Return the terms of `text`, in order. Where two overlap, the longer wins.

        Args:
            text: A raw or tokenised text in the source language.
            protected: Its other spans. A term may hold the whole of a name or an identifier, but
                never a part of one, nor a placeholder or a tag.
            any_case: Whether the text has been lower-cased, so that capitals are not asked for.
        """
        hits = list(self._hits(text, protected, any_case))
        hits.sort(key=lambda hit: (-len(hit.atoms), hit.atoms.start))
        terms = []
        claimed: set[int] = set()
        for hit in hits:
            if claimed.isdisjoint(hit.atoms):
                claimed.update(hit.atoms)
                terms.append(hit.term)
        return sorted(terms, key=lambda term: term.start)

    def looks_swapped(self, texts: Iterable[str]) -> bool:
        """Tell whether source texts, in which no term was found, have a term's *translation*."""
        reversed_glossary = Glossary([], "", self._lang)
        for spellings in self._entries.values():
            for entry in spellings.values():
                for target in entry.targets:
                    atoms = self._atoms_of(target)
                    if 0 < len(atoms) <= MAX_TERM_ATOMS:
                        reversed_glossary._index(Entry(target, (entry.source,), entry.line), atoms)
        return any(reversed_glossary.find(text) for text in texts)

    def _add(self, entry: Entry, name: str) -> None:
        atoms = self._atoms_of(entry.source)
        if not 0 < len(atoms) <= MAX_TERM_ATOMS:
            raise error_at(
                name,
                entry.line,
                f"a term must have 1 to {MAX_TERM_ATOMS} words or Chinese characters; mend or "
                "remove the entry",
            )
        earlier = self._entries.get(_lowered(atoms), {}).get(atoms)
        if earlier is None:
            self._index(entry, atoms)
        elif earlier.translations != entry.translations:
            raise RareError(
                f"{name}, lines {earlier.line} and {entry.line}: {entry.source!r} is translated "
                f"as {earlier.translations[0]!r} and as {entry.translations[0]!r}; keep one of them"
            )

    def _index(self, entry: Entry, atoms: Atoms) -> None:
        lower = _lowered(atoms)
        self._entries.setdefault(lower, {})[atoms] = entry
        lemma_keys = self._lemma_keys(entry, atoms)
        for key in lemma_keys:
            self._inflecting.setdefault(key, []).append(atoms)
        for key in {lower, *lemma_keys}:
            for length in range(1, len(key)):
                self._prefixes.add(key[:length])

    def _lemma_keys(self, entry: Entry, atoms: Atoms) -> set[Atoms]:
        """Return what an inflection of the entry is looked up by; nothing if it has none."""
        lower = _lowered(atoms)
        is_name = atoms != lower and capitals_mark_names(self._lang)
        if is_name or not entry.targets or is_code_like(entry.source) or not has_words(self._lang):
            return set()
        if len(atoms) == 1 or not self._morphology.has_agreement:
            return {lower}
        # A phrase's adjective is listed in agreement, and not as a lemma: cuenta bancaria.
        as_lemmas = []
        for atom in atoms:
            lemma = listed_lemma(atom, self._lang) if atom.islower() else None
            as_lemmas.append((lemma or atom).lower())
        return {lower, tuple(as_lemmas)}

    def _atoms_of(self, text: str) -> Atoms:
        return tuple(self._normalised(atom) for atom in _ATOM.findall(text))

    def _normalised(self, atom: str) -> str:
        if atom.isascii() and atom.isalnum():
            return atom
        if atom == "@-@":
            return "-"
        plain = unicodedata.normalize("NFKC", html.unescape(atom)).replace("’", "'")
        return in_standard_letters(plain, self._lang)

    def _hits(self, text: str, protected: Sequence[Span], any_case: bool) -> Iterator[_Hit]:
        """Yield every match of an entry, be it inside a longer one or not."""
        inside: set[int] = set()
        closed = set()
        for span in protected:
            inside.update(range(span.start + 1, span.end))
            if span.kind in (Kind.PLACEHOLDER, Kind.TAG):
                closed.add(span.start)
        found = list(_ATOM.finditer(text))
        atoms = tuple(self._normalised(match[0]) for match in found)
        readings = []
        for match, atom in zip(found, atoms, strict=True):
            readings.append([] if match.start() in closed else self._readings(atom))
        for first, first_match in enumerate(found):
            if first_match.start() in inside:
                continue
            for stop, keys in self._keys_from(first, readings):
                place = range(first_match.start(), found[stop - 1].end())
                if place.stop in inside:
                    continue
                term = self._term_at(text, place, atoms[first:stop], keys, any_case)
                if term:
                    yield _Hit(term, range(first, stop))

    def _readings(self, atom: str) -> list[str]:
        """Return the atom in lower case, and then its lemmas. *iOS* has none."""
        lower = atom.lower()
        is_plain = atom[1:] == lower[1:] or (atom.isupper() and len(atom) > MAX_ACRONYM)
        if not self._inflecting or not is_plain or not is_letters(atom):
            return [lower]
        return [lower, *sorted(lemmas(atom, self._lang) - {lower})]

    def _keys_from(
        self, first: int, readings: list[list[str]]
    ) -> Iterator[tuple[int, list[Atoms]]]:
        """Yield each index where a term from atom `first` could stop, with the ways to read it."""
        prefixes: list[Atoms] = [()]
        for last in range(first, len(readings)):
            keys = [(*prefix, reading) for prefix in prefixes for reading in readings[last]]
            if keys:
                yield last + 1, keys
            prefixes = [key for key in keys if key in self._prefixes]
            if not prefixes:
                return

    def _term_at(
        self, text: str, place: range, atoms: Atoms, keys: list[Atoms], any_case: bool
    ) -> Term | None:
        as_spelt = self._entry_as_spelt(atoms, any_case)
        entry = as_spelt or self._inflected_entry(atoms, keys, any_case)
        if entry is None:
            return None
        match = judge_match(text, place.start, place.stop, self._lang)
        if match is Match.PART_OF_WORD:
            return None
        written = text[place.start : place.stop]
        lemma = "" if as_spelt else entry.source
        term = Term(
            start=place.start,
            end=place.stop,
            kind=Kind.TERM,
            text=written,
            targets=entry.translations,
            forbidden=entry.forbidden,
            strict=match is Match.WORD,
            lemma=lemma,
            copied=not entry.targets,
            form=self._morphology.source_form(lemma or written, text, place),
        )
        if entry.parts_of_speech:
            return self._in_its_sense(term, entry, text)
        return term

    def _entry_as_spelt(self, atoms: Atoms, any_case: bool) -> Entry | None:
        lower = _lowered(atoms)
        spellings = self._entries.get(lower, {})
        entry = spellings.get(atoms) or spellings.get(lower)
        if entry is None and any_case:
            return next(iter(spellings.values()), None)
        return entry

    def _inflected_entry(self, atoms: Atoms, keys: list[Atoms], any_case: bool) -> Entry | None:
        for key in keys:
            for entry_atoms in self._inflecting.get(key, ()):
                if self._may_inflect_to(entry_atoms, atoms, any_case):
                    return self._entries[_lowered(entry_atoms)][entry_atoms]
        return None

    def _may_inflect_to(self, entry_atoms: Atoms, atoms: Atoms, any_case: bool) -> bool:
        changes = 0
        for own, written in zip(entry_atoms, atoms, strict=True):
            if own[0].isupper() and not written[0].isupper() and not any_case:
                return False
            if own.lower() != written.lower():
                changes += 1
        # Nothing agrees in English, so "ended users" is no form of "end user".
        return changes == 1 or self._morphology.has_agreement

    def _in_its_sense(self, term: Term, entry: Entry, text: str) -> Term | None:
        """Drop the translations for a noun where the word is plainly a verb, and the reverse."""
        use = self._morphology.use_in(text, range(term.start, term.end))
        if term.is_participle(self._lang):
            use = "verb"
        kept = {}
        for target, part_of_speech in zip(entry.targets, entry.parts_of_speech, strict=True):
            if {use, part_of_speech} != {"noun", "verb"}:
                kept[target] = part_of_speech
        if not kept:
            return None
        parts_of_speech = set(kept.values())
        shared = parts_of_speech.pop() if len(parts_of_speech) == 1 else None
        return replace(term, targets=tuple(kept), part_of_speech=shared)


def _lowered(atoms: Atoms) -> Atoms:
    return tuple(atom.lower() for atom in atoms)
