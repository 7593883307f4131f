"""Learning from corrected pages, and making a draft from a page's readings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dictionary.page import Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning.advice import Advice
from ml_backend.learning.overrides import Overrides, Rule


@dataclass(frozen=True)
class Example:
    readings: Sequence[Page]
    """The raw readings, one per reader, before any refining. With none, the page still teaches spelling."""
    corrected: Transcript


@dataclass(frozen=True)
class Lessons:
    advice: Advice
    rules: Sequence[Rule]
    _drafter: Callable[[Sequence[Page]], Page]

    def refine(self, readings: Sequence[Page]) -> Page:
        """The draft of one page, with its flags. If every reading failed, the first. Thread-safe."""
        return self._drafter(readings)


def learn(examples: Sequence[Example], settings: Settings, overrides: Overrides | None = None) -> Lessons:
    """Give the examples oldest first: where there are too many to learn from quickly, the latest count."""
    from ml_backend.learning.training import train

    return train(examples if settings.learn else (), settings, overrides or Overrides())
