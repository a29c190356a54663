"""Tell whether a text has a word of negation.

This cannot judge a translation, since *not valid* may rightly become *ungültig*. It only keeps
what a memory suggests from adding or dropping a *not*, which changes few words and all the meaning.
"""

from __future__ import annotations

from functools import lru_cache

import regex

from .codes import language_of
from .pair import Languages

_WORDS = {
    "ca": "no mai sense cap ni",
    "da": "ikke ingen intet aldrig uden",
    "de": r"nicht nichts kein\w* nie niemals niemand\w* ohne weder",
    "el": "δεν δε μην μη όχι χωρίς ποτέ",
    "en": r"not no never none nothing nobody without cannot neither nor \w+n['’]t",
    "es": "no nunca jamás sin nada nadie ni ningún ningun[oa]",
    "fi": "ei en et emme ette eivät älä älkää ilman",
    "fr": r"ne n(?=['’]) pas non jamais sans rien aucun\w* ni",
    "hi": "नहीं न मत बिना",
    "hu": "nem ne nincs nincsenek soha nélkül",
    "id": "tidak bukan jangan belum tanpa tak",
    "it": r"non no mai senza niente nulla nessun\w* né",
    "nb": "ikke ingen intet aldri uten",
    "nl": "niet niets geen nooit niemand zonder",
    "pl": r"nie nigdy bez brak nic żad\w+",
    "pt": r"não nunca jamais sem nada ninguém nem nenhum\w*",
    "ro": "nu niciodată fără nimic nici niciun nicio",
    "ru": "не нет ни никогда без нельзя",
    "sv": "inte ej ingen inget inga aldrig utan",
    "uk": "не ні немає ніколи без",
    "vi": "không chưa đừng chẳng",
}
"""Each language has its patterns for whole words."""
_PARTS_OF_WORDS = {
    "ja": "ない|なかっ|ません|なし|せず",
    "ko": "않|없|못|아니|마세요|마십시오",
    "th": "ไม่|อย่า(?!ง)|ห้าม",
    "zh": "[不没沒无無未勿]",
}


def is_negated(text: str, lang: str) -> bool | None:
    """Return None for a language whose negation we cannot see, as when it is a verb's prefix."""
    pattern = _pattern_of(lang)
    if pattern is None:
        return None
    return pattern.search(text) is not None


def negation_departs(translation: str, source: str, other: str, languages: Languages) -> bool:
    """Tell whether a translation agrees in negation with neither its source nor another one."""
    expected = (is_negated(source, languages.source), is_negated(other, languages.target))
    return is_negated(translation, languages.target) not in expected


@lru_cache(maxsize=64)
def _pattern_of(lang: str) -> regex.Pattern[str] | None:
    language = language_of(lang)
    if language in _WORDS:
        return regex.compile(rf"(?i)\b(?:{'|'.join(_WORDS[language].split())})\b")
    if language in _PARTS_OF_WORDS:
        return regex.compile(_PARTS_OF_WORDS[language])
    return None
