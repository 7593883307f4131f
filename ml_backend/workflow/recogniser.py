"""Keeps a book's own recogniser in a folder, and trains it again when there is enough that is new.

A page folder and a workspace both use this. Each says which pages there are to learn from.
"""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel

from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.engines.registry import LOCAL, names_engine, parse_spec
from ml_backend.processes import call_apart

if TYPE_CHECKING:  # Commands that read no page load neither numpy nor OpenCV.
    from ml_backend.ocr.book.model import BookModel, Trained
    from ml_backend.ocr.book.pages import TrainingPage

MODEL, RECORD = "recogniser.npz", "recogniser.json"
SWITCH = "HEADWORD_TRAINING"
"""Set to `off` on a server that has no processor time to spare."""
MOST_PAGES = 60
UNREAD_PAGES = 2
"""With only an alphabet, so many pages teach it the book's type."""
LEAST_DRAFTS = 3
"""Without a corrected page, fewer of an LLM's drafts teach too little."""
NEW_SHARE = 0.25
"""In a workspace it trains again once this share of its pages are new or changed."""
WELL_READ = 0.003
"""Where people have to change less of the stock model's text than this, there is nothing to learn."""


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


class Record(BaseModel):
    """What the last training was given, and what is known of the model in use."""

    given: dict[str, str] = {}
    """A digest of each page's text."""
    alphabet: str = ""
    has_model: bool = False
    corrected: int = 0
    """Pages that the model in use learned from."""
    drafted: int = 0
    error: float | None = None
    """Its character error on the held-out lines, or the stock model's where it has none."""
    stock_error: float | None = None
    judges: int = 0
    """The number of those lines."""
    failure: str = ""
    """Why the last training did not end."""

    def after(self, trained: "Trained") -> "Record":
        changes: dict[str, object] = {"has_model": trained.keeps_current or trained.model is not None}
        if not trained.keeps_current:
            changes |= {"corrected": trained.corrected, "drafted": trained.drafted}
        if trained.judges or not trained.keeps_current:
            changes |= {"error": trained.error, "stock_error": trained.stock_error, "judges": trained.judges}
        return self.model_copy(update=changes)

    def __str__(self) -> str:
        """For the admin."""
        if self.failure:
            return self.failure
        taught = [
            f"{count} {kind} page{'s' * (count > 1)}"
            for count, kind in ((self.corrected, "corrected"), (self.drafted, "LLM-drafted"))
            if count
        ]
        words = (
            f"Learned from {' and '.join(taught) or 'the alphabet'}."
            if self.has_model
            else "The stock model."
        )
        if self.error is None:
            return f"{words} Its error is not known until a page is corrected."
        stock = (
            f"; the stock model has {self.stock_error:.1%}" if self.has_model else "; training did no better"
        )
        return f"{words} Expect {self.error:.1%} wrong characters, by {self.judges} held-out lines{stock}."


class RecogniserFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: tuple[tuple[int, int], BookModel | None] = (0, 0), None

    def model(self, settings: Settings) -> "BookModel | None":
        """The best so far; None for the stock model, also where the file is damaged."""
        if not settings.learn or not (self._path / MODEL).is_file():
            return None
        from ml_backend.ocr.book.model import load_model

        status = (self._path / MODEL).stat()
        if (stamp := (status.st_mtime_ns, status.st_ino)) != self._loaded[0]:
            try:
                self._loaded = stamp, load_model(self._path / MODEL)
            except HeadwordError:
                self._loaded = stamp, None
        return self._loaded[1]

    def record(self) -> Record:
        try:
            return Record.model_validate_json(read_text(self._path / RECORD))
        except (HeadwordError, OSError, ValueError):  # Without it, the model is only trained once more.
            return Record()

    def due(self, sources: Sequence[Source], settings: Settings, new_share: float = 0) -> list[Source]:
        """The pages to train on now, or none. Give the latest corrections first."""
        record, model = self.record(), self.model(settings)
        chosen = _worth_learning(sources, settings, has_model=model is not None)
        if not chosen or (model and len(model.text) and not chosen[0].lines):
            return []
        given = _digests(chosen)
        new = sum(record.given.get(page) != digest for page, digest in given.items())
        is_lost = record.has_model and model is None
        is_new = new >= max(1, new_share * len(record.given)) or settings.alphabet != record.alphabet
        return chosen if is_new or is_lost else []

    def train(self, sources: Sequence[Source], settings: Settings, *, low_priority: bool = False) -> None:
        """Takes minutes. Each file is replaced whole and only at the end, so a kill loses nothing."""
        record, path = self.record(), self._path / MODEL
        if pages := list(_loaded(sources, settings)):
            what, current = "Training the book's recogniser", path if self.model(settings) else None
            try:
                trained = call_apart(what, _train, pages, settings, current, low_priority=low_priority)
            except HeadwordError as error:
                self._write(record.model_copy(update={"failure": str(error)}))
                raise
            if trained.model:
                write_file(path, trained.model)
            elif not trained.keeps_current:
                path.unlink(missing_ok=True)
            record = record.after(trained)
        given = {"given": _digests(sources), "alphabet": settings.alphabet, "failure": ""}
        self._write(record.model_copy(update=given))

    def _write(self, record: Record) -> None:
        write_file(self._path / RECORD, record.model_dump_json(indent=1))


