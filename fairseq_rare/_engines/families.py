"""How each family of models is told which languages to translate between."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import regex

from .._errors import RareError
from .language_tags import choose_language, choose_pair, find_language, is_one_language
from .model_files import FAMILY_NAMES

EOS = "</s>"

# Each pattern matches one family's language tags, and captures the language's code.
_MARIAN_TAG = r">>(\w+)<<"  # >>deu<<
_MADLAD_TAG = r"<2([a-z]{2,3}(?:[-_][A-Za-z]+)*)>"  # <2de>, <2zh_Hant>
_NLLB_TAG = r"([a-z]{3}_[A-Z][a-z]{3})"  # deu_Latn
_MBART_TAG = r"([a-z]{2}_[A-Z]{2})"  # de_DE
_FAIRSEQ_TAG = r"__([a-z]{2,3}(?:_[A-Z][A-Za-z]{1,3})?)__"  # M2M-100's __de__, and __deu_Latn__
_FAIRSEQ_MBART_TAG = r"\[([a-z]{2}_[A-Z]{2})\]"  # [de_DE]
_MULTILINGUAL_TAGS = (_FAIRSEQ_TAG, _NLLB_TAG, _MBART_TAG, _FAIRSEQ_MBART_TAG)
_FILLERS = ("</?s>", "<pad>", "<blank>", "<mask>", r"<extra_id_\d+>", r"madeupword\w+")

CONTROL_TOKEN = regex.compile("|".join([*_FILLERS, _MARIAN_TAG, _MADLAD_TAG, *_MULTILINGUAL_TAGS]))
"""This matches the tokens that are no part of a translation's text."""

_LANGUAGES_OF_FIRST_MBART = 25


@dataclass(frozen=True)
class Prompt:
    """What goes around a source, and before a target."""

    text: str = ""
    """This is put before the source's text, and tokenised with it."""
    before: tuple[str, ...] = ()
    """These tokens come before those of the source."""
    after: tuple[str, ...] = (EOS,)
    """These tokens come after those of the source."""
    target_tag: str | None = None
    tag_starts_decoder: bool = False
    """Whether the tag is the decoder's first input, and not a first output that is forced."""


def t5_prompt(
    model: str,
    source_lang: str,
    target_lang: str,
    vocabulary: Collection[str],
    tasks: Mapping[str, Any],
) -> Prompt:
    """Build the prompt of T5 or MADLAD-400. `tasks` is config.json's `task_specific_params`."""
    prefixes = {}
    for name, task in tasks.items():
        if pair := regex.fullmatch(r"translation_(.+)_to_(.+)", name):
            prefixes[pair[1], pair[2]] = task.get("prefix", "")
    if prefixes:
        return Prompt(text=prefixes[choose_pair(model, source_lang, target_lang, prefixes)])

    if tags := _tags(_MADLAD_TAG, vocabulary):
        choose_language(model, "from", source_lang, tags)
        return Prompt(text=tags[choose_language(model, "into", target_lang, tags)] + " ")
    raise RareError(
        f"{model}: names no prompt for translation; add one to task_specific_params in "
        f'config.json, as "translation_{source_lang}_to_{target_lang}": {{"prefix": "…"}}'
    )


def marian_prompt(
    model: str,
    source_lang: str,
    target_lang: str,
    vocabulary: Collection[str],
    settings: Mapping[str, Any],
) -> Prompt:
    """Build the prompt of an Opus-MT model. `settings` is its tokenizer_config.json."""
    if sources := _declared_languages(settings.get("source_lang")):
        choose_language(model, "from", source_lang, sources)
    tags = _tags(_MARIAN_TAG, vocabulary)
    if target := find_language(target_lang, tags):
        return Prompt(before=(tags[target],))
    if targets := {*tags, *_declared_languages(settings.get("target_lang"))}:
        choose_language(model, "into", target_lang, targets)
    return Prompt()


def multilingual_prompt(
    model: str,
    source_lang: str,
    target_lang: str,
    vocabulary: Collection[str],
    settings: Mapping[str, Any],
    ends_with_eos: bool = False,
) -> Prompt:
    """Build the prompt of M2M-100, NLLB, mBART or mBART-50, which their tags tell apart.

    `settings` is the model's tokenizer_config.json. `ends_with_eos` says that the library itself
    puts `</s>` last in every source, which rules out the first mBART.
    """
    tags = multilingual_tags(vocabulary)
    if not tags:
        raise RareError(f"{model}: has none of the language tags or prompts of {FAMILY_NAMES}")
    source = tags[choose_language(model, "from", source_lang, tags)]
    target = tags[choose_language(model, "into", target_lang, tags)]
    if not ends_with_eos and _is_first_mbart(tags, settings):
        return Prompt(after=(EOS, source), target_tag=target, tag_starts_decoder=True)
    if settings.get("legacy_behaviour"):
        return Prompt(after=(EOS, source), target_tag=target)
    return Prompt(before=(source,), target_tag=target)


def multilingual_tags(vocabulary: Collection[str]) -> dict[str, str]:
    """Map each language's code to its tag, in the style of which the vocabulary has the most."""
    return max((_tags(pattern, vocabulary) for pattern in _MULTILINGUAL_TAGS), key=len)


def has_madlad_tags(vocabulary: Collection[str]) -> bool:
    return bool(_tags(_MADLAD_TAG, vocabulary))


def _is_first_mbart(tags: Mapping[str, str], settings: Mapping[str, Any]) -> bool:
    """Tell mBART from mBART-50, which has the same tags but puts them elsewhere."""
    if not all(regex.fullmatch(_MBART_TAG, code) for code in tags):
        return False
    if tokenizer := settings.get("tokenizer_class"):
        return "50" not in tokenizer
    return len(tags) <= _LANGUAGES_OF_FIRST_MBART


def _tags(pattern: str, vocabulary: Collection[str]) -> dict[str, str]:
    """Map each language's code to its tag, for the tags of one style."""
    compiled = regex.compile(pattern)
    tags = {}
    for token in vocabulary:
        if match := compiled.fullmatch(token):
            tags[match[1]] = token
    return tags


def _declared_languages(languages: str | None) -> list[str]:
    """Read Opus-MT's `de` or `nl+de`. The members of a group, such as `gem`, are unknown."""
    codes = (languages or "").split("+")
    if all(is_one_language(code) for code in codes):
        return codes
    return []
