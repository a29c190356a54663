"""Fill each `<unk>` that a subword model writes: from the source, or from the language's words."""

from __future__ import annotations

from itertools import product

import regex

from ..._engines.engine import Engine
from ..._languages.lemmas import is_word, listed_lemma
from ..._rare.resources.lexicon import Lexicon
from ..._text.kinds import UNK

_LETTERS = "éàöäüèêçôîâœßñáíóúșțăûëïùãõåøæìòłśżźćńęąčšžřěůýğış"
"""The accented letters of the Latin script, roughly the commonest first."""
_WORD_WITH_UNK = regex.compile(rf"\b\p{{L}}*+(?:{UNK}\p{{L}}*+)+|(?:{UNK}\p{{L}}*+)+")
_FIRST_WORD = regex.compile(r"""^(\W*)(\p{Ll}{3,}+)""")
_MOST_UNKNOWN = 2
_SHORTEST_START = 4


class UnknownFiller:
    def __init__(self, engine: Engine, lang: str, lexicon: Lexicon | None) -> None:
        self._engine = engine
        self._lang = lang
        self._lexicon = lexicon

    def fill(self, output: str, source: str) -> str:
        """`source` is what the model read. An `<unk>` that nothing explains stays."""
        if UNK in source:
            return output
        if UNK in output:
            return str(_WORD_WITH_UNK.sub(lambda match: self._word(match, source), output))
        return self._first_letter(output, source) if not self._engine.knows_alphabet else output

    def _word(self, match: regex.Match[str], source: str) -> str:
        parts, output = match[0].split(UNK), match.string
        unknown = self._unwritable("".join(sorted(set(source))))
        if unknown:
            pattern = f"[{regex.escape(unknown)}]+".join(map(regex.escape, parts))
            for copy in regex.findall(rf"(?<!\p{{L}}){pattern}(?!\p{{L}})", source):
                if source.count(copy) > output.count(copy):
                    return str(copy)
        starts = not any(map(str.isalnum, output[: match.start()]))
        if len(parts) - 1 > _MOST_UNKNOWN or not (any(parts) or (starts and output != UNK)):
            return str(match[0])
        return self._from_language(parts, starts) or match[0]

    def _from_language(self, parts: list[str], starts: bool) -> str | None:
        """The known word that fits, or else the one compound that starts with a known word."""
        small, capitals = self._unwritable(_LETTERS), self._unwritable(_LETTERS.upper())
        inner = capitals if "".join(parts).isupper() else small
        first = inner if parts[0] else capitals + small * (not starts)
        words = [
            "".join(part + letter for part, letter in zip(parts, (*letters, ""), strict=True))
            for letters in product(first, *[inner] * (len(parts) - 2))
        ]
        if known := [word for word in words if self._is_word(word)]:
            return next((word for word in known if listed_lemma(word, self._lang)), known[0])
        least = max(_SHORTEST_START, len(UNK.join(parts[:-1]).replace(UNK, "?")) + 1)
        for size in range(len(words[0]) - 3 if words else 0, 1, -1):
            whole = (w for w in words if size >= least or (size == 2 and self._is_word(w[2:])))
            if len(found := [word for word in whole if self._is_word(word[:size])]) == 1:
                return found[0]
        return None

    def _first_letter(self, output: str, source: str) -> str:
        """A function may drop its model's `<unk>`, and so start a sentence with *ffnen*."""
        match = _FIRST_WORD.match(output)
        if not match or not source[:1].isupper() or match[2] in source.lower():
            return output
        words = (letter + match[2] for letter in _LETTERS.upper() if not letter.isascii())
        found = [] if self._is_word(match[2]) else [word for word in words if self._is_word(word)]
        return match[1] + found[0] + output[match.end() :] if len(found) == 1 else output

    def _unwritable(self, characters: str) -> str:
        found = self._engine.unwritable(characters)
        return (
            "".join(c for c in characters if not c.isascii())
            if not self._engine.knows_alphabet
            else found
        )

    def _is_word(self, word: str) -> bool:
        return bool(self._lexicon and self._lexicon.backward.count(word)) or is_word(
            word, self._lang
        )
