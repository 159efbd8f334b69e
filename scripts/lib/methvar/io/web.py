"""HTTP requests that are retried after passing failures, with a message for lasting ones."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from methvar.errors import InputError
from methvar.progress import logger
from methvar.version import __version__

if TYPE_CHECKING:
    from requests import Response, Session

Product = TypeVar("Product")

ATTEMPTS = 6
ATTEMPTS_AT_A_GUESS = 2  # at an address that may well not exist
FIRST_PAUSE = 0.5
TIMEOUTS = (4, 60)  # seconds to connect, and of silence afterwards
_LONGEST_PAUSE = 300
# GEO gives the first two in passing for files that exist. 403 is also how many servers decline to
# list a folder.
_NOT_SERVED = (403, 404, 410)
_BUSY = (408, 425, 429, 500, 502, 503, 504)


class NotServedError(InputError):
    """The server kept answering that it has no such file, or will not give it."""

    def __init__(self, url: str, status: int, answer: str) -> None:
        super().__init__(
            f"{url} cannot be downloaded: {answer}. Check the address, or run again later."
        )
        self.status, self.answer = status, answer


class TransferError(Exception):
    """A failure that may pass. `attempts` is how many tries to make before giving up."""

    def __init__(
        self, reason: str, remedy: str, attempts: int = ATTEMPTS, pause: float = 0
    ) -> None:
        super().__init__(reason)
        self.remedy, self.attempts, self.pause = remedy, attempts, pause


def interrupted(reason: str, pause: float = 0) -> TransferError:
    return TransferError(reason, "Run again later: what has arrived is kept.", pause=pause)


def damaged(reason: str) -> TransferError:
    return TransferError(reason, "Nothing was kept. Run again later, or use a mirror.", attempts=2)


class Client:
    def __init__(self) -> None:
        self._has_connected = False

    @cached_property
    def _session(self) -> "Session":
        from requests import Session  # slow to import

        session = Session()
        # Lengths and ranges must count the file's own bytes.
        session.headers["Accept-Encoding"] = "identity"
        session.headers["User-Agent"] = f"methvar/{__version__}"
        return session

    def open(
        self, url: str, headers: dict[str, str] | None = None, method: str = "GET"
    ) -> "Response":
        """The answer with its body unread. Call it within `persist`."""
        response = self._session.request(
            method, url, headers=headers, stream=True, timeout=TIMEOUTS
        )
        self._has_connected = True
        status = response.status_code
        if response.ok or (status == 416 and headers):
            return response
        response.close()
        answer = f"the server answered {status} {response.reason}"
        if status in _BUSY:
            raise interrupted(answer, _retry_after(response))
        if status in _NOT_SERVED:
            raise NotServedError(url, status, answer)
        raise InputError(f"{url} cannot be downloaded: {answer}. Check the address.")

    def persist(
        self,
        url: str,
        attempt: Callable[[], Product],
        kept: Callable[[], int] = lambda: 0,
        is_guess: bool = False,
    ) -> Product:
        """Retries `attempt`. Failures are counted afresh whenever the bytes `kept` have grown."""
        failures, refusals, most = 0, 0, kept()
        while True:
            try:
                return self._attempt(url, attempt)
            except NotServedError as error:
                if (refusals := refusals + 1) >= (ATTEMPTS_AT_A_GUESS if is_guess else ATTEMPTS):
                    raise
                if is_guess:
                    time.sleep(FIRST_PAUSE)
                elif refusals > 1:  # one is common, and a series can have thousands of files
                    _pause(url, error.answer, refusals - 1)
            except TransferError as error:
                failures = 1 if kept() > most else failures + 1
                most = max(most, kept())
                if failures >= error.attempts or error.pause > _LONGEST_PAUSE:
                    asked = " and asks for a long pause" if error.pause > _LONGEST_PAUSE else ""
                    raise InputError(
                        f"{url} cannot be downloaded: {error}{asked}. {error.remedy}"
                    ) from error
                _pause(url, str(error), failures, error.pause)

    def _attempt(self, url: str, attempt: Callable[[], Product]) -> Product:
        import requests
        from urllib3.exceptions import HTTPError, MaxRetryError

        try:
            return attempt()
        except requests.exceptions.SSLError as error:
            raise TransferError(
                "no secure connection could be made",
                "Behind a proxy with a certificate of its own, set REQUESTS_CA_BUNDLE.",
                attempts=2,
            ) from error
        except (requests.ConnectionError, requests.Timeout, HTTPError) as error:
            if not isinstance(next(iter(error.args), None), MaxRetryError):
                raise interrupted("the connection broke or fell silent") from error
            raise TransferError(
                "the server cannot be reached",
                "Check the network connection, any proxy (HTTPS_PROXY) and the address. Offline, "
                "run once on a connected machine and copy the download folder.",
                attempts=ATTEMPTS if self._has_connected else 2,
            ) from error
        except requests.RequestException as error:
            raise InputError(
                f"{url} cannot be downloaded: {error}. Give an http:// or https:// address."
            ) from error


def _pause(url: str, reason: str, failures: int, least: float = 0) -> None:
    pause = max(least, FIRST_PAUSE * 2 ** (failures - 1))
    logger.info(f"{url}: {reason}; trying again in {pause:.1f} s")
    time.sleep(pause)


def _retry_after(response: "Response") -> float:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
