"""Which cell a dictionary should use, and how far its gold pages show that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from dictionary.wording import counted, dollars
from evaluation.experiment.cells import CellScore
from evaluation.intervals import FEWEST_ITEMS, SIGNIFICANT, Comparison
from evaluation.runs import compare, ranking

MOST_EXTRA_ERRORS = 0.1
"""A cheaper cell is preferred only if it makes at most this share more errors than the best."""
MOST_RELATIVE_COST = 0.8
"""And only if it costs less than this share of what the best does."""

Scored = TypeVar("Scored", bound=CellScore)


@dataclass(frozen=True)
class Rival:
    """Another cell, with its paired test against the recommended one.

    Whole pages are what is paired. The errors of one page come together (a faint scan, a lost column), so a
    test over its lines would take one unlucky page for proof.
    """

    score: CellScore
    test: Comparison | None

    @classmethod
    def of(cls, score: CellScore, against: CellScore) -> "Rival":
        return cls(score, compare(against.run, score.run, score.stage, ranking(score.stage)))

    @property
    def within_noise(self) -> bool:
        return self.test is None or self.test.p >= SIGNIFICANT


@dataclass(frozen=True)
class Recommendation:
    chosen: CellScore
    rivals: Sequence[Rival]
    """The dictionary's other cells, best first."""

    def __str__(self) -> str:
        chosen = self.chosen
        price = f", {dollars(chosen.cost)} a page" if chosen.cost else ""
        figure = f"{ranking(chosen.stage).heading} {chosen.rate:.3f}"
        words = [f"{chosen.dictionary}: use {chosen.cell} ({figure}{price})."]
        if close := [rival for rival in self.rivals if rival.within_noise]:
            words.append(f"It is within noise of {self._named(close)}.")
            if (pages := len(chosen.run.pages)) < FEWEST_ITEMS:
                words.append(
                    f"On {counted(pages, 'page')} any difference could be chance: "
                    f"it takes {FEWEST_ITEMS} or more to be sure."
                )
        apart = [rival for rival in self.rivals if not rival.within_noise]
        if better := [rival for rival in apart if rival.score.error < chosen.error]:
            only = "; no setting does that" if better[0].score.settings is None else ", but costs more"
            words.append(f"Better still was {self._named(better)}{only}.")
        if worse := [rival for rival in apart if rival.score.error >= chosen.error]:
            words.append(f"It is clearly better than {self._named(worse)}.")
        return " ".join(words)

    def _named(self, rivals: Sequence[Rival]) -> str:
        """Names the first rival by what sets it apart from the chosen cell, and counts the rest."""
        first, chosen = rivals[0].score, self.chosen.cell
        parts = zip(["", *chosen.varied], first.cell.row, chosen.row, strict=True)
        name = ", ".join(f"{option} {its}".strip() for option, its, ours in parts if its != ours)
        return f"“{name}” ({first.rate:.3f})" + f" and {len(rivals) - 1} more" * (len(rivals) > 1)


def best_of(scores: Sequence[Scored]) -> Scored | None:
    """The cell of least error that a dictionary can be set to. Of equals the cheapest, then the first."""
    usable = (one for one in scores if one.settings is not None and len(one.failures) < len(one.run.pages))
    return min(usable, key=lambda one: (one.error, one.cost or 0), default=None)


def recommend(scores: Sequence[CellScore]) -> Recommendation | None:
    """The best of one dictionary's cells, unless a cheaper one is both close to it and within noise."""
    best = best_of(scores)
    if best is None:
        return None
    cheaper = [
        each
        for each in scores
        if each.settings is not None
        and each.cost is not None
        and each.cost < MOST_RELATIVE_COST * (best.cost or 0)
        and each.error <= best.error * (1 + MOST_EXTRA_ERRORS)
        and Rival.of(each, against=best).within_noise
    ]
    chosen = min(cheaper, key=lambda each: (each.cost or 0, each.error), default=best)
    others = sorted((each for each in scores if each is not chosen), key=lambda each: each.error)
    return Recommendation(chosen, [Rival.of(each, against=chosen) for each in others])
