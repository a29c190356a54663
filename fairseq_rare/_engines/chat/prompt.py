"""What a chat model is told: the template's text, and then the faults of each rejected try."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..._checks.faults import WHOLE_TEXT_KINDS, review_of
from ..._errors import RareError, error_at
from ..._files.lines import read_lines
from ..._languages.names import english_name
from ..._languages.pair import Languages
from ..._memory.pairs import MemoryPair
from ..._terms.term import Term
from ..._text.kinds import Kind
from ..engine import MessageNotes, Rejection, Request
from .model import Turn

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.jinja")
MAX_NOTE_CHARACTERS = 1000
"""No more of a message's context or comment is passed on, so that the text itself still fits."""


@dataclass(frozen=True)
class PromptTerm:
    """A term as a template sees it."""

    source: str
    targets: tuple[str, ...]
    forbidden: tuple[str, ...]


class PromptTemplate:
    def __init__(self, path: Path | None, languages: Languages, style: str = "") -> None:
        """Read a Jinja template, or our own if `path` is None. One that cannot work is refused."""
        self._path = path or DEFAULT_TEMPLATE
        self._style = style.strip()
        self._source_language = english_name(languages.source)
        self._target_language = english_name(languages.target)

        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
        )
        text = "\n".join(read_lines(self._path))
        try:
            used = meta.find_undeclared_variables(environment.parse(text))
            self._template = environment.from_string(text)
        except jinja2.TemplateSyntaxError as error:
            message = f"{error.message} Correct the template."
            raise error_at(self._path, error.lineno, message) from None
        self._check_variables(used)
        self._first_message(_full_request())

    def turns(self, request: Request) -> tuple[Turn, ...]:
        """Return the whole conversation, which ends with a turn of ours."""
        turns = [Turn("user", self._first_message(request))]
        for rejection in request.rejected:
            # Some servers refuse a turn that is empty.
            turns.append(Turn("assistant", rejection.translation or "…"))
            turns.append(Turn("user", self._correction(request, rejection)))
        return tuple(turns)

    def _first_message(self, request: Request) -> str:
        try:
            return self._template.render(self._variables(request)).strip()
        except Exception as error:  # A template's expressions can raise anything.
            raise RareError(f"{self._path}: {error}; correct the template") from None

    def _correction(self, request: Request, rejection: Rejection) -> str:
        grave = [fault for fault in rejection.faults if fault.is_grave]
        lines = ["That translation has faults:"]
        for reason in review_of(grave):
            lines.append(f"- {reason}")
        if any(fault.kind in WHOLE_TEXT_KINDS for fault in grave):
            # The model may have taken the text for an order, or for a question.
            lines.append(
                "That is an answer, not a translation. Translate all the words of this text into "
                f'{self._target_language}: "{request.text}"'
            )
        else:
            lines.append("Correct them, and reply with the whole translation only.")
        return "\n".join(lines)

    def _variables(self, request: Request) -> dict[str, object]:
        terms = []
        for term in request.terms:
            targets = term.targets or (term.text,)
            terms.append(PromptTerm(term.lemma or term.text, targets, term.forbidden))
        return {
            "text": request.text,
            "source_language": self._source_language,
            "target_language": self._target_language,
            "style": self._style,
            "terms": list(dict.fromkeys(terms)),
            "copies": list(dict.fromkeys(request.copies)),
            "examples": list(request.examples),
            "context": request.notes.context[:MAX_NOTE_CHARACTERS],
            "comment": request.notes.comment[:MAX_NOTE_CHARACTERS],
            "max_length": request.notes.max_length,
        }

    def _check_variables(self, used: set[str]) -> None:
        known = self._variables(Request(""))
        if unknown := sorted(used.difference(known)):
            raise RareError(
                f"{self._path}: there is no variable {unknown[0]!r}; use {', '.join(known)}"
            )
        if "text" not in used:
            raise RareError(f"{self._path}: has no place for the text; write {{{{ text }}}} there")
        if self._style and "style" not in used:
            raise RareError(
                f"{self._path}: has no place for the style; write {{{{ style }}}} there"
            )


def _full_request() -> Request:
    """Return a request that has everything, so that each branch of a template can be tried."""
    term = Term(0, 6, Kind.TERM, "folder", targets=("Ablage",), forbidden=("Ordner",))
    return Request(
        "folder %s",
        terms=[term],
        copies=["%s"],
        examples=[MemoryPair("file", "Datei")],
        notes=MessageNotes("menu", "A label.", 20),
    )
