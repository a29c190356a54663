"""Accelerator marks, as in `&Save`, `_Open` and `For~mat`.

A mark inside a word hides the word from the model and the glossary, so it is taken off before
translating, and put on a letter of the translation.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from .._languages.codes import language_of

MAX_LABEL_CHARACTERS = 200

# A whole word with one mark. What touches it must not make it an entity, a path or an address.
_MARKED_WORD = regex.compile(
    r"(?<![\w&~%$@#=?/\\{]|\w\.)(?<!--)(?P<head>\p{L}*+)(?P<mark>[&_~])(?P<tail>\p{L}++)"
    r"(?![\w&~@=;/\\(}]|\.\w)"
)
_APPENDED = regex.compile(r" ?\((?P<mark>[&_~])(?P<key>[A-Z\d])\)(?=[.…:：\s]*$)")
_NOT_WORDS = regex.compile(
    r"<[^<>]*>|\{[^{}]*\}|%\(\w+\)\S*|&#?\w+;|\w+://\S+|[%$@\\][\w.$#+-]*|\b\w++(?:[._@/]\w+)+"
)
_KEY = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]")
_ENDING = regex.compile(r"(?r)[.…:：\s]*\Z")
_LONE_AMPERSAND = regex.compile(r"(?<!&)&(?!&|#?\w+;)")


@dataclass(frozen=True)
class Accelerator:
    mark: str
    key: str
    label: str
    """The source without the mark."""

    def put_on(self, translation: str) -> str:
        """Mark the same letter if the translation has it, and else its first letter."""
        if self.mark == "&" and not _LONE_AMPERSAND.search(self.label):
            translation = _LONE_AMPERSAND.sub("&&", translation)
        words = _blank_non_words(translation)

        def merit(at: int) -> tuple[bool, bool, bool]:
            same = words[at].lower() == self.key.lower()
            return same, words[at].isascii(), same and not words[at - 1 : at].isalpha()

        places = [letter.start() for letter in _KEY.finditer(words) if letter[0].isalpha()]
        typed_directly = not regex.search(r"[\p{Han}\p{Katakana}\p{Hiragana}\p{Hangul}]", words)
        if places and typed_directly:
            at = max(places, key=merit)
            return translation[:at] + self.mark + translation[at:]
        # Chinese, Japanese and Korean menus show the source's key in brackets.
        at = _ENDING.search(translation).start()
        return f"{translation[:at]}({self.mark}{self.key.upper()}){translation[at:]}"


class AcceleratorFinder:
    """Tells marks from `R&D` and `file_name`, by the word and by the file's other messages."""

    def __init__(self, messages: Iterable[str], lang: str) -> None:
        self._lang = language_of(lang)
        words = filter(None, map(_marked_word, messages))
        self._marks_in_use = {word["mark"] for word in words if _is_plain_accelerator(word)}

    def find(self, message: str) -> Accelerator | None:
        if len(message) <= MAX_LABEL_CHARACTERS and (found := _APPENDED.search(message)):
            label = message[: found.start()] + message[found.end() :]
            return Accelerator(found["mark"], found["key"], label) if label.strip() else None
        word = _marked_word(message)
        if not word or not self._is_accelerator(word):
            return None
        at = word.start("mark")
        return Accelerator(word["mark"], word["tail"][0], message[:at] + message[at + 1 :])

    def _is_accelerator(self, word: regex.Match[str]) -> bool:
        head, mark, tail = word["head"], word["mark"], word["tail"]
        in_use = mark in self._marks_in_use
        if not head:
            return _is_plain_accelerator(word) or in_use
        if not tail[0].islower():  # R&D, MAX_SIZE
            return head + tail == "OK"
        may_be_identifier = mark == "_" and head.islower()
        if may_be_identifier and not in_use:
            return False
        two_words = all(len(part) > 1 and self._is_word(part) for part in (head, tail))
        if self._is_word(head + tail):  # E&xit, For_mat, file_name
            return mark != "_" or not two_words or (in_use and not may_be_identifier)
        return in_use and not two_words and not may_be_identifier  # Drag&drop

    def _is_word(self, word: str) -> bool:
        import simplemma

        try:
            return simplemma.is_known(word.lower(), self._lang)
        except ValueError:  # a language that it has no dictionary for
            return False


def _blank_non_words(text: str) -> str:
    return str(_NOT_WORDS.sub(lambda found: " " * len(found[0]), text))


def _marked_word(message: str) -> regex.Match[str] | None:
    """The word that may hold the accelerator. A label has only one."""
    if len(message) > MAX_LABEL_CHARACTERS:
        return None
    outside_markup = regex.sub(
        r"<[^<>]*>|\{[^{}]*\}|%\(\w+\)", lambda found: " " * len(found[0]), message
    )
    words = list(_MARKED_WORD.finditer(outside_markup))
    if len(words) > 1:
        words = [word for word in words if _is_plain_accelerator(word)]
    if len(words) != 1 or regex.search(rf"\w{words[0]['mark']}(?!\w)", outside_markup):
        return None  # _two emphasised words_
    return words[0]


def _is_plain_accelerator(word: regex.Match[str]) -> bool:
    """Whether the mark can hardly be anything else, as it can in `_private` or `~user`."""
    tail = word["tail"]
    return not word["head"] and (word["mark"] == "&" or tail.istitle() or tail == "OK")
