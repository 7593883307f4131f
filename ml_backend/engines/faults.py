"""The ways a service fails, sorted by what to do next: try again, fail the page, or stop everything."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from dictionary.errors import HeadwordError
from ml_backend.engines.base import Reply, Stop

_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|billing_not_active|PerDay|limit: 0\b")
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|invalid_credentials|API key (not valid|expired)")
_NO_ACCESS = re.compile(r"FAILED_PRECONDITION|model_not_found|not a valid model|image input is not supported")
_MODERATED = re.compile(r"flagged|moderation|content_policy|content_filter|invalid_prompt|_policy")
_RETRY_DELAY = re.compile(r"'retryDelay': '(\d+(?:\.\d+)?)s'")
_TRY_AGAIN = re.compile(r"(?:try again|retry) in (\d+(?:\.\d+)?)(ms|s)\b")
_MESSAGE_LENGTH = 300


class Halt(HeadwordError):
    """No further call can succeed for now. Everything stops, and no page counts as failed."""


class Denied(Halt):
    """The key, the model's name or the address is wrong."""


class Transient(Exception):
    """Asking again may work. `wait` is how many seconds the service asked for, if it said."""

    def __init__(
        self,
        message: str,
        cause: Literal["error", "rate limit", "unreachable", "timeout", "broken"] = "error",
        wait: float | None = None,
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.wait = wait


@dataclass
class ServiceError(Exception):
    """An error as a service sent it. One sent with status 200 gets the status that it stands for."""

    status: int
    body: Any
    headers: Mapping[str, str]

    @property
    def message(self) -> str:
        found = self.body
        for name in ("error", "message"):
            found = found.get(name) or found if isinstance(found, dict) else found
        return " ".join(str(found).split())

    def settle(self, service: str, key_name: str, key: str) -> Reply:
        """The reply for a fault of this one request. Any other fault is raised."""
        whole = str(self.body)
        message = self.message.replace(key, "[key]") if key else self.message
        said = f"HTTP {self.status}: {message[:_MESSAGE_LENGTH]}"
        if self.status == 401 or _BAD_KEY.search(whole):
            raise Denied(f"{service} refused the key (HTTP {self.status}). Check {key_name}.")
        if self.status == 402 or (self.status in (400, 429) and _SPENT.search(whole)):
            raise Halt(f"The quota or credit at {service} is spent ({said}). Add credit, or wait for it.")
        if self.status == 429:
            raise Transient(said, "rate limit", self._wait())
        if self.status in (408, 409) or self.status >= 500:
            raise Transient(said, wait=self._wait())
        if _MODERATED.search(whole):
            return Reply("", Stop.BLOCKED, said)
        if self.status < 400 or self.status in (403, 404, 405) or _NO_ACCESS.search(whole):
            raise Denied(f"{service} turned the request down ({said}). Check the model's name and address.")
        return Reply("", Stop.ERROR, said)

    def _wait(self) -> float | None:
        if delay := _RETRY_DELAY.search(str(self.body)):
            return float(delay[1])
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"\d+(\.\d+)?", value := self.headers.get(header, "").strip()):
                return float(value) * unit
        with suppress(ValueError):
            return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
        if delay := _TRY_AGAIN.search(self.message):
            return float(delay[1]) / (1000 if delay[2] == "ms" else 1)
        return None


def error_in_reply(error: Any) -> ServiceError:
    """For the `error` of a body sent with status 200."""
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if re.fullmatch(r"[45]\d\d", code):
        return ServiceError(int(code), error, {})
    if "rate_limit" in code or code == "insufficient_quota":
        return ServiceError(429, error, {})
    return ServiceError(400 if re.search("invalid|image|policy", code) else 502, error, {})


def transport_fault(error: BaseException, service: str) -> Transient:
    """For an exception of httpx or httpx2. Only its name is told: its text can quote a header."""
    name = type(error).__name__
    if name in ("ConnectError", "ConnectTimeout", "ProxyError"):
        return Transient(f"cannot connect to {service}", "unreachable")
    if "Timeout" in name:
        return Transient("timed out", "timeout")
    return Transient(f"the connection broke ({name})", "broken")
