"""The words by which an engine shows that it is talking to us, and not translating.

They are stems, in the languages that chat models answer in most. Text in any other language is
judged by its length and its script alone.
"""

from __future__ import annotations

import regex

_TRANSLATING = (
    "translat übersetz traduc traduz traduir traduç tradu[ît] vertal vertaal översätt oversæt "
    "oversett tłumacz překl[aá]d přelož prekl[aá]d fordít çevir käänn перев[оеё][дс] переклад "
    "μετ[αά]φρ[αά] ترجم תרגום לתרגם अनुवाद terjemah 翻[译譯訳] 번역"
)
_APOLOGISING = (
    "sorry|apolog|tut mir leid|entschuldig|désolé|lo siento|mi dispiace|desculp|het spijt me"
    "|omlouvám|przepraszam|извини|к сожалению|抱歉|对不起|申し訳|죄송"
)

TRANSLATING = regex.compile("|".join(_TRANSLATING.split()))
"""Matches a word for translating, in lower-cased text."""

APOLOGISING = regex.compile(_APOLOGISING)
"""Matches an apology, in lower-cased text."""

ERROR_MESSAGE = regex.compile(r"\W*(?:error|exception|traceback)\b[^:]{0,30}:")
"""Matches the start of a program's message about its own failure, in lower-cased text."""

REFUSALS_LANGUAGE = "en"
ENGLISH_FUNCTION_WORDS = frozenset(
    "the and that this with you your cannot can't i'm it's not have would could please".split()
)
"""An engine that refuses mostly does so in English, whatever language it was asked for."""

REFUSAL = regex.compile(
    r"(?:(?:i['’]m|i am) (?:sorry|afraid|unable|not able)"
    r"|i (?:can['’]t|cannot|won['’]t|apologi[sz]e)|sorry, (?:but )?i|as an ai)\b"
)
"""Matches the start of a refusal in English, in lower-cased text."""

PREAMBLE = regex.compile(
    r"(?:(?:sure|certainly|of course|okay|ok)\b\W*)?(?:here(?:['’]s| is| you go)\b.*|translation|$)"
)
"""Matches the English words by which a chat model announces its answer, in lower-cased text."""

NOTE = regex.compile(r"\W*(?:note|explanation)\W*:")
"""Matches the start of a chat model's remark on its answer, in lower-cased text."""
