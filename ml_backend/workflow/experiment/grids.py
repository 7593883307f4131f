"""Taking one dictionary through the grids of a chain of studies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from dictionary.outcomes import Outcome
from dictionary.page import Page
from dictionary.progress import Progress
from evaluation.experiment.recommendation import best_of
from evaluation.method import Method
from ml_backend.calls import Caller, Denied, Halt, run_all
from ml_backend.workflow.experiment.cells import Cell
from ml_backend.workflow.experiment.costs import Call, NotStored, calls_of
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.finished import FinishedCell
from ml_backend.workflow.experiment.study import Study
from ml_backend.workflow.experiment.trials import Trials, why_due

Trial = tuple[Cell, Page]


@dataclass(frozen=True)
class Grid:
    """The cells of a study that can run on a dictionary, the pages for them, and why others cannot."""

    cells: list[Cell]
    pages: list[Page]
    skipped: list[str]

    @classmethod
    def of(cls, study: Study, dictionary: Dictionary, best: Cell | None) -> "Grid":
        obstacles = {cell: dictionary.obstacle(cell) for cell in study.cells(best)}
        cells = [cell for cell, why in obstacles.items() if not why]
        pages = dictionary.scored(
            study.stage, scanned=any(cell.options.transcript != "gold" for cell in cells)
        )
        if not pages:
            return cls([], [], [f"{study.title}, as no page has both gold and a scan"])
        return cls(
            cells, pages, [f"{', '.join(cell.row)}, as {why}" for cell, why in obstacles.items() if why]
        )

    @property
    def trials(self) -> list[Trial]:
        """Page by page, so that few scans are held at once."""
        return [(cell, page) for page in self.pages for cell in self.cells]


@dataclass
class StudyRun:
    """One dictionary's way through the studies. Each builds on the best cell of the one before."""

    dictionary: Dictionary
    studies: Sequence[Study]
    method: Method
    skipped: list[str] = field(default_factory=list)
    unfinished: str = ""
    """Why a trial is still due, or why the run was stopped."""
    _done: dict[tuple[Cell, str], Page] = field(default_factory=dict)

    def calls_needed(self, stored: Caller | None, cost: Callable[[Call], float]) -> set[Call]:
        """Does what `stored` replies allow, and returns the calls that the rest could need.

        Until a study is finished, the next is taken to build on its dearest cell.
        """
        trials = Trials(self.dictionary, stored) if stored else None
        needed: set[Call] = set()
        best = None
        for study in self.studies:
            grid = Grid.of(study, self.dictionary, best)
            by_cell: dict[Cell, set[Call]] = {cell: set() for cell in grid.cells}
            for cell, page in grid.trials:
                calls = calls_of(cell, self.dictionary, page.id)
                if not (
                    trials and any(call.spec.paid for call in calls) and self._replay(trials, cell, page)
                ):
                    needed |= calls
                by_cell[cell] |= calls
            finished = self._finished(grid)
            winner = best_of(finished) if len(finished) == len(grid.cells) else None
            best = (
                winner.source
                if winner
                else max(by_cell, key=lambda c: sum(map(cost, by_cell[c])), default=None)
            )
        return needed

    def run(self, caller: Caller, progress: Progress) -> list[FinishedCell]:
        """The last study's finished cells."""
        trials, best = Trials(self.dictionary, caller), None
        for study in self.studies:
            grid = Grid.of(study, self.dictionary, best)
            self._run_due(grid, trials, caller, partial(progress, study.title))
            finished = self._finished(grid)
            if study is self.studies[-1]:
                self.skipped = grid.skipped
                return finished
            winner = best_of(finished)
            if self.unfinished or winner is None:
                self.skipped = [] if self.unfinished else [f"anything, as no cell of “{study.title}” worked"]
                break
            best = winner.source
        return []

    def _replay(self, trials: Trials, cell: Cell, page: Page) -> bool:
        """Whether stored replies are enough to finish a trial."""
        try:
            return not self._keep(cell, trials.run(cell, page))
        except NotStored:
            return False

    def _run_due(
        self, grid: Grid, trials: Trials, caller: Caller, report: Callable[[int, int], None]
    ) -> None:
        due = [(cell, page) for cell, page in grid.trials if (cell, page.id) not in self._done]
        concurrency = max((caller.concurrency(cell.spec) for cell in grid.cells), default=1)
        results = run_all(due, lambda trial: (trial[0], trials.run(*trial)), concurrency)
        try:
            for done, (cell, page) in enumerate(results, 1):
                if reason := self._keep(cell, page):
                    self.unfinished = self.unfinished or f"{page.id} with {cell}: {reason}"
                report(done, len(due))
        except Denied:
            raise
        except Halt as halt:
            self.unfinished = str(halt)

    def _keep(self, cell: Cell, page: Page) -> Outcome | None:
        """Keep a trial's page for scoring, or else return why it is still due."""
        if not (reason := why_due(page)):
            self._done[cell, page.id] = page
        return reason

    def _finished(self, grid: Grid) -> list[FinishedCell]:
        return [
            FinishedCell.of(
                self.dictionary, cell, [self._done[cell, page.id] for page in grid.pages], self.method
            )
            for cell in grid.cells
            if all((cell, page.id) in self._done for page in grid.pages)
        ]
