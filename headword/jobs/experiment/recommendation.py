"""Which cell a dictionary should use, and writing that into its settings."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from converters.text_files import read_text, write_file
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from evaluation.intervals import Comparison
from headword.jobs.experiment import noise
from headword.jobs.experiment.outcomes import Outcome, ranking
from ml_backend.calls import dollars
from ml_backend.engines.registry import parse_spec

SIGNIFICANT = 0.05
CLOSE = 0.1
"""A cheaper cell is preferred only if it makes at most this share more errors than the best."""
CHEAPER = 0.8


@dataclass(frozen=True)
class Rival:
    outcome: Outcome
    test: Comparison | None
    """Against the recommended cell."""

    @property
    def within_noise(self) -> bool:
        return self.test is None or self.test.p >= SIGNIFICANT


@dataclass(frozen=True)
class Recommendation:
    chosen: Outcome
    rivals: Sequence[Rival]
    """The dictionary's other cells, best first."""

    @property
    def changes(self) -> dict[str, Any]:
        """The settings that make the dictionary work this way. A study of one stage leaves the other be."""
        own, cell = self.chosen.dictionary.settings, self.chosen.cell
        prompted = cell.spec.is_llm or (cell.transcribes and cell.reader.is_llm)
        changes = {name: value for name, value in cell.changes().items() if prompted or "model" in name}
        if not own.alphabet:  # Nothing was tried, and one that is given or learned later should be sent.
            changes.pop("use_alphabet", None)
        if "learn" in cell.varied:
            changes["learn"] = cell.options.learn
        models = [parse_spec(changes[name]) for name in ("model", "fields_model") if name in changes]
        if cell.stage == "transcript" and (cell.spec.is_llm or parse_spec(own.model).is_llm):
            changes["fields_model"] = own.stage2_model
        if any(model.engine == "compatible" for model in models):
            changes |= {"base_url": own.base_url, "plain_text": own.plain_text}
        return changes

    def apply(self) -> None:
        path = self.chosen.dictionary.settings_file
        write_file(path, _edited(read_text(path) if path.exists() else "", self.changes, str(path)))

    def __str__(self) -> str:
        chosen = self.chosen
        price = f", {dollars(chosen.cost)} a page" if chosen.cost else ""
        words = [f"{chosen.dictionary.name}: use {chosen.cell} ({_figure(chosen)}{price})."]
        if close := [rival for rival in self.rivals if rival.within_noise]:
            words.append(f"It is within noise of {self._named(close)}.")
        apart = [rival for rival in self.rivals if not rival.within_noise]
        if better := [rival for rival in apart if rival.outcome.error < chosen.error]:
            only = "; no setting does that" if better[0].outcome.cell.is_for_research else ", but costs more"
            words.append(f"Better still was {self._named(better)}{only}.")
        if worse := [rival for rival in apart if rival not in better]:
            words.append(f"It is clearly better than {self._named(worse)}.")
        return " ".join(words)

    def _named(self, rivals: Sequence[Rival]) -> str:
        """The best of them, by what sets it apart from the chosen cell."""
        first, chosen = rivals[0].outcome, self.chosen.cell
        parts = zip(["", *chosen.varied], first.cell.row, chosen.row, strict=True)
        name = ", ".join(f"{option} {its}".strip() for option, its, ours in parts if its != ours)
        return f"“{name}” ({first.rate:.3f})" + f" and {len(rivals) - 1} more" * (len(rivals) > 1)


def best_of(outcomes: Sequence[Outcome]) -> Outcome | None:
    """The least error among those that a dictionary can be set to; of equals the cheapest, then the first."""
    usable = (outcome for outcome in outcomes if not outcome.cell.is_for_research)
    working = (outcome for outcome in usable if len(outcome.failures) < len(outcome.pages))
    return min(working, key=lambda outcome: (outcome.error, outcome.cost or 0), default=None)


def recommend(outcomes: Sequence[Outcome]) -> Recommendation | None:
    """The best of one dictionary's cells, unless a cheaper one is both close to it and within noise."""
    best = best_of(outcomes)
    if best is None:
        return None
    thrifty = [
        each
        for each in outcomes
        if not each.cell.is_for_research
        and each.cost is not None
        and each.cost < CHEAPER * (best.cost or 0)
        and each.error <= best.error * (1 + CLOSE)
        and Rival(each, noise.compare(best, each)).within_noise
    ]
    chosen = min(thrifty, key=lambda each: (each.cost or 0, each.error), default=best)
    others = sorted((each for each in outcomes if each is not chosen), key=lambda each: each.error)
    return Recommendation(chosen, [Rival(each, noise.compare(chosen, each)) for each in others])


def _figure(outcome: Outcome) -> str:
    return f"{ranking(outcome.cell.stage).heading} {outcome.rate:.3f}"


def _edited(text: str, changes: dict[str, Any], source: str) -> str:
    """People write comments in this file, so only the lines concerned change, if its layout allows."""
    before = yaml_text.load(text, Settings, source)
    wanted = before.changed(changes)
    edited = text.rstrip("\n") + "\n" * bool(text.strip())
    for name, value in changes.items():
        if getattr(before, name) != value:
            line = yaml_text.dump({name: value}).rstrip("\n")
            found = re.search(rf"^{name}:.*?(?=[ \t]+#|$)", edited, re.MULTILINE)
            edited = edited[: found.start()] + line + edited[found.end() :] if found else f"{edited}{line}\n"
    with suppress(HeadwordError):
        if yaml_text.load(edited, Settings, source) == wanted:
            return edited
    return yaml_text.dump(wanted.model_dump(mode="json", exclude_defaults=True))
