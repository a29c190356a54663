"""What one heading says about its column."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import regex

from .language_names import LanguagePair, base_language, words_of


class Role(Enum):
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
    """One more column like an earlier one."""


_ROLES = {
    word: role
    for role, words in {
        Role.UNTRANSLATABLE: "donottranslate donttranslate dnt notranslate untranslatable "
        "nontranslatable",
        Role.TRANSLATABLE: "translatable translate",
        Role.FORBIDDEN: "forbidden",
        Role.STATUS: "status flags",
        Role.ID: "id cid",
        Role.PART_OF_SPEECH: "pos",
        Role.TARGET: "target targets tgt trg translation translations translated ziel zielsprache "
        "übersetzung cible traduction destination destino traducción "
        "译文 翻译 译名 目标语言 目标术语 訳語 訳文",
        Role.SOURCE: "source src original quelle ausgangssprache origen 原文 源语言 源术语 原語",
        Role.TERM: "term terms word words string text phrase name entry begriff benennung terme "
        "término 术语 用語",
        Role.LANGUAGE: "lang language locale code",
        Role.FURTHER: "alt alternative synonym preferred admitted",
    }.items()
    for word in words.split()
}
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=[0-9]\b)")


@dataclass(frozen=True)
class Heading:
    column: int
    role: Role | None = None
    language: str | None = None
    stem: tuple[str, ...] = ()
    """Its words that name a role. Columns that repeat each other have the same."""
    is_code: bool = False
    """Whether a code names its language, which an ordinary short word might do by chance."""
    of_codes: bool = False
    """Whether it may hold each row's language, as `sourceLang` does."""

    @property
    def holds_terms(self) -> bool:
        if self.role is None:
            return bool(self.language)
        return self.role in (Role.TARGET, Role.SOURCE, Role.TERM)

    def side(self, pair: LanguagePair) -> str:
        """The language of the column's terms, be it named or only called source or target."""
        unnamed = pair.target if self.role is Role.TARGET else pair.source
        return base_language(self.language or unnamed)


def read_heading(column: int, cell: str, pair: LanguagePair) -> Heading:
    if len(cell) > 80:
        return Heading(column)
    whole = words_of(cell)
    if whole in (["no"], ["nr"]) and not pair.has(whole[0]):  # a row's number
        return Heading(column)
    if whole == ["id"] and pair.has("id") and (column or cell.islower()):  # Indonesian
        return Heading(column, language="id", is_code=True)
    if (role := _ROLES.get("".join(whole))) is Role.UNTRANSLATABLE:
        return Heading(column, role)
    words = words_of(_CAMEL_CASE.sub(" ", cell))
    stem = tuple(w for w in words if _ROLES.get(w, Role.FURTHER) is not Role.FURTHER)
    roles = {_ROLES[word] for word in stem}
    role = min(roles - {Role.LANGUAGE}, key=lambda role: role.value, default=None)
    rest = [word for word in words if word not in _ROLES and not (word.isdigit() and len(word) < 3)]
    if len(rest) == 1 and (
        compound := regex.fullmatch(r"(\p{Han}+)(术语|名称|翻译|译文)", rest[0])
    ):
        rest = [compound[1]]
    language = pair.language_in(rest) if rest else None
    if len(rest) == 1 and stem and not language and len(rest[0]) > 6:  # "Deutscher Begriff"
        language = pair.language_in([regex.sub("e[rs]?$", "", rest[0])])
    if rest and not language:
        return Heading(column, Role.ID if role is Role.ID else None)
    is_code = bool(rest and pair.code_in(rest))
    return Heading(column, role, language, stem, is_code, Role.LANGUAGE in roles and not language)
