"""Tell an amount from a version, a section number or a list, by the words around it."""

from __future__ import annotations

from dataclasses import dataclass

import regex

from .._languages import number_context as table
from .._text.edits import MASK

_NAME_BEFORE = regex.compile(
    r"(?r)(?<![\p{Latin}])(\p{Latin}*\p{Lu}[\p{Latin}+#]*)(?: ?[<>=]=)?[ -]?$"
)
_NEXT_WORD = regex.compile(rf"[ -](\p{{L}}+|{MASK})|(\p{{Han}})")


@dataclass(frozen=True)
class NumberContext:
    """The characters on both sides of a number."""

    before: str
    after: str
    has_words: bool
    """Whether the whole text has a letter. One with none is a cell of a table, or the like."""

    def follows_label(self) -> bool:
        """Return whether the number surely names something, as in *section 4.2*."""
        if table.LABEL_BEFORE.search(self.before) and not self.after.lstrip().startswith("%"):
            return True
        return bool(table.LABEL_AFTER.match(self.after)) and not self._has_sign_or_unit()

    def follows_name(self) -> bool:
        """Return whether a capitalised word makes the number look like a version: *Python 3.11*."""
        name = _NAME_BEFORE.search(self.before)
        if name is None or name[1].lower() in table.ORDINARY_WORDS:
            return False
        return not self._has_sign_or_unit()

    def is_amount(self) -> bool:
        """Return whether the number surely measures something: *$3.11*, *2.5 years*, a cell."""
        if not self.has_words:
            # What is masked before a space may be the term that the number is a version of.
            return not self.before.endswith(f"{MASK} ")
        if self._has_sign_or_unit():
            return True
        return bool(table.AMOUNT_BEFORE.search(self.before) or table.PLURAL_AFTER.match(self.after))

    def counts_something(self) -> bool:
        """Return whether a word follows that may be the thing counted: *80,443 people*."""
        word = _NEXT_WORD.match(self.after)
        return word is not None and (word[1] or word[2]).lower() not in table.ORDINARY_WORDS

    def _has_sign_or_unit(self) -> bool:
        is_requirement = self.before.rstrip().endswith(("==", ">=", "<="))
        if table.SIGN_BEFORE.search(self.before) and not is_requirement:
            return True
        return bool(table.UNIT_AFTER.match(self.after))
