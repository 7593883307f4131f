"""A dictionary as an experiment needs it, and which of its pages may serve for what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from evaluation.sheets import Sheet
from ml_backend.workflow.experiment.cells import Cell, Stage
from studio.workspace import Workspace

FOLDS = 5
"""A page learns from the pages of the other folds. With up to this many pages, those are all the others."""


@dataclass(frozen=True)
class Dictionary:
    name: str
    settings: Settings
    settings_file: Path
    pages: Sequence[Page]
    """The gold, in order. A page has a transcript or entries only where a person reviewed them."""
    sheets: dict[str, Sheet]
    """The same pages as the scorer sees them."""
    scans: dict[str, Callable[[], Scan]]
    introduction: Sequence[Callable[[], Scan]] = ()
    rules: ParseRules | None = None
    """Those that a person corrected."""
    workspace: Workspace | None = None
    most: int | None = None
    """How many pages to score."""

    def scan(self, page_id: str) -> Scan | None:
        return replace(self.scans[page_id](), id=page_id) if page_id in self.scans else None

    def scored(self, stage: Stage, *, scanned: bool = False) -> list[Page]:
        """The pages that every cell of a grid runs on, spread over the book."""
        usable = [
            page
            for page in self.pages
            if page.transcript.body
            and (stage == "transcript" or page.entries)
            and (page.id in self.scans or not (scanned or stage == "transcript"))
        ]
        count = min(len(usable), self.most or len(usable))
        return [usable[index * len(usable) // count] for index in range(count)]

    def training_pages(self, cell: Cell, stage: Stage, page_id: str) -> list[Page]:
        """The pages to learn from before drafting this one, which is never among them."""
        pages = self.scored(stage) if cell.options.learn else []
        folds = {page.id: index % FOLDS for index, page in enumerate(pages)}
        return [page for page in pages if folds[page.id] != folds.get(page_id)]

    def sample_for(self, page_id: str) -> Page | None:
        """Pass 1's sample: another page, and if possible one that has no gold entries."""
        others = (page for page in self.pages if page.id != page_id and page.transcript.body)
        return min(others, key=lambda page: (page.id not in self.scans, bool(page.entries)), default=None)

    def obstacle(self, cell: Cell) -> str:
        """Why the cell cannot be what its name says. An option that the grid holds fixed is only a wish."""
        options, prompted = cell.options, cell.reader.is_llm if cell.transcribes else cell.spec.is_llm
        if options.transcript == "none" and not cell.spec.is_llm:
            return f"{cell.spec} cannot write MDF from a scan"
        if options.rules == "corrected" and self.rules is None:
            return "there are no corrected parse rules"
        reads = cell.transcribes or options.transcript == "none"
        no_prompt = "the model takes no prompt"
        obstacles = [
            ("alphabet", options.alphabet and not self.settings.alphabet, "there is no alphabet"),
            ("alphabet", options.alphabet and not (reads and prompted), "no prompt would hold the alphabet"),
            ("hint", options.hint and not (cell.transcribes and prompted), "no prompt would hold the hint"),
            (
                "introduction",
                options.introduction != "no" and not self.introduction,
                "there is no introduction",
            ),
            ("introduction", options.introduction != "no" and not cell.spec.is_llm, no_prompt),
            ("mdf_guidelines", options.mdf_guidelines and not cell.spec.is_llm, no_prompt),
            (
                "learn",
                options.learn and len(self.scored(cell.stage)) < 2,
                "no other page can be learned from",
            ),
        ]
        return next((why for name, applies, why in obstacles if applies and name in cell.varied), "")
