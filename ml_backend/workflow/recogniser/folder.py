"""Keeps a book's own recogniser in a folder, and trains it again when there is enough that is new.

A page folder and a workspace both use this. Each says which pages there are to learn from.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.processes import call_apart
from ml_backend.workflow.recogniser.record import Record
from ml_backend.workflow.recogniser.sources import Source, digests, worth_learning

if TYPE_CHECKING:  # Commands that read no page load neither numpy nor OpenCV.
    from ml_backend.ocr.book.model import BookModel, Trained
    from ml_backend.ocr.book.pages import TrainingPage

MODEL, RECORD = "recogniser.npz", "recogniser.json"
_NO_JAX = "It cannot learn on this machine: that takes the jax package, which has no build for Intel Macs."


class RecogniserFolder:
    """The folder with a book's recogniser and the record of its training."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: tuple[tuple[int, int], BookModel | None] = (0, 0), None

    def model(self, settings: Settings) -> "BookModel | None":
        """The best model so far. None stands for the stock one, also where the file is damaged."""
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

    def version(self, settings: Settings) -> str:
        """The version of the best model so far; empty for the stock model."""
        return model.version if (model := self.model(settings)) else ""

    def record(self) -> Record:
        try:
            return Record.model_validate_json(read_text(self._path / RECORD))
        except (HeadwordError, OSError, ValueError):  # Without it, the model is only trained once more.
            return Record()

    def due(self, sources: Sequence[Source], settings: Settings, new_share: float = 0) -> list[Source]:
        """The pages to train on now, or none. Give the latest corrections first."""
        record, model = self.record(), self.model(settings)
        chosen = worth_learning(sources, settings, has_model=model is not None)
        if not chosen or (model and len(model.text) and not chosen[0].lines):
            return []
        given = digests(chosen)
        new = sum(record.given.get(page) != digest for page, digest in given.items())
        is_lost = record.has_model and model is None
        is_new = new >= max(1, new_share * len(record.given)) or settings.alphabet != record.alphabet
        return chosen if is_new or is_lost else []

    def train(
        self,
        sources: Sequence[Source],
        settings: Settings,
        stopping: Event | None = None,
        replacement: int = 0,
    ) -> None:
        """Trains on the sources, which takes minutes. Files change only at the end, so a kill loses nothing.

        With `stopping`, it works at low priority until that is set. A failure goes into the record.
        `replacement` is the number of the last replacement across the book that the sources have had.
        """
        record, path = self.record(), self._path / MODEL
        if pages := list(_loaded(sources, settings)):
            what, current = "Training the book's recogniser", path if self.model(settings) else None
            try:
                if not find_spec("jax"):
                    raise HeadwordError(_NO_JAX)
                trained = call_apart(what, _train, pages, settings, current, stopping=stopping)
            except HeadwordError as error:
                if not (stopping and stopping.is_set()):
                    self._write(record.model_copy(update={"failure": str(error)}))
                return
            if trained.model:
                write_file(path, trained.model)
            elif not trained.keeps_current:
                path.unlink(missing_ok=True)
            record = record.after(trained, self.version(settings), replacement)
        given = {"given": digests(sources), "alphabet": settings.alphabet, "failure": ""}
        self._write(record.model_copy(update=given))

    def _write(self, record: Record) -> None:
        write_file(self._path / RECORD, record.model_dump_json(indent=1))


def _loaded(sources: Sequence[Source], settings: Settings) -> "Iterator[TrainingPage]":
    """The sources with their scans, except damaged ones and pages that have a PDF's own text."""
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
