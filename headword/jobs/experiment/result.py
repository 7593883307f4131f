"""What `experiment` returns, and writing its recommendations into the dictionaries' settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from converters.text_files import read_text, write_file
from dictionary import yaml_text
from dictionary.settings import Settings
from evaluation.experiment.report import ExperimentReport
from ml_backend.workflow.experiment.costs import StudyEstimate
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.study import Study


@dataclass(kw_only=True)
class Experiment(ExperimentReport):
    study: Study
    folder: Path
    estimate: StudyEstimate = field(default_factory=StudyEstimate)
    applied: list[Path] = field(default_factory=list)
    """The settings files that were changed."""
    calls: int = 0
    cost: float = 0.0
    """US dollars spent by this run."""

    def apply(self, dictionaries: Sequence[Dictionary]) -> None:
        """Writes each recommendation into its dictionary's settings file."""
        files = {each.name: each.settings_file for each in dictionaries}
        for chosen in (each.chosen for each in self.recommendations):
            path = files[chosen.dictionary]
            write_file(
                path, _edited(read_text(path) if path.exists() else "", chosen.settings or {}, str(path))
            )
            self.applied.append(path)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "stage": self.study.stage,
            "estimate": asdict(self.estimate) | {"total": self.estimate.total},
            "applied": [str(path) for path in self.applied],
            "calls": self.calls,
            "cost": self.cost,
        }


def _edited(text: str, changes: Mapping[str, Any], source: str) -> str:
    """The text of a settings file with those of the changes that it does not have yet."""
    before = yaml_text.load(text, Settings, source)
    due = {name: value for name, value in changes.items() if getattr(before, name) != value}
    return yaml_text.edited(text, due, source)
