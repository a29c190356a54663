"""What a tokeniser must know of a language: where its words end, and how it is lower-cased."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from .codes import language_of

_WITH_DOTLESS_I = ("az", "tr")
"""Unicode's SpecialCasing.txt gives these languages a capital I that is the dotless ı."""


def lower_case(text: str, lang: str) -> str:
    """Lower-case `text` as its language does. Python's own rule gives İ a second dot."""
    if "I" in text and language_of(lang) in _WITH_DOTLESS_I:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


@dataclass(frozen=True)
class WordSegmenter:
    """A library that finds the words of a language that is written without spaces."""

    runs: regex.Pattern[str]
    """This matches the stretches of text that the library is to cut."""
    cut: Callable[[str], Iterable[str]]
    spare_space: regex.Pattern[str]
    """This matches a space between tokens that running text does not have."""


def _cut_chinese(text: str) -> Iterable[str]:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    return list(jieba.cut(text))


@cache
def _mecab() -> Any:
    import fugashi
    import ipadic

    return fugashi.GenericTagger(ipadic.MECAB_ARGS)


def _cut_japanese(text: str) -> Iterable[str]:
    return [word.surface for word in _mecab()(text)]


def _segmenter(letters: str, cut: Callable[[str], Iterable[str]]) -> WordSegmenter:
    wide = rf"[{letters}\u3000-\u303f\uff00-\uffef]"
    spare_space = regex.compile(rf" (?={wide})|(?<={wide}) ")
    return WordSegmenter(regex.compile(rf"[{letters}]+"), cut, spare_space)


# The marks for long vowels and for voicing, and the middle dot, belong to no one script.
_JAPANESE = r"\p{Han}\p{Hiragana}\p{Katakana}ー・〆\u3099\u309a\uff70\uff9e\uff9f"
_SEGMENTERS = {
    "zh": _segmenter(r"\p{Han}", _cut_chinese),
    "ja": _segmenter(_JAPANESE, _cut_japanese),
}
LANGUAGE_AMONG_UNSPACED = "en"
"""The Latin words in Chinese or Japanese text are cut by its rules, so that they can be copied."""


def segmenter_of(lang: str) -> WordSegmenter | None:
    return _SEGMENTERS.get(language_of(lang))


def segmenting_advice(lang: str) -> str:
    """Say what to do with a text of this language that lacks spaces."""
    if segmenter_of(lang):
        return f"has no spaces between its words; run `fairseq-rare tokenize --lang {lang}` on it"
    return (
        f"has no spaces between its words, and only {' and '.join(_SEGMENTERS)} can be segmented "
        f"here; check the language code {lang!r}, or first put the spaces in with a word "
        "segmenter for the language, such as ICU's"
    )


@dataclass(frozen=True)
class _UnspacedScripts:
    """Some scripts that put no spaces between words."""

    runs: regex.Pattern[str]
    long_run: int
    """Few words have this many characters."""


_UNSPACED_SCRIPTS = (
    _UnspacedScripts(regex.compile(r"\p{Han}[\p{Han}\p{Hiragana}\p{Katakana}ー]*"), 6),
    # A word in kana alone is often longer than one that starts with a Chinese character.
    _UnspacedScripts(regex.compile(r"(?<!\w)[\p{Hiragana}\p{Katakana}]\w*"), 10),
    # Unicode's line breaking needs a dictionary for Thai, Lao, Khmer, Burmese and their kin.
    _UnspacedScripts(regex.compile(r"[\p{Line_Break=Complex_Context}\p{Tibetan}]+"), 14),
)
_MAX_UNSPACED_SHARE = 0.4
"""A text lacks spaces if more than this share of its characters lie in runs of several words."""
_MIN_LINES_OF_ONE_TOKEN = 20
"""So many lines that are each one short run of such a script are phrases, not chance."""


class SpacingCheck:
    """Tells from its lines whether a text lacks spaces, whatever its language is said to be."""

    def __init__(self) -> None:
        self.characters = 0
        self._in_long_runs = 0
        self._lines_of_one_token = 0
        self._in_such_lines = 0

    def add(self, tokens: Sequence[str]) -> None:
        for token in tokens:
            self.characters += len(token)
            if not token.isascii():
                self._add_token(token, is_whole_line=len(tokens) == 1)

    def _add_token(self, token: str, is_whole_line: bool) -> None:
        long_runs = short_runs = 0
        for scripts in _UNSPACED_SCRIPTS:
            for run in scripts.runs.findall(token):
                if len(run) >= scripts.long_run:
                    long_runs += len(run)
                elif 2 * len(run) >= scripts.long_run:
                    short_runs += len(run)
        self._in_long_runs += min(long_runs, len(token))
        if is_whole_line and short_runs and not long_runs:
            self._lines_of_one_token += 1
            self._in_such_lines += len(token)

    def lacks_spaces(self) -> bool:
        unspaced = self._in_long_runs
        if self._lines_of_one_token >= _MIN_LINES_OF_ONE_TOKEN:
            unspaced += self._in_such_lines
        return unspaced > _MAX_UNSPACED_SHARE * self.characters
