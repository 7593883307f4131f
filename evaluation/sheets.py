"""A page as the scorer sees it: its two texts. And which page of a run goes with which gold page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from converters import mdf
from dictionary.page import Origin, Page
from dictionary.page_ids import pair_ids


@dataclass(frozen=True)
class Sheet:
    id: str
    transcript: str | None = None
    mdf: str | None = None
    dictionary: str = ""
    image: str = ""
    failed: frozenset[str] = frozenset()
    """The stages that a model tried without an answer."""
    drafts: frozenset[str] = frozenset()
    """The stages that no person has reviewed."""

    @classmethod
    def of(cls, page: Page, dictionary: str = "") -> "Sheet":
        origins = {"stage1": page.stage1, "stage2": page.stage2}
        failed = frozenset(stage for stage, origin in origins.items() if origin and origin.failure)
        drafts = {stage for stage, origin in origins.items() if origin and not origin.corrected}
        if any(entry.draft for entry in page.entries or ()):
            drafts.add("stage2")
        lines = page.transcript.lines
        was_read = lines or page.no_text or _is_reading(page.stage1)
        return cls(
            page.id,
            "".join(f"{line}\n" for line in lines) if was_read and "stage1" not in failed else None,
            None if page.entries is None or "stage2" in failed else mdf.format_entries(page.entries),
            dictionary,
            page.image,
            failed,
            frozenset(drafts),
        )

    @property
    def key(self) -> str:
        """Its name in results."""
        return f"{self.dictionary}/{self.id}" if self.dictionary else self.id

    def text(self, stage: str) -> str | None:
        return self.transcript if stage == "stage1" else self.mdf

    def reviewed(self) -> "Sheet":
        """Only what may serve as gold."""
        transcript, entries = (
            None if stage in self.drafts else self.text(stage) for stage in ("stage1", "stage2")
        )
        return replace(self, transcript=transcript, mdf=entries)


def _is_reading(origin: Origin | None) -> bool:
    """A model that found nothing on a page has still read it."""
    return bool(origin and origin.model and not origin.corrected)


def pair_sheets(gold: Sequence[Sheet], run: Sequence[Sheet]) -> dict[str, Sheet]:
    """The run's page for each gold key. Pages pair within their dictionary."""
    theirs, paired = _by_dictionary(run), {}
    for name, ours in _by_dictionary(gold).items():
        for page, match in pair_ids(list(ours), list(theirs[name])).items():
            paired[ours[page].key] = theirs[name][match]
    return paired


def _by_dictionary(sheets: Sequence[Sheet]) -> dict[str, dict[str, Sheet]]:
    grouped: dict[str, dict[str, Sheet]] = defaultdict(dict)
    for sheet in sheets:
        grouped[sheet.dictionary][sheet.id] = sheet
    return grouped
