"""Accelerator marks, as in `&Save`, `_Open` and `For~mat`.

A mark inside a word hides the word from the model and the glossary, so it is taken off before
translating, and put on a letter of the translation.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from .._languages.codes import language_of
from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.spans import Span

MAX_LABEL_CHARACTERS = 200
"""A longer message is not the label of a menu item or a button, and has no accelerator."""

_MARKED_WORD = regex.compile(
    r"(?<![\w&~%$@#=?/\\{]|\w\.)(?<!--)(?P<head>\p{L}*+)(?P<mark>[&_~])(?P<tail>\p{L}++)"
    r"(?![\w&~@=;/\\(}]|\.\w)"
)
"""This is a whole word with one mark. What touches it must not make it an entity or a path."""
_BRACKETED_KEY = regex.compile(r" ?\((?P<mark>[&_~])(?P<key>[A-Z\d])\)(?=[.…:：\s]*$)")
"""Chinese, Japanese and Korean menus show the key after the label, as in `打开(&O)`."""
_LETTER_WITH_A_KEY = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]")
_LETTER_WITHOUT_A_KEY = regex.compile(r"[\p{Han}\p{Katakana}\p{Hiragana}\p{Hangul}]")
_CLOSING_PUNCTUATION = regex.compile(r"(?r)[.…:：\s]*\Z")
_LONE_AMPERSAND = regex.compile(r"(?<!&)&(?!&|#?\w+;)")


@dataclass(frozen=True)
class Accelerator:
    mark: str
    key: str
    label: str
    """This is the source without the mark."""
    placeholders: Placeholders

    def put_on(self, translation: str) -> str:
        """Mark the same letter if the translation has it, and else its first letter."""
        if self.mark == "&" and not _LONE_AMPERSAND.search(self.label):
            translation = _LONE_AMPERSAND.sub("&&", translation)
        words = _blanked(translation, find_protected(translation, self.placeholders))

        def preference(place: int) -> tuple[bool, bool, bool]:
            is_same_key = words[place].lower() == self.key.lower()
            starts_word = not words[place - 1 : place].isalpha()
            return is_same_key, words[place].isascii(), is_same_key and starts_word

        letters = _LETTER_WITH_A_KEY.finditer(words)
        places = [letter.start() for letter in letters if letter[0].isalpha()]
        if places and not _LETTER_WITHOUT_A_KEY.search(words):
            place = max(places, key=preference)
            return translation[:place] + self.mark + translation[place:]
        place = _CLOSING_PUNCTUATION.search(translation).start()
        return f"{translation[:place]}({self.mark}{self.key.upper()}){translation[place:]}"

    def take_off(self, translation: str) -> str:
        """Return a person's translation of this label without its mark."""
        without_key = str(_BRACKETED_KEY.sub("", translation))
        if without_key != translation:
            return without_key
        words = _blanked_markup(translation, self.placeholders)
        found = regex.search(rf"(?<!&){self.mark}(?=[^\W_])", words)
        if found:
            translation = translation[: found.start()] + translation[found.end() :]
        return translation


class AcceleratorFinder:
    """Tells marks from `R&D` and `file_name`, by the word and by the file's other messages."""

    def __init__(self, messages: Iterable[str], lang: str) -> None:
        self._lang = language_of(lang)
        self._marks_in_use = set()
        for message in messages:
            word = _marked_word(message, Placeholders())
            if word and _is_plain_accelerator(word):
                self._marks_in_use.add(word["mark"])

    def find(self, message: str, placeholders: Placeholders) -> Accelerator | None:
        if len(message) > MAX_LABEL_CHARACTERS:
            return None
        bracketed = _BRACKETED_KEY.search(message)
        if bracketed:
            label = message[: bracketed.start()] + message[bracketed.end() :]
            if not label.strip():
                return None
            return Accelerator(bracketed["mark"], bracketed["key"], label, placeholders)
        word = _marked_word(message, placeholders)
        if not word or not self._is_accelerator(word):
            return None
        label = message[: word.start("mark")] + message[word.end("mark") :]
        return Accelerator(word["mark"], word["tail"][0], label, placeholders)

    def _is_accelerator(self, word: regex.Match[str]) -> bool:
        head, mark, tail = word["head"], word["mark"], word["tail"]
        in_use = mark in self._marks_in_use
        if not head:
            return _is_plain_accelerator(word) or in_use
        if not tail[0].islower():  # It is like R&D or MAX_SIZE.
            return bool(head + tail == "OK")
        may_be_identifier = mark == "_" and head.islower()
        if may_be_identifier and not in_use:
            return False
        joins_two_words = all(len(part) > 1 and self._is_word(part) for part in (head, tail))
        if not self._is_word(head + tail):  # It is like Drag&drop, or is a word that we lack.
            return in_use and not joins_two_words and not may_be_identifier
        if mark == "_" and joins_two_words:  # It is like For_mat or file_name.
            return in_use and not may_be_identifier
        return True

    def _is_word(self, word: str) -> bool:
        import simplemma

        try:
            return simplemma.is_known(word.lower(), self._lang)
        except ValueError:  # simplemma has no dictionary for this language.
            return False


def _blanked(text: str, spans: Iterable[Span]) -> str:
    """Return the text with spaces in place of the spans."""
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = " " * len(span.text)
    return "".join(characters)


def _blanked_markup(text: str, placeholders: Placeholders) -> str:
    """Blank the protected spans, but not code, for `For_mat` looks like an identifier."""
    spans = find_protected(text, placeholders)
    return _blanked(text, (span for span in spans if span.kind is not Kind.CODE))


def _marked_word(message: str, placeholders: Placeholders) -> regex.Match[str] | None:
    """Return the word that may hold the accelerator. A label has only one."""
    if len(message) > MAX_LABEL_CHARACTERS or not _MARKED_WORD.search(message):
        return None
    outside_markup = _blanked_markup(message, placeholders)
    words = list(_MARKED_WORD.finditer(outside_markup))
    if len(words) > 1:
        words = [word for word in words if _is_plain_accelerator(word)]
    if len(words) != 1:
        return None
    if regex.search(rf"\w{words[0]['mark']}(?!\w)", outside_markup):
        return None  # The mark also ends a word, as in _two emphasised words_.
    return words[0]


def _is_plain_accelerator(word: regex.Match[str]) -> bool:
    """Tell whether the mark can hardly be anything else, as it can in `_private` or `~user`."""
    if word["head"]:
        return False
    return bool(word["mark"] == "&" or word["tail"].istitle() or word["tail"] == "OK")
