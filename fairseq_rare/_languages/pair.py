"""The two languages of a translation."""

from __future__ import annotations

from dataclasses import dataclass

from .._errors import UsageError
from .codes import language_of, script_of_language


@dataclass(frozen=True)
class Languages:
    """Both are codes as users write them, such as en or pt-BR."""

    source: str
    target: str

    @property
    def are_the_same(self) -> bool:
        """Tell whether a translation may rightly equal its source, as from en to en-GB."""
        return language_of(self.source) == language_of(self.target)

    @property
    def share_a_script(self) -> bool:
        return script_of_language(self.source) == script_of_language(self.target)

    def check_codes(self) -> None:
        """Refuse what is plainly no language code, such as a language's name."""
        for code in (self.source, self.target):
            if not isinstance(code, str) or not code:
                raise UsageError(
                    "source_lang and target_lang must be language codes, such as en and de"
                )
            if len(language_of(code)) > 3:
                raise UsageError(f"{code!r} is no language code; give one such as en, de or pt-BR")
