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

_M2M_TAG = r"__([a-z]{2,3})__"
_NLLB_TAG = r"([a-z]{3}_[A-Z][a-z]{3})"
_MBART_TAG = r"([a-z]{2}_[A-Z]{2})"
_MARIAN_TAG = r">>(\w+)<<"
_MBART_LANGUAGES = 25

CONTROL_TOKEN = regex.compile(
    rf"</?s>|<pad>|<mask>|<extra_id_\d+>|madeupword\d+"
    rf"|{_M2M_TAG}|{_NLLB_TAG}|{_MBART_TAG}|{_MARIAN_TAG}"
)
"""The tokens that are no part of a translation's text."""


@dataclass(frozen=True)
class Prompt:
    """What goes around a source, and before a target."""

    text: str = ""
    """Put before the source's text, and tokenised with it."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = (EOS,)
    target_tag: str | None = None
    tag_starts_decoder: bool = False
    """Whether the tag is the decoder's first input, and not a first output that is forced."""


def t5_prompt(model: str, source_lang: str, target_lang: str, tasks: Mapping[str, Any]) -> Prompt:
    """`tasks` is the `task_specific_params` of the model's config.json."""
    prefixes = {
        (pair[1], pair[2]): task.get("prefix", "")
        for name, task in tasks.items()
        if (pair := regex.fullmatch(r"translation_(.+)_to_(.+)", name))
    }
    if not prefixes:
        raise RareError(
            f"{model}: names no prompt for translation; add one to task_specific_params in "
            f'config.json, as "translation_{source_lang}_to_{target_lang}": {{"prefix": "…"}}'
        )
    return Prompt(text=prefixes[choose_pair(model, source_lang, target_lang, prefixes)])


def marian_prompt(
    model: str,
    source_lang: str,
    target_lang: str,
    vocabulary: Collection[str],
    settings: Mapping[str, Any],
) -> Prompt:
    """`settings` is tokenizer_config.json. Where it names a group, its members are unknown."""
    if sources := _declared(settings.get("source_lang")):
        choose_language(model, "from", source_lang, sources)
    tags = _tags(_MARIAN_TAG, vocabulary)
    if target := find_language(target_lang, tags):
        return Prompt(before=(tags[target],))
    if targets := [*tags, *_declared(settings.get("target_lang"))]:
        choose_language(model, "into", target_lang, set(targets))
    return Prompt()


def multilingual_prompt(
    model: str,
    source_lang: str,
    target_lang: str,
    vocabulary: Collection[str],
    settings: Mapping[str, Any],
) -> Prompt:
    """M2M-100, NLLB, mBART and mBART-50, which are told apart by their tags."""
    mbart_tags = _tags(_MBART_TAG, vocabulary)
    tags = max(_tags(_M2M_TAG, vocabulary), _tags(_NLLB_TAG, vocabulary), mbart_tags, key=len)
    if not tags:
        raise RareError(f"{model}: has none of the language tags or prompts of {FAMILY_NAMES}")
    source = tags[choose_language(model, "from", source_lang, tags)]
    target = tags[choose_language(model, "into", target_lang, tags)]
    tokenizer = settings.get("tokenizer_class") or ""
    is_first_mbart = tags is mbart_tags and (
        "50" not in tokenizer if tokenizer else len(tags) <= _MBART_LANGUAGES
    )
    if is_first_mbart or settings.get("legacy_behaviour"):
        return Prompt(after=(EOS, source), target_tag=target, tag_starts_decoder=is_first_mbart)
    return Prompt(before=(source,), target_tag=target)


def _tags(pattern: str, vocabulary: Collection[str]) -> dict[str, str]:
    """Each language's code, and the token for it."""
    is_tag = regex.compile(pattern).fullmatch
    return {tag[1]: tag[0] for tag in map(is_tag, vocabulary) if tag}


def _declared(languages: str | None) -> list[str]:
    codes = (languages or "").split("+")
    return codes if all(map(is_one_language, codes)) else []
