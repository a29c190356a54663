"""Find the words and signs of a sentence that a model cannot read, or has damaged."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

import regex

from ..._engines.engine import Engine
from ..._languages.codes import script_of_language
from ..._languages.lemmas import is_word
from ..._rare.resources.lexicon import Lexicon
from ..._text.edits import masked
from ..._text.kinds import Kind
from ..._text.scripts import UNSPACED
from ..._text.spans import Span
from ..segments import Sentence

_UNIT = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++|\X", regex.V1)
_NOT_LATIN = r"[\p{L}--[\p{Latin}\p{Common}]][\p{L}\p{M}--\p{Latin}]*+"
_FOREIGN = regex.compile(rf"{_NOT_LATIN}(?: {_NOT_LATIN})*+", regex.V1)
_ACCENTED = r"(?=\p{L}*?[\p{Latin}--\p{ASCII}])\p{Lu}\p{Latin}++"
_FRAGILE = regex.compile(rf"\b{_ACCENTED}(?: {_ACCENTED})*+|[<>{{}}^~\\`]++", regex.V1)
_PLAIN = str.maketrans("‘’‚“”„«»‐‑–—−", '\'\'\'"""""-----')


class SourceAlphabet:
    def __init__(self, engine: Engine, lang: str, lexicon: Lexicon | None) -> None:
        self._engine = engine
        self.lang = lang
        self._lexicon = lexicon

    def can_read(self, text: str) -> bool:
        return not self._engine.unreadable(text)

    def spans(self, sentence: Sentence) -> list[Span]:
        """Words in a foreign script, and the names and signs that the model has no symbols for."""
        prose = masked(sentence.text, [range(s.start, s.end) for s in sentence.spans])
        spans = []
        if script_of_language(self.lang) == "Latn":
            spans = [self._span(match, Kind.FOREIGN) for match in _FOREIGN.finditer(prose)]
            prose = masked(prose, [range(span.start, span.end) for span in spans])
        if not self.can_read(prose.replace("\0", "")):
            for unit in _UNIT.finditer(prose):
                if unit[0] != "\0" and self._plainer(unit[0]) is None:
                    spans.append(
                        self._span(unit, Kind.NAME if unit[0][0].isalpha() else Kind.SYMBOL)
                    )
        return _joined(sentence.text, sorted(spans, key=lambda span: span.start))

    def respell(self, prose: str) -> str:
        """With what the model cannot read in a plainer spelling: *naive* for *naïve*."""
        if self.can_read(prose):
            return prose
        return str(_UNIT.sub(lambda unit: self._plainer(unit[0]) or "", prose))

    def spell_back(self, output: str, prose: str) -> str:
        """Where the model copied a word that `respell` changed, give it its accents again."""
        for word in () if self.can_read(prose) else dict.fromkeys(_UNIT.findall(prose)):
            plain = self._plainer(word)
            if plain and plain != word and word[0].isupper() and plain not in prose:
                output = regex.sub(rf"\b{plain}\b", word, output)
        return output

    def damaged(self, sentence: Sentence, output: str) -> Iterator[Span]:
        """The names and signs that have lost characters, where the engine could not foretell it."""
        if self._engine.knows_alphabet:
            return
        prose = masked(sentence.text, [range(s.start, s.end) for s in sentence.spans])
        for match in _FRAGILE.finditer(prose):
            if not match[0][0].isalpha():
                if output.count(match[0]) < prose.count(match[0]):
                    yield self._span(match, Kind.SYMBOL)
            elif any(_lost_letters(word, prose, output) for word in match[0].split()):
                yield self._span(match, Kind.NAME)

    def _plainer(self, unit: str) -> str | None:
        """A spelling that the model can read and that means the same; None if there is none."""
        if self.can_read(unit):
            return unit
        if self._translation(unit):
            return None
        if unit[0].isupper() and not is_word(unit, self.lang):
            return None  # a name, which must keep its accents
        letters = unicodedata.normalize("NFKD", unit.translate(_PLAIN))
        plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
        same = unit[0].isalpha() or unit == "…" or plain in ("", unit.translate(_PLAIN))
        return plain if same and self.can_read(plain) else None

    def _translation(self, word: str) -> str | None:
        table = self._lexicon and self._lexicon.forward
        return table.best(word) or table.best(word.lower()) if table and word.isalpha() else None

    def _span(self, match: regex.Match[str], kind: Kind) -> Span:
        translation = self._translation(match[0])
        return Span(
            match.start(), match.end(), kind, match[0], (translation,) if translation else ()
        )


def _lost_letters(word: str, source: str, output: str) -> bool:
    """Whether `output` has *ukasz* for *Łukasz*. *Krakau* for *Kraków* is a translation."""
    pattern = "".join(c if c.isascii() else f"{c}?" for c in word)
    remnants = regex.findall(rf"\b{pattern}\b", output)
    return word not in output and any(r and not regex.search(rf"\b{r}\b", source) for r in remnants)


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """A first name and a surname, or a run of signs, take one stand-in."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else span
        alike = joined and last.kind is span.kind and not (last.targets or span.targets)
        if alike and text[last.end : span.start] in ("", " ", "-"):
            joined[-1] = Span(last.start, span.end, span.kind, text[last.start : span.end])
        else:
            joined.append(span)
    return joined
