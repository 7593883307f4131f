"""What the engines that talk HTTP share: from a request to a reply, or to a fault with its usage."""

import json
import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

from httpx2 import InvalidURL

from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request, Stop, Usage
from ml_backend.engines.connection import Connection
from ml_backend.engines.environment import secret, time_limit
from ml_backend.engines.faults import Denied, Halt, ServiceError, Transient, error_in_reply, storable
from ml_backend.engines.images import CLAUDE, Fitter, ImageLimits
from studio.addresses import checked_url
from studio.environment import variable


class Service(ABC):
    title: ClassVar[str]
    key_names: ClassVar[tuple[str, ...]]
    """The variables that may hold the key; the first that is set wins."""
    needs_key: ClassVar[bool] = True
    url_name: ClassVar[str]
    default_url: ClassVar[str] = ""
    extras: ClassVar[Mapping[str, str]] = {}
    """Parameters that some models lack, each with a pattern of the complaint about it."""
    image_limits: ClassVar[ImageLimits] = ImageLimits()

    def __init__(self, model: str, settings: Settings) -> None:
        self.model = model
        self.settings = settings
        self.key_name = next((name for name in self.key_names if variable(name)), self.key_names[-1])
        self.key = secret(self.key_name, self.title) if self.needs_key or variable(self.key_name) else ""
        self.url = checked_url(self.address(), self.url_name, "http://127.0.0.1:8000/v1")
        self.timeout = time_limit(settings)
        self.http = Connection(self.url, self.timeout)
        weakref.finalize(self, self.http.close)
        self._fitter = Fitter(CLAUDE if "claude" in model.lower() else self.image_limits)
        self._unsupported: frozenset[str] = frozenset()

    def address(self) -> str:
        return variable(self.url_name) or self.default_url

    @abstractmethod
    def send(self, request: Request, without: frozenset[str]) -> str:
        """Send the request through `self.http`, without the named extras, and return the reply's body."""

    @abstractmethod
    def read(self, body: dict[str, Any]) -> Reply: ...

    def usage(self, body: dict[str, Any]) -> Usage:
        """Read from any body, since one with an error or no answer is billed too."""
        return Usage()

    def error_in(self, body: dict[str, Any]) -> ServiceError | None:
        """An error sent with status 200."""
        return error_in_reply(body["error"]) if body.get("error") else None

    def dead_end(self, error: ServiceError) -> Halt | None:
        """What to tell the admin, if this is an error of the service's own that no waiting will clear."""
        return None

    def complete(self, request: Request) -> Reply:
        """Raises Transient where asking again may help, and Halt where no request can succeed."""
        if (images := len(request.scans)) > (most := self._fitter.limits.images):
            advice = "Give fewer pages as the introduction"
            return Reply("", Stop.ERROR, f"{self.model} takes {most} images at once, not {images}. {advice}")
        request, without = self._fitter.fitted(request), self._unsupported
        while True:
            usage = Usage()
            try:
                body = self._body(request, without)
                usage = self.usage(body)
                reply = self._reply(body, usage)
            except ServiceError as error:
                if halt := self.dead_end(error):
                    raise halt from None
                if usage == Usage() and (extra := self._extra_at_fault(error, without)):
                    without |= {extra}
                    continue
                return error.settle(self.title, self.key_name, self.key, usage)
            self._unsupported |= without
            return reply

    def _body(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        try:
            text = self.send(request, without)
        except (ValueError, InvalidURL) as error:  # The SDK's own checks, before anything is sent.
            raise Denied(
                f"{self.title} cannot be asked ({str(error).rstrip('.')}). "
                "Check the model's name, the key and the address."
            ) from None
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(text), dict):
                return body
        if text.lstrip().startswith("{"):
            raise Transient("the reply broke off", "broken")
        raise self._no_reply(Usage())

    def _reply(self, body: dict[str, Any], usage: Usage) -> Reply:
        try:
            if error := self.error_in(body):
                raise error
            reply = self.read(body)
            return Reply(storable(reply.text), reply.stop, storable(reply.detail), usage)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise self._no_reply(usage) from error

    def _no_reply(self, usage: Usage) -> Transient:
        return Transient(f"{self.title} sent something other than a reply, with status 200", usage=usage)

    def _extra_at_fault(self, error: ServiceError, without: frozenset[str]) -> str | None:
        if error.status not in (400, 404, 422):
            return None
        named = (name for name, words in self.extras.items() if re.search(words, str(error.body), re.I))
        return next((name for name in named if name not in without), None)


def field(body: Any, *path: str) -> Any:
    """None where any level is missing."""
    for name in path:
        body = body.get(name) if isinstance(body, dict) else None
    return body


def amount(body: Any, *path: str) -> float:
    """A count or a cost. One that is missing or absurd is 0: it must not cost a good reply."""
    try:
        found = float(field(body, *path))
    except (ValueError, TypeError, OverflowError):
        return 0
    return found if 0 < found < 1e9 else 0


def count(body: Any, *path: str) -> int:
    return int(amount(body, *path))
