"""A page folder as the store of Stage 1: its drafts, and the raw readings behind them."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from converters.page_folder import PageFiles, file_stem, write_page
from converters.page_folder.record import STATE
from converters.page_folder.target import TargetFolder
from converters.page_folder.writing import page_contents
from converters.scans import SourcePage, unique_fingerprints
from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind
from dictionary.page import Page
from dictionary.scan import Scan
from ml_backend.workflow.planner import Draft, DraftingState, attempts_of, main_failure

READINGS = Path(STATE, "transcribed")
UPRIGHT = Path(STATE, "upright")


class _Stored(BaseModel, extra="allow"):
    """A page's readings. They are saved before its files, so a crash loses nothing.

    The extra keys are the record of version 0.2.0, which `OldRecords` still reads.
    """

    fingerprint: str = ""
    """Of the scan that was read."""
    readings: list[Page] = []
    is_written: bool = False
    """Whether the page's files were made from these readings."""


class TranscriptFolder(TargetFolder):
    """The page folder that `transcribe` and `refine` write to.

    They may replace each other's drafts, so the record names both as `transcribe`.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, "transcribe")

    def readings(self, page_id: str) -> list[Page]:
        return self._stored(page_id).readings

    def is_touched(self, page_id: str) -> bool:
        """Whether any of the page's files was edited, or put there by a person or another command."""
        return not all(map(self._record.is_ours, self._files(page_id).texts))

    def state(self, page: SourcePage, *, has_lessons: bool, recogniser: str | None = None) -> DraftingState:
        """The planner's view of a page.

        With `has_lessons` every draft is stale, since a folder does not note what taught its drafts.
        """
        stored, files = self._stored(page.id), self._files(page.id)
        outdated = bool(stored.readings) and stored.fingerprint != page.fingerprint()
        attempts = attempts_of(stored.readings, recogniser)
        attempts = tuple(one._replace(outdated=True) for one in attempts) if outdated else attempts
        if not files.json and (outdated or all(attempt.failure for attempt in attempts)):
            attempts = ()  # Deleting its files frees a page from its failure, or from its old scan.
        draft = Draft.STALE if has_lessons else Draft.CURRENT
        is_whole = stored.is_written and files.txt and files.json
        return DraftingState(attempts, draft if is_whole else Draft.NONE, self.is_touched(page.id))

    def check_scan(self, page: SourcePage) -> None:
        """Refuses another image for a known page, unless its files were deleted or its scan was damaged."""
        stored = self._stored(page.id)
        failure = main_failure(attempts_of(stored.readings))
        if not stored.fingerprint or (failure and failure.kind is FailureKind.DAMAGED_SCAN):
            return
        if self._files(page.id) != PageFiles() and stored.fingerprint != page.fingerprint():
            raise HeadwordError(
                f"{self.path} already has a page {page.id}, made from a different image than the one in "
                f"{page.file.path}. For another volume, give --prefix or another --out. To replace the scan, "
                "delete that page's files first."
            )

    def check_numbering(
        self,
        every: Sequence[SourcePage],
        chosen: Sequence[SourcePage],
        prefix: str | None,
        *,
        is_numbered: bool,
    ) -> None:
        """Refuses a scan that is here under another id, and pages that would fall out of order.

        `every` is the whole source. `is_numbered` says that `--first-number` was given.
        """
        lead = f"{(prefix or 'page').removesuffix('-')}-"
        ids = {page.place: page.id for page in chosen}
        for position, page_id in self._positions(every, set(ids.values())).items():
            page = every[position]
            if (new := ids.get(page.place)) is not None:
                raise HeadwordError(
                    f"The scan that would be {new} is in {self.path} already, as {page_id}. "
                    "Give --first-number and --prefix as before, or another --out."
                )
            if not is_numbered and page_id.startswith(lead) and page.id != page_id:
                raise HeadwordError(
                    f"{self.path} has page {position + 1} of this source as {page_id}, so {chosen[0].id} "
                    "would fall out of order. Give the first chosen page's number with --first-number."
                )

    def _positions(self, every: Sequence[SourcePage], without: set[str]) -> dict[int, str]:
        """The folder's pages by their scan's place in the source, but for blank ones, which may be alike."""
        others = ((page_id, self._stored(page_id)) for page_id in self._found.keys() - without)
        ids = {
            stored.fingerprint: page_id
            for page_id, stored in others
            if stored.fingerprint and any(reading.transcript.body for reading in stored.readings)
        }
        found = unique_fingerprints(every) if ids else {}
        return {at: ids[one] for at, one in found.items() if one in ids}

    def picture(self, page: SourcePage) -> str:
        """The image file that shows a page as it was read. Empty for a page of a PDF or of a larger TIFF."""
        own = [page.file.path] if _is_picture(page) else []
        return next((str(path.absolute()) for path in (*filter(Path.exists, self._copies(page)), *own)), "")

    def keep_if_turned(self, page: SourcePage, scan: Scan) -> None:
        """Keeps an upright copy of a scan that was turned, since its lines' boxes fit only that."""
        for path in self._copies(page):
            if scan.is_turned and path.suffix == scan.suffix:
                write_file(path, scan.data)
            else:
                path.unlink(missing_ok=True)

    def _copies(self, page: SourcePage) -> list[Path]:
        suffixes = (".png", ".jpg") if _is_picture(page) else ()
        return [self.path / UPRIGHT / (file_stem(page.id) + suffix) for suffix in suffixes]

    def set_readings(self, page_id: str, readings: list[Page], fingerprint: str = "") -> None:
        self._update(page_id, fingerprint=fingerprint, readings=readings, is_written=False)

    def write(self, page: Page) -> bool:
        """Writes a page's files. False if a person has touched them, or they would not change."""
        if self.is_touched(page.id):
            return False
        contents = page_contents(self.path, page).items()
        is_there = all(text == (read_text(path) if path.exists() else None) for path, text in contents)
        if is_there and self._stored(page.id).is_written:
            return False
        self._update(page.id, is_written=False)
        write_page(self.path, page, self._record.write)
        self._update(page.id, is_written=True)
        return True

    def _stored(self, page_id: str) -> _Stored:
        path = self._stored_path(page_id)
        try:
            return _Stored.model_validate_json(read_text(path)) if path.exists() else _Stored()
        except ValidationError:  # As a power cut can leave it.
            return _Stored()

    def _update(self, page_id: str, **changes: object) -> None:
        stored = self._stored(page_id)
        if (changed := stored.model_copy(update=changes)) != stored:
            write_file(self._stored_path(page_id), json.dumps(changed.model_dump(mode="json")))

    def _stored_path(self, page_id: str) -> Path:
        return self.path / READINGS / f"{file_stem(page_id)}.json"


def _is_picture(page: SourcePage) -> bool:
    return page.file.count == 1 and page.file.path.suffix.lower() != ".pdf"
