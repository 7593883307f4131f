"""A page as the scorer sees it: its two texts. And which page of a run goes with which gold page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from converters import mdf
from dictionary.page import Origin, Page
from dictionary.page_ids import number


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
    """The run's page for each gold key: the one of the same id, or else the only one of the same number."""
    by_key = {sheet.key: sheet for sheet in run}
    paired = {sheet.key: by_key[sheet.key] for sheet in gold if sheet.key in by_key}
    theirs = _sole_numbers(run)
    for place, sheet in _sole_numbers(gold).items():
        if place in theirs:
            paired.setdefault(sheet.key, theirs[place])
    return paired


def _sole_numbers(sheets: Sequence[Sheet]) -> dict[tuple[str, int | None], Sheet]:
    numbered = defaultdict(list)
    for sheet in sheets:
        numbered[sheet.dictionary, number(sheet.id)].append(sheet)
    return {place: found[0] for place, found in numbered.items() if len(found) == 1 and place[1] is not None}
