"""Tell a decimal from a version or a section number, by the words around it."""

from __future__ import annotations

import regex

_UNITS = (
    r"%|‰|°|\p{Sc}|(?:per ?cent\w*|pc|pct|[kcmµn]?m|[km]?g|[mc]?l|ms|sec|min|h|hrs?|ft|lbs?|oz|mph"
    r"|kph|kmh|pt|px|dpi|[kKMGT]i?[Bb]|[kmg]b|[kMG]?Hz|[kMG]?Wh?|V|inch|feet|foot|times|fold|x"
    r"|bn|k|M|B|K)(?![\p{Latin}0-9])"
)
UNIT = regex.compile(
    rf"[ -]?(?:{_UNITS}|[厘毫千]?[米克升]|公[里斤]|英[寸尺里]|[倍元秒磅度吨个]|小时)"
)
_CURRENCY = regex.compile(r"(?r)(?:\p{Sc}|\b(?i:eur|usd|gbp|chf|jpy|cny|rmb|rs\.?)|[=<>≈±×]) ?$")
_LABEL = regex.compile(
    r"(?ri)(?:\b(?:v|ver|versions?|releases?|build|revision|rev|update|sections?|sec|subsections?"
    r"|chapters?|paragraphs?|clauses?|articles?|art|items?|figures?|fig|tables?|steps?|rules?"
    r"|annex|appendix|exercise|theorem|no|nr|page)(?:\.| number| is| was| ?:)?"
    r"|[§#№第图表]|版本[号为是]?|章节) ?$"
)
_LABEL_AFTER = regex.compile(
    r"(?i) ?(?:(?:or|and) (?:later|newer|earlier|older)|release|beta|alpha|lts\b|[版节章]|\.x\b)"
)
_NAME = regex.compile(r"(?r)(?<![\p{Latin}])(\p{Latin}*\p{Lu}[\p{Latin}+#]*)(?: ?[<>=]=)?[ -]?$")
_NO_NAME = frozenset(
    """a about add after all almost an and another approximately around at average between but by
    choose divide each enter every exactly for from if in just multiply nearly of on only or over
    plus roughly select set some subtract that the then these this to total try type under up use
    with""".split()  # noqa: SIM905
)
_AMOUNT_BEFORE = regex.compile(
    r"(?ri)\b(?:returns?|equals?|yields?|gives?|results? in|value(?: of| is)?|about|around|nearly"
    r"|approximately|roughly|average(?: of| is)?|(?:more|less|greater) than) $"
)
_PLURAL = regex.compile(r"[ -](?!(?:does|this|thus|plus|unless|as)\b)\p{Ll}{2,}[^\Ws]s\b")


def is_identifier(before: str, after: str) -> bool:
    """Whether the number surely names something: *section 4.2*, *Python 3.11*."""
    if _LABEL.search(before) and not after.lstrip().startswith("%"):
        return True
    if _CURRENCY.search(before) and not before.rstrip().endswith(("==", ">=", "<=")):
        return False
    name = _NAME.search(before)
    named = name is not None and name[1].lower() not in _NO_NAME
    return not UNIT.match(after) and bool(named or _LABEL_AFTER.match(after))


def is_amount(before: str, after: str) -> bool:
    """Whether the number surely measures something: *$3.11*, *3.5 cm*, *2.5 years*."""
    introduced = _CURRENCY.search(before) or _AMOUNT_BEFORE.search(before)
    return bool(introduced or UNIT.match(after) or _PLURAL.match(after))
