"""Which of a book's pages are worth training its recogniser on."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dictionary.page import Page
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.engines.registry import LOCAL, names_engine, parse_spec

SWITCH = "HEADWORD_TRAINING"
"""Set to `off` on a server that has no processor time to spare."""
MOST_PAGES = 60
MOST_WITH_DRAFTS = 12
"""An LLM's drafts make the pages up to this number. Beyond it they would only dilute people's work."""
LEAST_DRAFTS = 3
"""Without a corrected page, fewer of an LLM's drafts teach too little."""
UNREAD_PAGES = 2
"""With only an alphabet, so many pages teach it the book's type."""


class Source(NamedTuple):
    """A page to learn from."""

    id: str
    load: Callable[[], Scan]
    corrected: Transcript | None = None
    readings: Sequence[Page] = ()

    @property
    def lines(self) -> tuple[str, ...]:
        """A person's, or else an LLM's."""
        if self.corrected:
            return self.corrected.lines
        return next((page.transcript.lines for page in self.readings if is_by_llm(page)), ())


def is_by_llm(page: Page) -> bool:
    origin = page.stage1
    return bool(
        origin and not origin.failure and names_engine(origin.model) and parse_spec(origin.model).is_llm
    )


def is_wanted(settings: Settings) -> bool:
    """Whether a recogniser would be used: as `local`, or as the second reader beside an LLM."""
    is_used = _names_local(settings) or parse_spec(settings.model).is_llm
    return is_used and settings.learn and os.environ.get(SWITCH, "").lower() != "off"


def worth_learning(sources: Sequence[Source], settings: Settings, *, has_model: bool) -> list[Source]:
    """Corrected pages, then an LLM's drafts; or else a few unread pages, to go with the alphabet."""
    if not is_wanted(settings):
        return []
    corrected = [source for source in sources if source.corrected and source.lines]
    drafted = [source for source in sources if not source.corrected and source.lines]
    if corrected and not has_model and _is_well_read(corrected):
        return []
    if corrected or len(drafted) >= LEAST_DRAFTS:
        from ml_backend.ocr.book.pages import can_be_judged

        chosen = corrected[:MOST_PAGES] + drafted[: max(MOST_WITH_DRAFTS - len(corrected), 0)]
        if can_be_judged(line for source in chosen for line in source.lines):
            return chosen
    if not _names_local(settings) or not _has_rare_letters(settings.alphabet):
        return []
    places = {len(sources) * (part + 1) // (UNREAD_PAGES + 1) for part in range(UNREAD_PAGES)}
    return [Source(source.id, source.load) for place, source in enumerate(sources) if place in places]


def digests(sources: Sequence[Source]) -> dict[str, str]:
    """A digest of each source's text, by page. Unread pages count as one: others would teach the same."""
    return {
        source.id if source.lines else "": hashlib.sha256(
            repr((source.lines, source.corrected is None)).encode()
        ).hexdigest()[:16]
        for source in sources
    }


def _names_local(settings: Settings) -> bool:
    return LOCAL in map(parse_spec, (settings.model, *settings.voters))


def _is_well_read(corrected: Sequence[Source]) -> bool:
    from ml_backend.ocr.book.errors import WELL_READ, count_errors

    read: list[str] = []
    true: list[str] = []
    for source in corrected:
        for page in source.readings:
            if (
                page.stage1
                and page.stage1.model == str(LOCAL)
                and page.stage1.error is None
                and source.corrected
            ):
                read += page.transcript.body
                true += source.corrected.body
    return bool(true) and count_errors(read, true).cost < WELL_READ


def _has_rare_letters(alphabet: str) -> bool:
    from ml_backend.ocr.book.symbols import is_rare_letter

    return any(map(is_rare_letter, unicodedata.normalize("NFC", alphabet)))