def is_by_llm(page: Page) -> bool:
    origin = page.stage1
    return bool(
        origin and not origin.failure and names_engine(origin.model) and parse_spec(origin.model).is_llm
    )


def _worth_learning(sources: Sequence[Source], settings: Settings, *, has_model: bool) -> list[Source]:
    """Corrected pages, then an LLM's drafts; or else a few unread pages, to go with the alphabet."""
    readers = [parse_spec(model) for model in (settings.model, *settings.voters)]
    is_named = LOCAL in readers
    if (
        not settings.learn
        or os.environ.get(SWITCH, "").lower() == "off"
        or not (is_named or readers[0].is_llm)
    ):
        return []
    corrected = [source for source in sources if source.corrected and source.lines]
    drafted = [source for source in sources if not source.corrected and source.lines]
    if corrected and not has_model and _is_well_read(corrected):
        return []
    if corrected or len(drafted) >= LEAST_DRAFTS:
        from ml_backend.ocr.book.pages import can_be_judged

        chosen = [*corrected, *drafted][:MOST_PAGES]
        if can_be_judged(line for source in chosen for line in source.lines):
            return chosen
    if not is_named or not _has_rare_letters(settings.alphabet):
        return []
    places = {len(sources) * (part + 1) // (UNREAD_PAGES + 1) for part in range(UNREAD_PAGES)}
    return [Source(source.id, source.load) for place, source in enumerate(sources) if place in places]


def _is_well_read(corrected: Sequence[Source]) -> bool:
    from ml_backend.ocr.book.errors import count_errors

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
    """Beyond those of western Europe and Han, which the stock model reads well."""
    from ml_backend.ocr.book.symbols import is_ideograph

    letters = (letter for letter in alphabet if unicodedata.category(letter)[0] in "LM")
    return any(letter > "ÿ" and letter not in "œŒ" and not is_ideograph(letter) for letter in letters)


def _digests(sources: Sequence[Source]) -> dict[str, str]:
    """Unread pages are all alike: others would teach the same."""
    return {
        source.id if source.lines else "": hashlib.sha256(
            repr((source.lines, source.corrected is None)).encode()
        ).hexdigest()[:16]
        for source in sources
    }


def _loaded(sources: Sequence[Source], settings: Settings) -> "Iterator[TrainingPage]":
    """Without damaged scans, and born-digital pages, whose text is not read from the image."""
    from ml_backend.ocr.book.pages import TrainingPage

    for source in sources:
        with suppress(HeadwordError):
            scan = source.load()
            if not (scan.text_layer and settings.pdf_text):
                yield TrainingPage(scan, source.lines, source.corrected is not None)


def _train(pages: "Sequence[TrainingPage]", settings: Settings, current: Path | None) -> "Trained":
    """Runs in the child, which alone loads jax."""
    from ml_backend.ocr.book.model import load_model
    from ml_backend.ocr.book.training import train

    return train(pages, settings, load_model(current) if current else None)
