"""Fill each `<unk>` that a subword model writes: from the source, or from the language's words."""

from __future__ import annotations

from itertools import product

import regex

from .._engines.engine import Engine
from .._languages.lemmas import is_word, listed_lemma
from .._text.kinds import UNK
from .alphabet import WordList

ACCENTED_LETTERS = "éàöäüèêçôîâœßñáíóúșțăûëïùãõåøæìòłśżźćńęąčšžřěůýğış"
"""These are the accented letters of the Latin script, with roughly the commonest first."""
MAX_UNKNOWN_LETTERS = 2
"""A word with more gaps than this has too many possible spellings."""
MIN_FIRST_PART = 4
MIN_LAST_PART = 3
"""A compound is recognised by a known first part, if both parts have this many letters."""

_WORD_WITH_UNK = regex.compile(rf"\b\p{{L}}*+(?:{UNK}\p{{L}}*+)+|(?:{UNK}\p{{L}}*+)+")
_FIRST_WORD = regex.compile(r"^(\W*)(\p{Ll}{3,}+)")


class UnknownFiller:
    def __init__(self, engine: Engine, lang: str, lexicon: WordList | None) -> None:
        self._engine = engine
        self._lang = lang
        self._lexicon = lexicon

    def fill(self, output: str, source: str) -> str:
        """Fill the gaps in the model's translation of `source`. One that nothing explains stays."""
        if UNK in source:
            return output
        if UNK in output:
            return str(_WORD_WITH_UNK.sub(lambda word: self._filled_word(word, source), output))
        if not self._engine.knows_alphabet:
            return self._with_first_letter(output, source)
        return output

    def _filled_word(self, word: regex.Match[str], source: str) -> str:
        output = word.string
        fragments = word[0].split(UNK)
        if copy := self._copy_from_source(fragments, source, output):
            return copy
        starts_sentence = not any(map(str.isalnum, output[: word.start()]))
        has_letters_to_go_by = any(fragments) or (starts_sentence and output != UNK)
        if len(fragments) - 1 > MAX_UNKNOWN_LETTERS or not has_letters_to_go_by:
            return str(word[0])
        spellings = self._spellings(fragments, starts_sentence)
        return self._known_word(spellings) or self._known_compound(spellings, fragments) or word[0]

    def _copy_from_source(self, fragments: list[str], source: str, output: str) -> str | None:
        """Return the source's word that has these fragments, and that the output still lacks."""
        unwritable = self._unwritable("".join(sorted(set(source))))
        if not unwritable:
            return None
        pattern = f"[{regex.escape(unwritable)}]+".join(map(regex.escape, fragments))
        for copy in regex.findall(rf"(?<!\p{{L}}){pattern}(?!\p{{L}})", source):
            if source.count(copy) > output.count(copy):
                return str(copy)
        return None

    def _spellings(self, fragments: list[str], starts_sentence: bool) -> list[str]:
        """Return each word that has, between the fragments, letters that the model cannot write."""
        small = self._unwritable(ACCENTED_LETTERS)
        capitals = self._unwritable(ACCENTED_LETTERS.upper())
        inner = capitals if "".join(fragments).isupper() else small
        if fragments[0]:
            first = inner
        elif starts_sentence:
            first = capitals
        else:
            first = capitals + small
        spellings = []
        for letters in product(first, *[inner] * (len(fragments) - 2)):
            spelling = fragments[0]
            for letter, fragment in zip(letters, fragments[1:], strict=True):
                spelling += letter + fragment
            spellings.append(spelling)
        return spellings

    def _known_word(self, spellings: list[str]) -> str | None:
        """Return the first spelling that is a word, and rather one that is listed with its case."""
        known = [spelling for spelling in spellings if self._is_word(spelling)]
        for word in known:
            if listed_lemma(word, self._lang):
                return word
        return known[0] if known else None

    def _known_compound(self, spellings: list[str], fragments: list[str]) -> str | None:
        """Return the one spelling that starts with a known word, in which all the gaps lie."""
        if not spellings:
            return None
        length = len(spellings[0])
        min_size = max(MIN_FIRST_PART, length - len(fragments[-1]))
        for size in range(length - MIN_LAST_PART, min_size - 1, -1):
            found = [word for word in spellings if self._is_word(word[:size])]
            if len(found) == 1:
                return found[0]
        # A first part of two letters, such as *Öl*, counts only before another known word.
        found = [word for word in spellings if self._is_word(word[:2]) and self._is_word(word[2:])]
        return found[0] if len(found) == 1 and length >= 2 + MIN_LAST_PART else None

    def _with_first_letter(self, output: str, source: str) -> str:
        """A function may drop its model's `<unk>`, and so start a sentence with *ffnen*."""
        match = _FIRST_WORD.match(output)
        if not match or not source[:1].isupper():
            return output
        opening, rest = match.groups()
        if rest in source.lower() or self._is_word(rest):
            return output
        capitals = [letter for letter in ACCENTED_LETTERS.upper() if not letter.isascii()]
        found = [letter + rest for letter in capitals if self._is_word(letter + rest)]
        if len(found) != 1:
            return output
        return str(opening + found[0] + output[match.end() :])

    def _unwritable(self, characters: str) -> str:
        """Return those that the model cannot write, or all but ASCII if the engine cannot say."""
        if self._engine.knows_alphabet:
            return self._engine.unwritable(characters)
        return "".join(character for character in characters if not character.isascii())

    def _is_word(self, word: str) -> bool:
        if self._lexicon is not None and self._lexicon.has_target_word(word):
            return True
        return is_word(word, self._lang)
