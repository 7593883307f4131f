"""What passes between a stage and an engine."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal, Protocol

from dictionary.scan import Scan
from dictionary.settings import Effort

if TYPE_CHECKING:
    from ml_backend.ocr.book.model import BookModel

Part = str | Scan

MAX_OUTPUT_TOKENS = 32768
"""Thinking counts against it. A dense page in a script that tokenises badly takes about a third."""


@dataclass(frozen=True)
class Request:
    task: Literal["transcript", "rules", "fields"]
    name: str
    """What it is about, usually a page id."""
    instructions: str
    parts: tuple[Part, ...]
    """What differs from page to page."""
    shared: tuple[Part, ...] = ()
    """What is the same for every page. It is sent before `parts`, so that providers cache it."""
    schema: dict[str, Any] | None = None
    """The JSON schema of the reply, or None for plain text."""
    effort: Effort = "low"
    sample: int = 0
    """Tells repeated runs of one request apart."""
    is_probe: bool = False
    """A test image of one sentence, whose cost says nothing of a page's."""
    recogniser: "BookModel | None" = None
    """The book's own, for the `local` engine."""

    @property
    def scans(self) -> list[Scan]:
        return [part for part in self.shared + self.parts if isinstance(part, Scan)]

    @property
    def scan(self) -> Scan:
        """The last one, which is all that an OCR engine reads."""
        return [part for part in self.parts if isinstance(part, Scan)][-1]


class Stop(StrEnum):
    COMPLETE = "complete"
    CUT_OFF = "cut off"
    BLOCKED = "blocked"
    REFUSED = "refused"
    WAITING = "waiting"
    """A person has yet to write the reply."""
    ERROR = "error"


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    """Thinking included."""
    # These only set the price, which is stored in their place.
    cache_write_tokens: int = field(default=0, compare=False)
    tier: str = field(default="", compare=False)
    """The service tier that the provider says it used, which need not be the one asked for."""
    reported_cost: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class Reply:
    """For a transcript, OCR engines answer as models do: JSON with the lines of `header`, `columns` (a list
    of lists) and `footer`. They may add `notes`, `flags` and `geometry`, as pydantic writes a page's.
    """

    text: str
    stop: Stop = Stop.COMPLETE
    detail: str = ""
    """The provider's own reason for stopping."""
    usage: Usage = Usage()


class Engine(Protocol):
    """Called from several threads at once."""

    def complete(self, request: Request) -> Reply: ...
