"""HTTP to one server: patient while it is busy, and careful with its key.

urllib3 reads no settings or credentials from the environment, as a vendor's client would. No
redirect is followed, so nothing is sent anywhere but to the address that the user gave.
"""

from __future__ import annotations

import json
import logging
import random
import re
import threading
import urllib.request
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3 import exceptions

from ... import __version__
from ..._errors import RareError
from .settings import KEY_VARIABLE, ServerSettings, read_key

logger = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 1.0
"""Each further wait before a retry is twice as long."""
MAX_WAIT_SECONDS = 120.0
"""A server that asks for a longer wait has a quota that will not be back soon."""
SECONDS_TO_CONNECT = 10.0
MAX_RESPONSE_BYTES = 1 << 24
MAX_QUOTED_CHARACTERS = 300
HIDDEN_KEY = "[key]"

_DUMMY_KEY = re.compile(r".{0,7}|[A-Za-z]{8,12}")
"""People give a key such as *x* or *anything* to a server that wants none."""


@dataclass(frozen=True)
class Setback:
    """A kind of failure that may pass."""

    retries: int
    remedy: str


BUSY = Setback(6, "try again later, or with a lower --parallel")
"""Six waits add up to a minute, which is the time in which most rate limits are counted."""
BROKEN = Setback(3, "check the URL, and that the server is running")
SLOW = Setback(1, "raise --timeout, or lower --parallel")


class PassingError(Exception):
    """A request has failed, and a retry may succeed."""

    def __init__(self, setback: Setback, cause: str, wait: float | None = None) -> None:
        """`wait` is the number of seconds that the server has asked for, if it has."""
        super().__init__(cause)
        self.setback = setback
        self.wait = wait


@dataclass(frozen=True)
class ServerResponse:
    status: int
    body: Any
    """This is the parsed JSON, or None if the server sent something else."""
    complaint: str
    """This is the status with the server's own words on it, fit to be shown."""


