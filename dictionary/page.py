"""A page and all that is known about it."""

import sys
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from dictionary.entry import Entry, Field
from dictionary.geometry import Geometry
from dictionary.outcomes import Outcome, OutcomeKind
from dictionary.transcript import Transcript

ENTRY = "entry"
"""The marker of the span that lies over an entry's first field and marks where the entry starts."""
RESTRICTED = "restricted"
"""The marker of a span that lies over any of an entry's text, and keeps the entry out of public files."""
MARKS = frozenset({ENTRY, RESTRICTED})
"""The markers of spans that are no field."""


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """A field, as code points `start` to `end` of `Transcript.text`, or one of the `MARKS`.

    `id` is unique on the page (ASCII letters, digits, `-`, `_`) and outlives edits of the text; an entry's
    stable id comes from it. `value` replaces the printed text, and only a person sets it. `added` are
    fields that a person gave and the page does not print; they follow this one.
    """

    start: int
    end: int
    marker: Annotated[str, AfterValidator(sys.intern)]
    id: str
    value: str | None = None
    added: tuple[Field, ...] = ()

    @property
    def is_field(self) -> bool:
        return self.marker not in MARKS


@dataclass(frozen=True, order=True)
class Flag:
    """A place to look at: characters `start` to `end` of line `line` of `Transcript.lines`, without tags."""

    line: int
    start: int
    end: int
    reason: Outcome

    @classmethod
    def over(cls, transcript: Transcript, start: int, end: int, reason: Outcome) -> "Flag":
        """A flag on the first line of a stretch of `transcript.text`."""
        line = transcript.line_at(start)
        offset = start - transcript.line_starts[line]
        length = len(transcript.text[start:end].partition("\n")[0])
        return cls(len(transcript.header) + line, offset, offset + length, reason)


@dataclass(frozen=True)
class Origin:
    """Where one stage of a page came from."""

    model: str = ""
    """The model that drafted it."""
    corrected: bool = False
    """True only where a person submitted it."""
    accepted: bool = False
    """A person let the draft pass unread. It is exported as finished, but is no gold and teaches nothing."""
    url: str = ""
    """Its Label Studio task."""
    failure: Annotated[Outcome | None, BeforeValidator(lambda stored: stored or None)] = None
    """Why there is no draft."""
    cost: float = 0.0
    """US dollars."""
    seconds: float = 0.0
    reply: str = ""
    """The model's raw reply."""
    recogniser: str = ""
    """The version of the book's own recogniser that `local` had when it read the page."""
    error: float | None = None
    """The character error rate that the book's own recogniser expects; None where it read nothing."""

    @property
    def is_draft(self) -> bool:
        return not (self.corrected or self.accepted)


@dataclass(frozen=True)
class Page:
    id: str
    transcript: Transcript = Transcript()  # noqa: RUF009 - frozen
    no_text: bool = False
    """The page holds no dictionary text, so entries run on across it."""
    spans: tuple[Span, ...] | None = None
    """None until the page has been labelled."""
    entries: tuple[Entry, ...] | None = None
    """The entries that start on the page, whole: as its MDF file gives them, or once the book is joined."""
    overflow: tuple[Field, ...] = ()
    """Fields with which a reply ran past the page's end. They may lie at the top of the next page."""
    flags: tuple[Flag, ...] = ()
    notes: tuple[Outcome, ...] = ()
    """About the page as a whole."""
    comments: tuple[str, ...] = ()
    """What annotators wrote about the page."""
    image: str = ""
    """Path of the scan. In a page folder's files it is relative to the folder, where the scan lies inside."""
    geometry: Geometry | None = None
    """None where the page has no scan."""
    stage1: Origin | None = None
    stage2: Origin | None = None

    @property
    def has_transcript(self) -> bool:
        """Whether it has lines, or is known to hold no dictionary text."""
        return bool(self.transcript.lines or self.no_text)

    @property
    def task_url(self) -> str:
        """The address of its fields task or else of its transcript task; empty if it has neither."""
        return next((stage.url for stage in (self.stage2, self.stage1) if stage and stage.url), "")

    def notes_of(self, *kinds: OutcomeKind) -> tuple[Outcome, ...]:
        return tuple(note for note in self.notes if note.kind in kinds)

    def without_notes(self, *kinds: OutcomeKind) -> "Page":
        return replace(self, notes=tuple(note for note in self.notes if note.kind not in kinds))
