"""What a run of `label` did."""

from dataclasses import dataclass, field
from pathlib import Path

from headword.jobs.stages import StageResult


@dataclass(kw_only=True)
class Labelled(StageResult):
    rules: Path
    """The file of the parse rules that were used."""
    entries: int = 0
    """On the drafted pages."""
    without_scan: list[str] = field(default_factory=list)
    """Sent to the model as text alone."""
    orphaned: list[str] = field(default_factory=list)
    """Pages whose first fields are in no entry, because the page before is missing."""
    proposed: Path | None = None
    """The rules with what the corrections suggest, if they suggest anything."""
