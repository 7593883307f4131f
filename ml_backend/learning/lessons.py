"""What learning is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dictionary.page import Page
from dictionary.transcript import Transcript
from ml_backend.learning.advice import Advice
from ml_backend.learning.overrides import Rule


@dataclass(frozen=True)
class Example:
    """A corrected page."""

    readings: Sequence[Page]
    """The raw readings, one per reader, before any refining. With none, the page still teaches spelling."""
    corrected: Transcript


@dataclass(frozen=True)
class Lessons:
    """What the corrected pages taught: advice for an LLM, rules for the admin to read, and how to draft."""

    advice: Advice
    rules: Sequence[Rule]
    _drafter: Callable[[Sequence[Page]], Page]

    def refine(self, readings: Sequence[Page]) -> Page:
        """The draft of one page, with its flags. If every reading failed, the first. Thread-safe."""
        return self._drafter(readings)
