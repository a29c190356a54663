"""The settings in YAML or TOML at the top of a page, and those of them that a reader sees."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import regex
import yaml

SHOWN_KEYS = (
    "title",
    "subtitle",
    "description",
    "summary",
    "excerpt",
    "linkTitle",
    "sidebar_label",
)
"""These are translated. A slug, a tag or a layout is a name by which a program finds something."""
LANGUAGE_KEY = "lang"

_FRONT_MATTER = regex.compile(
    r"""(?P<fence>---|\+\+\+)[ \t]*+\r?\n(?=\s*+(?:[\w"'][^\n]*?[:=]|[#\[]|(?P=fence)))"""
    r"(?:[^\n]*+\n)*?(?:(?P=fence)|\.\.\.)[ \t]*+(?=\r?\n|\Z)"
)
_KEY = rf"^(?P<key>(?i:{'|'.join([*SHOWN_KEYS, LANGUAGE_KEY])}))[ \t]*+"
_YAML_SETTING = regex.compile(_KEY + r":(?!\s*+[\[{]).*+(?:\n[ \t\r].*+|\n$)*+", regex.MULTILINE)
_TOML_SETTING = regex.compile(
    _KEY + r"""=[ \t]*+(?P<value>"(?:[^"\\\n]|\\.)++"|'[^'\n]++')""", regex.MULTILINE
)
_TOML_TABLE = regex.compile(r"^\[", regex.MULTILINE)


@dataclass(frozen=True)
class FrontMatterValue:
    key: str
    text: str
    start: int
    end: int
    """Its range takes in its quotation marks."""


def front_matter_end(text: str) -> int:
    """Return where the front matter ends, or 0. A rule with prose below it is no front matter."""
    found = _FRONT_MATTER.match(text)
    return found.end() if found else 0


def read_values(front_matter: str) -> Iterator[FrontMatterValue]:
    """Yield the shown texts and the language. A value that cannot be read is passed over."""
    if front_matter.startswith("+++"):
        return _toml_values(front_matter)
    return _yaml_values(front_matter)


def spell_value(text: str, old_spelling: str, is_toml: bool) -> str:
    """Write a value in the old one's style where that is safe, and else in double quotes."""
    if not is_toml:
        spelling = text
        if old_spelling.startswith("'"):
            spelling = "'" + text.replace("'", "''") + "'"
        scalar = _yaml_scalar(f"key: {spelling}")
        if not old_spelling.startswith('"') and scalar and scalar.value == text:
            return spelling
    return json.dumps(text, ensure_ascii=False)  # A string of JSON is one of YAML and TOML too.


def _yaml_values(front_matter: str) -> Iterator[FrontMatterValue]:
    # Each setting is parsed alone, since a template may make the others invalid.
    for setting in _YAML_SETTING.finditer(front_matter):
        scalar = _yaml_scalar(setting[0])
        if scalar and scalar.start_mark and scalar.end_mark:
            start = setting.start() + scalar.start_mark.index
            end = setting.start() + len(setting[0][: scalar.end_mark.index].rstrip())
            yield FrontMatterValue(setting["key"], scalar.value, start, end)


def _yaml_scalar(setting: str) -> yaml.ScalarEvent | None:
    """Return the value of one `key: value`, if it is a string with no anchor and no tag."""
    try:
        # The events are the starts of the stream, document and mapping, the key and the value.
        *_, value, following = islice(yaml.parse(setting, yaml.SafeLoader), 6)
    except (yaml.YAMLError, ValueError, OverflowError):
        return None
    if not isinstance(value, yaml.ScalarEvent) or value.anchor or value.tag:
        return None
    tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value.value, value.implicit)
    if tag.endswith(":str") and isinstance(following, yaml.MappingEndEvent):
        return value
    return None


def _toml_values(front_matter: str) -> Iterator[FrontMatterValue]:
    top_level = _TOML_TABLE.split(front_matter, maxsplit=1)[0]
    for setting in _TOML_SETTING.finditer(top_level):
        spelling = setting["value"]
        try:
            text = json.loads(spelling) if spelling.startswith('"') else spelling[1:-1]
        except ValueError:
            continue
        yield FrontMatterValue(setting["key"], text, *setting.span("value"))
