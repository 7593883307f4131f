"""The ways a service fails, sorted by what to do next: try again, fail the page, or stop everything."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from dictionary.errors import HeadwordError
from ml_backend.engines.base import Reply, Stop, Usage

_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|billing_not_active|PerDay|limit: 0\b")
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|invalid_credentials|API key (not valid|expired)")
_NO_ACCESS = re.compile(
    r"FAILED_PRECONDITION|model_not_found|not a valid model|image input is not supported|data_residency"
)
_NO_FLEX = re.compile(r"service.?tier", re.IGNORECASE)
_MODERATED = re.compile(r"flagged|moderation|content_policy|content_filter|invalid_prompt|_policy")
_RETRY_DELAY = re.compile(r"'retryDelay': '(\d+(?:\.\d+)?)s'")
_TRY_AGAIN = re.compile(r"(?:try again|retry) in (\d+(?:\.\d+)?)(ms|s)\b")
_MESSAGE_LENGTH = 300
_NO_USAGE = Usage()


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
        usage: Usage = _NO_USAGE,
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.wait = wait
        self.usage = usage
        self.may_be_billed = cause in ("timeout", "broken") or usage != _NO_USAGE


@dataclass
class ServiceError(Exception):
    """An error as a service sent it. One sent with status 200 gets the status that it stands for."""

    status: int
    body: Any
    headers: Mapping[str, str]

    @property
    def message(self) -> str:
        """The service's reason, in one line."""
        return storable(" ".join(_reason_in(self.body).split()))

    def settle(self, service: str, key_name: str, key: str, usage: Usage = _NO_USAGE) -> Reply:
        """The reply for a fault of this one request. Any other fault is raised."""
        whole = str(self.body)
        message = self.message.replace(key, "[key]") if key else self.message
        said = f"HTTP {self.status}: {message[:_MESSAGE_LENGTH]}"
        if self.status == 401 or _BAD_KEY.search(whole):
            raise Denied(f"{service} refused the key (HTTP {self.status}). Check {key_name}.")
        if self.status == 402 or (self.status in (400, 429) and _SPENT.search(whole)):
            raise Halt(f"The quota or credit at {service} is spent ({said}). Add credit, or wait for it.")
        if self.status == 429:
            raise Transient(said, "rate limit", self._wait(), usage)
        no_access = _NO_ACCESS.search(whole)  # llama.cpp sends it as a server error.
        if not no_access and (self.status in (408, 409, 499) or self.status >= 500):
            # Google's SDK passes our time limit on to the server, whose 504 may come first.
            raise Transient(said, "timeout" if self.status in (504, 524) else "error", self._wait(), usage)
        if isinstance(self.body, dict) and _MODERATED.search(whole):  # A firewall's page has a policy too.
            return Reply("", Stop.BLOCKED, said, usage)
        if no_access or self.status < 400 or self.status in (403, 404, 405, 407):
            raise Denied(f"{service} turned the request down ({said}). Check the model's name and address.")
        if _NO_FLEX.search(whole):
            raise Denied(f"{service} turned the request down ({said}). Do without --flex for this model.")
        return Reply("", Stop.ERROR, said, usage)

    def _wait(self) -> float | None:
        if delay := _RETRY_DELAY.search(str(self.body)):
            return float(delay[1])
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"\d+(\.\d+)?", value := self.headers.get(header, "").strip()):
                return float(value) * unit
        if (until := _moment(value)) is not None:  # By the server's clock: ours may be hours off.
            return max(until - (_moment(self.headers.get("date", "")) or time.time()), 0)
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
    return ServiceError(400 if re.search("invalid|image|policy|mismatch", code) else 502, error, {})


def _reason_in(body: Any) -> str:
    """An error's message. OpenRouter's says only that a host failed, so the host's own is added to it."""
    error = body[0] if isinstance(body, list) and body else body
    error = error.get("error") or error if isinstance(error, dict) else error
    if not isinstance(error, dict):
        return str(error)
    message, metadata = str(error.get("message") or error), error.get("metadata")
    if not isinstance(metadata, dict) or not (raw := metadata.get("raw")):
        return message
    host = metadata.get("provider_name") or "the host"
    return f"{message} ({host}: {_reason_in(json_or_text(raw) if isinstance(raw, str) else raw)})"


def json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def storable(text: str) -> str:
    """The text with U+FFFD for each half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _moment(date: str) -> float | None:
    parts = parsedate_tz(date)
    return mktime_tz(parts) if parts and parts[0] < 10000 else None
