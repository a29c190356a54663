"""ICU's select and plural, whose branches an engine should see as whole sentences.

`{g, select, male {He} other {They}} replied.` is rewritten as ICU's own guide advises, to
`{g, select, male {He replied.} other {They replied.}}`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .._checks.faults import Fault, FaultKind
from .._text.icu import find_skeletons
from .._text.kinds import Kind
from .._text.protected import find_protected, is_positional
from .passages import SHORT_TAG
from .plurals import categories_of

MAX_SENTENCES = 64
"""Each select multiplies the sentences of a message. One that would have more is not rewritten."""
MAX_PIECES = 200
"""A message with more heads and branches than this is not parsed, which bounds the recursion."""

_WORD = re.compile(r"=?[\w.-]+")
_JAVA_CHOICE = re.compile(r"\{\s*\d+\s*,\s*choice\s*,")
_MEDIAWIKI_CHOICE = re.compile(r"\{\{(?:PLURAL|GENDER):", re.IGNORECASE)


@dataclass
class Branch:
    opening: str
    """This is the syntax before it, such as `{n, plural, one {` or `} other {`."""
    parts: list[str | Selection] = field(default_factory=list)

    @property
    def selector(self) -> str:
        return str(_WORD.findall(self.opening)[-1])


@dataclass
class Selection:
    """A select, plural or selectordinal."""

    branches: list[Branch]
    closing: str = ""

    @property
    def argument(self) -> str:
        return str(_WORD.findall(self.branches[0].opening)[0])

    @property
    def kind(self) -> str:
        return str(_WORD.findall(self.branches[0].opening)[1])


Parts = Sequence[str | Selection]


def parse(text: str) -> Parts:
    """Split a message into texts and selections. One whose braces do not match is one text."""
    pieces = [span for span in find_skeletons(text) if span.text != "#"]
    if len(pieces) > MAX_PIECES:
        return [text]
    message = Branch("")
    opened = [Selection([message])]
    position = 0
    for piece in pieces:
        parts = opened[-1].branches[-1].parts
        parts.append(text[position : piece.start])
        position = piece.end
        if piece.text.startswith("{"):
            opened.append(Selection([Branch(piece.text)]))
            parts.append(opened[-1])
        elif piece.text.endswith("{"):
            opened[-1].branches.append(Branch(piece.text))
        else:
            opened.pop().closing = piece.text
    if len(opened) > 1:
        return [text]
    return [*message.parts, text[position:]]


def selections_in(parts: Parts) -> Iterator[Selection]:
    """Yield every selection, the nested ones too."""
    for part in parts:
        if isinstance(part, Selection):
            yield part
            for branch in part.branches:
                yield from selections_in(branch.parts)


def sentences_of(parts: Parts) -> list[str] | None:
    """Return each text that the message can show, or None if there are too many."""
    sentences = [""]
    for part in parts:
        endings = []
        if isinstance(part, str):
            endings.append(part)
        else:
            for branch in part.branches:
                of_branch = sentences_of(branch.parts)
                if of_branch is None:
                    return None
                endings.extend(of_branch)
        if len(sentences) * len(endings) > MAX_SENTENCES:
            return None
        sentences = [start + ending for start in sentences for ending in endings]
    return sentences


def with_whole_sentences(text: str) -> str:
    """Move the text around each selection into its branches, where that keeps the meaning."""
    core = text.strip()
    parts = parse(core)
    if not _splits_a_sentence(parts) or sentences_of(parts) is None or not _can_move(parts):
        return text
    return text.replace(core, _write_whole("", parts), 1)


def find_message_faults(text: str, target_lang: str) -> list[Fault]:
    """Return the reasons why a message needs review, however well it is translated."""
    faults = []
    if _JAVA_CHOICE.search(text):
        faults.append(Fault(FaultKind.FORMAT, "the texts of a choice are not translated"))
    if _MEDIAWIKI_CHOICE.search(text):
        faults.append(Fault(FaultKind.FORMAT, "the texts of a PLURAL or GENDER are not translated"))
    parts = parse(text)
    if _splits_a_sentence(parts):
        message = "the branches were translated apart from the text around them; make them agree"
        faults.append(Fault(FaultKind.SPLIT, message, certain=False))
    for selection in selections_in(parts):
        missing = ", ".join(_missing_categories(selection, target_lang))
        if missing:
            message = f"the {selection.kind} lacks categories that {target_lang} has: {missing}"
            faults.append(Fault(FaultKind.FORMAT, message, certain=False))
    return faults


def _missing_categories(selection: Selection, lang: str) -> list[str]:
    if selection.kind == "select":
        return []
    selectors = {branch.selector for branch in selection.branches}
    missing = []
    for category, numbers in categories_of(lang, selection.kind).items():
        is_spelt_out = all(f"={number}" in selectors for number in numbers)
        if category not in selectors and not is_spelt_out:
            missing.append(category)
    return missing


def _splits_a_sentence(parts: Parts) -> bool:
    """Tell whether a selection has words or another selection beside it, at any depth."""
    selections = [part for part in parts if isinstance(part, Selection)]
    if not selections:
        return False
    beside = "".join(part for part in parts if isinstance(part, str))
    if len(selections) > 1 or any(map(str.isalnum, SHORT_TAG.sub("", beside))):
        return True
    return any(_splits_a_sentence(branch.parts) for branch in selections[0].branches)


def _can_move(parts: Parts, is_followed: bool = False) -> bool:
    """Tell whether each text that would move into a branch means the same there.

    `is_followed` says that a later selection would take in these parts.
    """
    selections = [part for part in parts if isinstance(part, Selection)]
    if selections or is_followed:
        for part in parts:
            if isinstance(part, str) and not _can_repeat(part):
                return False
    for selection in selections:
        followed = is_followed or selection is not selections[-1]
        if not all(_can_move(branch.parts, followed) for branch in selection.branches):
            return False
    # A later selection is repeated in each branch of an earlier one.
    for selection in selections[1:]:
        for sentence in sentences_of([selection]) or []:
            if not _can_repeat(sentence.replace("#", "")):
                return False
    return True


def _can_repeat(text: str) -> bool:
    """A `#` stands for the nearest plural, and an inline element or a `%s` may occur only once."""
    if "#" in text or SHORT_TAG.search(text):
        return False
    spans = find_protected(text)
    return not any(span.kind is Kind.PLACEHOLDER and is_positional(span) for span in spans)


def _write_whole(before: str, parts: Parts) -> str:
    """Write the parts with all their text, and `before`, inside the innermost branches."""
    for index, part in enumerate(parts):
        if isinstance(part, str):
            before += part
            continue
        written = []
        for branch in part.branches:
            written.append(branch.opening)
            written.append(_write_whole(before, [*branch.parts, *parts[index + 1 :]]))
        return "".join(written) + part.closing
    return before