class Connection:
    """Any number of threads may use it at once."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._key = read_key()
        self.key_may_be_a_word = _DUMMY_KEY.fullmatch(self._key) is not None
        self._headers = {"User-Agent": f"fairseq-rare/{__version__}"}
        if self._key:
            self._headers["Authorization"] = f"Bearer {self._key}"
        self._pool = _pool_for(settings)
        self._has_said_that_it_waits = False

    def error(self, message: str) -> RareError:
        return RareError(self.without_key(f"{self._settings.base_url}: {message}"))

    def without_key(self, text: str) -> str:
        if not self._key:
            return text
        if self.key_may_be_a_word:
            return re.sub(rf"(?<![\w.]){re.escape(self._key)}(?!\w)", HIDDEN_KEY, text)
        return text.replace(self._key, HIDDEN_KEY)

    def key_error(self, response: ServerResponse) -> RareError:
        """Servers quote a part of a wrong key, so their own words are left out here."""
        status = f"status {response.status}"
        if not self._key:
            return self.error(f"the server wants a key ({status}); put it in {KEY_VARIABLE}")
        return self.error(
            f"the server refuses the key ({status}); "
            f"check {KEY_VARIABLE}, and that it may use {self._settings.model}"
        )

    def post(self, path: str, body: object, stop: threading.Event) -> ServerResponse:
        """Send a request, and again after each failure that may pass, unless `stop` is set."""
        failures: Counter[Setback] = Counter()
        while True:
            try:
                return self.send("POST", path, body)
            except PassingError as failure:
                setback = failure.setback
                wait = failure.wait
                if not wait:
                    # Requests that failed together should not all come back together.
                    wait = FIRST_WAIT_SECONDS * 2 ** failures[setback] * random.uniform(1, 1.25)
                failures[setback] += 1
                error = self.error(f"{failure}; {setback.remedy}")
                if failures[setback] > setback.retries or wait > MAX_WAIT_SECONDS:
                    raise error from None
                self._tell_of_waiting(failure)
            if stop.wait(wait):
                raise error

    def send(self, method: str, path: str, body: object = None) -> ServerResponse:
        """Send a request once."""
        raw, content = self._exchange(method, path, body)
        parsed = None
        with suppress(ValueError, RecursionError):
            parsed = json.loads(content)
        response = ServerResponse(raw.status, parsed, self._complaint(raw.status, parsed, content))

        if 300 <= raw.status < 400:
            place = self.quoted(raw.headers.get("Location", "").partition("?")[0])
            raise self.error(
                f"the server redirects to {place or 'another address'}, and nothing is sent on; "
                "if you trust that address, give it as the URL"
            )
        if raw.status in (408, 429) or (raw.status >= 500 and raw.status != 501):
            wait = None
            with suppress(exceptions.InvalidHeader):
                wait = urllib3.Retry().get_retry_after(raw)
            raise PassingError(BUSY, f"the server answers with {response.complaint}", wait)
        # A gateway that has already sent its status reports a failure of the model's in this way.
        has_only_error = isinstance(parsed, dict) and "error" in parsed and "choices" not in parsed
        if raw.status == 200 and method == "POST" and (parsed is None or has_only_error):
            raise PassingError(BROKEN, f"the server sends no completion ({response.complaint})")
        return response

    def _exchange(
        self, method: str, path: str, body: object
    ) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        timeout = self._settings.timeout
        try:
            raw = self._pool.request(
                method,
                self._settings.base_url + path,
                json=body,
                headers=self._headers,
                timeout=urllib3.Timeout(connect=min(timeout, SECONDS_TO_CONNECT), read=timeout),
                retries=False,
                redirect=False,
                preload_content=False,
            )
            content = raw.read(MAX_RESPONSE_BYTES + 1)
        except exceptions.ReadTimeoutError:
            raise PassingError(SLOW, f"the server is silent for {timeout:g} seconds") from None
        except exceptions.SSLError as error:
            raise self.error(
                f"no secure connection can be made ({self.quoted(str(error))}); check whether the "
                "URL starts with http or https, or name your own certificates in SSL_CERT_FILE"
            ) from None
        except exceptions.HTTPError as error:
            cause = self.quoted(_cause_of(error))
            raise PassingError(BROKEN, f"the connection fails ({cause})") from None
        if len(content) > MAX_RESPONSE_BYTES:
            raw.close()
            raise self.error(f"the answer has over {MAX_RESPONSE_BYTES:,} bytes; check the URL")
        raw.release_conn()
        return raw, content

    def _complaint(self, status: int, parsed: Any, content: bytes) -> str:
        words = parsed
        for name in ("error", "message", "detail"):
            if isinstance(words, list) and words:
                words = words[0]
            if isinstance(words, dict):
                words = words.get(name, words)
        if parsed is None and not content.lstrip().startswith((b"<", b"{")):
            words = content.decode(errors="replace")
        if isinstance(words, str) and words.strip():
            return f"status {status}: {self.quoted(words)}"
        return f"status {status}"

    def quoted(self, text: str) -> str:
        """Return a server's words on one short line, with no key and no control character."""
        text = self.without_key(text)[:MAX_QUOTED_CHARACTERS]
        printable = "".join(each if each.isprintable() else " " for each in text)
        return " ".join(printable.split()).rstrip(".")

    def _tell_of_waiting(self, failure: PassingError) -> None:
        if not self._has_said_that_it_waits:
            self._has_said_that_it_waits = True
            logger.warning("warning: %s, so it is asked again", failure)


def _pool_for(settings: ServerSettings) -> urllib3.PoolManager:
    """Use the system's proxy only for https, where it carries a tunnel and reads nothing."""
    url = urllib3.util.parse_url(settings.base_url)
    proxy = urllib.request.getproxies().get("https")
    if url.scheme != "https" or not proxy or urllib.request.proxy_bypass(url.netloc or ""):
        return urllib3.PoolManager(maxsize=settings.parallel)
    try:
        address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        headers = urllib3.make_headers(proxy_basic_auth=address.auth and unquote(address.auth))
        bare_address = address._replace(auth=None).url
        return urllib3.ProxyManager(bare_address, proxy_headers=headers, maxsize=settings.parallel)
    except exceptions.LocationValueError:
        raise RareError("HTTPS_PROXY is no address of an HTTP proxy; correct it") from None


def _cause_of(error: BaseException) -> str:
    """Return the system's own few words, such as *Connection refused*, from under the library's."""
    while inner := error.__cause__ or error.__context__:
        if isinstance(error, OSError):
            break
        error = inner
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
