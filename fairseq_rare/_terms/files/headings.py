"""Read what one heading says about its column."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import regex

from .language_names import MAX_LABEL_CHARACTERS, LanguagePair, base_language, label_words


class ColumnRole(Enum):
    """What a word of a heading says about its column. Of several, the first here counts."""

    UNTRANSLATABLE = auto()
    TRANSLATABLE = auto()
    FORBIDDEN = auto()
    STATUS = auto()
    ID = auto()
    PART_OF_SPEECH = auto()
    TARGET = auto()
    SOURCE = auto()
    TERM = auto()
    LANGUAGE = auto()
    FURTHER = auto()
    """The column is one more like an earlier one."""


_WORDS_BY_ROLE = {
    ColumnRole.UNTRANSLATABLE: (
        "donottranslate donttranslate dnt notranslate untranslatable nontranslatable"
    ),
    ColumnRole.TRANSLATABLE: "translatable translate",
    ColumnRole.FORBIDDEN: "forbidden",
    ColumnRole.STATUS: "status flags",
    ColumnRole.ID: "id cid",
    ColumnRole.PART_OF_SPEECH: "pos partofspeech wordclass wortart 词性",
    ColumnRole.TARGET: (
        "target targets tgt trg translation translations translated ziel zielsprache übersetzung "
        "cible traduction destination destino traducción 译文 翻译 译名 目标语言 目标术语 訳語 訳文"
    ),
    ColumnRole.SOURCE: "source src original quelle ausgangssprache origen 原文 源语言 源术语 原語",
    ColumnRole.TERM: (
        "term terms word words string text phrase name entry begriff benennung terme término "
        "术语 用語"
    ),
    ColumnRole.LANGUAGE: "lang language locale code",
    ColumnRole.FURTHER: "alt alternative synonym preferred admitted",
}
_ROLES = {word: role for role, words in _WORDS_BY_ROLE.items() for word in words.split()}
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=[0-9]\b)")
_COLUMN_NUMBER = regex.compile(r"\d\d?")
_CHINESE_COMPOUND = regex.compile(r"(\p{Han}+)(术语|名称|翻译|译文)")
_GERMAN_ADJECTIVE = regex.compile(r"(?=.{7})(.+)e[rs]?")


@dataclass(frozen=True)
class Heading:
    column: int
    role: ColumnRole | None = None
    language: str | None = None
    stem: tuple[str, ...] = ()
    """These are its words that name a role. Columns that repeat each other have the same."""
    is_code: bool = False
    """This is true if a code names its language, which a short word might do by chance."""
    holds_codes: bool = False
    """This is true if the column may hold each row's language, as `sourceLang` does."""

    @property
    def holds_terms(self) -> bool:
        if self.role is None:
            return bool(self.language)
        return self.role in (ColumnRole.TARGET, ColumnRole.SOURCE, ColumnRole.TERM)

    def side(self, pair: LanguagePair) -> str:
        """Return the language of the column's terms, be it named or called source or target."""
        if self.language:
            return base_language(self.language)
        if self.role is ColumnRole.TARGET:
            return base_language(pair.target)
        return base_language(pair.source)


def read_heading(column: int, cell: str, pair: LanguagePair) -> Heading:
    if len(cell) > MAX_LABEL_CHARACTERS:
        return Heading(column)
    as_a_whole = _read_as_a_whole(column, cell, pair)
    if as_a_whole:
        return as_a_whole
    stem = []
    other_words = []
    for word in label_words(_CAMEL_CASE.sub(" ", cell)):
        if word not in _ROLES and not _COLUMN_NUMBER.fullmatch(word):
            other_words.append(word)
        elif word in _ROLES and _ROLES[word] is not ColumnRole.FURTHER:
            stem.append(word)
    roles = {_ROLES[word] for word in stem}
    role = min(roles - {ColumnRole.LANGUAGE}, key=lambda role: role.value, default=None)
    if not other_words:
        return Heading(column, role, stem=tuple(stem), holds_codes=ColumnRole.LANGUAGE in roles)
    language = _language_among(other_words, pair, has_role=bool(stem))
    if language is None:
        return Heading(column, ColumnRole.ID if role is ColumnRole.ID else None)
    return Heading(column, role, language, tuple(stem), is_code=bool(pair.code_in(other_words)))


def _read_as_a_whole(column: int, cell: str, pair: LanguagePair) -> Heading | None:
    """Read the headings whose words would mean something else one by one."""
    words = label_words(cell)
    if words in (["no"], ["nr"]) and not pair.has(words[0]):
        return Heading(column)  # It is the row's number, and not Norwegian.
    if words == ["id"] and pair.has("id") and (column > 0 or cell.islower()):
        return Heading(column, language="id", is_code=True)  # It is Indonesian.
    role = _ROLES.get("".join(words))
    if role in (ColumnRole.UNTRANSLATABLE, ColumnRole.PART_OF_SPEECH):
        return Heading(column, role)
    return None


def _language_among(words: list[str], pair: LanguagePair, has_role: bool) -> str | None:
    if len(words) > 1:
        return pair.language_in(words)
    compound = _CHINESE_COMPOUND.fullmatch(words[0])  # 中文术语
    language = pair.language_in([compound[1]] if compound else words)
    adjective = _GERMAN_ADJECTIVE.fullmatch(words[0])  # "Deutscher Begriff"
    if language is None and has_role and adjective:
        return pair.language_in([adjective[1]])
    return language
