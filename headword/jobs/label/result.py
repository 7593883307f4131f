"""What a run of `label` did."""

from dataclasses import dataclass, field
from pathlib import Path

NO_TRANSCRIPT = "no transcript"


@dataclass
class Labelled:
    out: Path
    rules: Path
    """The file of the parse rules that were used."""
    drafted: list[str] = field(default_factory=list)
    entries: int = 0
    """On the drafted pages."""
    kept: list[str] = field(default_factory=list)
    """Somebody's own work, or another model's."""
    other_model: list[str] = field(default_factory=list)
    """Those of `kept` that another model than today's labelled."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each page that has no fields."""
    left: list[str] = field(default_factory=list)
    """Not reached, because the run was stopped."""
    stopped: str = ""
    learned_from: list[str] = field(default_factory=list)
    without_scan: list[str] = field(default_factory=list)
    """Sent to the model as text alone."""
    orphaned: list[str] = field(default_factory=list)
    """Pages whose first fields are in no entry, because the page before is missing."""
    proposed: Path | None = None
    """The rules with what the corrections suggest, if they suggest anything."""
    calls: int = 0
    cost: float = 0.0
    """US dollars spent by this run."""
    unpriced_calls: int = 0
