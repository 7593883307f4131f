"""What the engines that talk HTTP share: key, address, time limit, and the sorting of what comes back."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import urlsplit

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.engines.faults import ServiceError, Transient, error_in_reply

MAX_OUTPUT_TOKENS = 32768
"""Thinking counts against it. A dense page in a script that tokenises badly takes about a third."""
TIMEOUT = 600.0
FLEX_TIMEOUT = 1800.0
CONNECT_TIMEOUT = 15.0

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Service(ABC):
    title: ClassVar[str]
    key_names: ClassVar[tuple[str, ...]]
    """The variables that may hold the key; the first that is set wins."""
    needs_key: ClassVar[bool] = True
    url_name: ClassVar[str]
    default_url: ClassVar[str] = ""
    extras: ClassVar[Mapping[str, str]] = {}
    """Parameters that some models lack, each with a pattern of the complaint about it."""

    def __init__(self, model: str, settings: Settings) -> None:
        self.model = model
        self.settings = settings
        self.key_name = next((name for name in self.key_names if variable(name)), self.key_names[-1])
        self.key = secret(self.key_name, self.title) if self.needs_key or variable(self.key_name) else ""
        self.url = _checked_url(self.address(), self.url_name)
        self.timeout = _timeout(settings)
        self._unsupported: frozenset[str] = frozenset()

    def address(self) -> str:
        return variable(self.url_name) or self.default_url

    @abstractmethod
    def send(self, request: Request, without: frozenset[str]) -> str:
        """The body of a reply with status 200, to a request without the named extras.

        Raises ServiceError or Transient.
        """

    @abstractmethod
    def read(self, body: dict[str, Any]) -> Reply: ...

    def complete(self, request: Request) -> Reply:
        """Raises Transient where asking again may help, and Halt where no request can succeed."""
        without = self._unsupported
        while True:
            try:
                reply = self._reply(self.send(request, without))
            except ServiceError as error:
                if not (extra := self._extra_at_fault(error, without)):
                    return error.settle(self.title, self.key_name, self.key)
                without |= {extra}
            else:
                self._unsupported |= without
                return reply

    def _extra_at_fault(self, error: ServiceError, without: frozenset[str]) -> str | None:
        if error.status not in (400, 404, 422):
            return None
        named = (name for name, words in self.extras.items() if re.search(words, str(error.body), re.I))
        return next((name for name in named if name not in without), None)

    def _reply(self, text: str) -> Reply:
        try:
            body = json.loads(text)
            if body.get("error"):
                raise self.error_in(body)
            reply = self.read(body)
            whole = _LONE_SURROGATE.sub("\ufffd", reply.text)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise Transient(f"{self.title} sent something other than a reply, with status 200") from error
        return Reply(whole, reply.stop, reply.detail, reply.usage, reply.cost)

    def error_in(self, body: dict[str, Any]) -> ServiceError:
        return error_in_reply(body["error"])


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def secret(name: str, service: str) -> str:
    value = variable(name)
    if not value:
        raise HeadwordError(f"{service} needs a key. Set {name}, or use --model local, which needs none.")
    if not re.fullmatch(r"[!-~]+", value):
        raise HeadwordError(f"{name} holds a space or a character that no key has. Copy the key again.")
    return value


def count(counts: Any, *path: str) -> int:
    """A token count, any level of which may be missing."""
    for name in path:
        counts = (counts or {}).get(name)
    return max(int(counts or 0), 0)


def _checked_url(url: str, name: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url.rstrip("/")
    except ValueError:
        pass
    raise HeadwordError(f"Set {name} to the server's address, such as http://127.0.0.1:8000/v1.")


def _timeout(settings: Settings) -> float:
    given = variable("HEADWORD_TIMEOUT")
    if not given:
        return FLEX_TIMEOUT if settings.flex else TIMEOUT
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", given) or float(given) < 0.01:
        raise HeadwordError(f"HEADWORD_TIMEOUT is {given!r}. Give a number of seconds, such as 600.")
    return float(given)
