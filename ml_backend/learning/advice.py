"""What an LLM is told about the book before it reads a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from dictionary.transcript import Transcript


@dataclass(frozen=True)
class Advice:
    example: Transcript | None = None
    """The first lines of a corrected page."""
    confusions: Sequence[tuple[str, str]] = ()
    """Frequent mistakes, as (read, printed)."""
    alphabet: str = ""
    """The letters of the corrected pages; empty until drafts show letters that the book lacks."""
