"""Which server is asked, and how. This imports no library, so flags can be checked at once."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..._errors import UsageError

KEY_VARIABLE = "FAIRSEQ_RARE_API_KEY"
"""No other variable is read, so that a key for another service is never sent by accident."""
DEFAULT_PARALLEL = 4
MAX_PARALLEL = 256
DEFAULT_TIMEOUT = 300.0
MAX_TIMEOUT = 1_000_000
MAX_TEMPERATURE = 2

_VISIBLE_ASCII = re.compile(r"[!-~]*")


@dataclass(frozen=True)
class ServerSettings:
    url: str
    """The address that comes before /chat/completions. It mostly ends in /v1."""
    model: str
    temperature: float = 0.0
    parallel: int = DEFAULT_PARALLEL
    timeout: float = DEFAULT_TIMEOUT
    gives_up: bool = False
    """Whether a server that has failed is not asked again, as suits a command that is ending."""

    def __post_init__(self) -> None:
        check_url(self.url)
        if not self.model.strip():
            raise UsageError("the model's name is empty")
        if not _is_number(self.temperature, 0, MAX_TEMPERATURE):
            raise UsageError(f"the temperature must be a number from 0 to {MAX_TEMPERATURE}")
        if not (isinstance(self.parallel, int) and 1 <= self.parallel <= MAX_PARALLEL):
            raise UsageError(f"parallel must be a whole number from 1 to {MAX_PARALLEL}")
        if not _is_number(self.timeout, 0, MAX_TIMEOUT) or self.timeout == 0:
            raise UsageError(f"the timeout must be a number above 0, and at most {MAX_TIMEOUT:,}")

    @property
    def base_url(self) -> str:
        """Return the address without the endpoint's own path, which people often copy with it."""
        return self.url.rstrip("/").removesuffix("/chat/completions")


def check_url(url: object) -> None:
    """Refuse what is no plain address of a server. It may hold a secret, so it is never quoted."""
    if not isinstance(url, str) or not _is_address(url):
        raise UsageError(
            "the URL is no address of a server; give one like http://localhost:8000/v1"
        )
    if "@" in urlsplit(url).netloc or "?" in url or "#" in url:
        raise UsageError(
            "the URL has a password or a query, which would show in messages; "
            f"give the bare address, and put the key in {KEY_VARIABLE}"
        )


def read_key() -> str:
    """Return the server's key, which is empty if there is none."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not _VISIBLE_ASCII.fullmatch(key):
        raise UsageError(
            f"{KEY_VARIABLE} has a space or another character that no key has; "
            "set it to the key alone"
        )
    return key


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_complete = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_complete and parts.scheme in ("http", "https") and url.split() == [url]


def _is_number(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and least <= value <= most
