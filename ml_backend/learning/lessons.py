"""Learning from corrected pages, and making a draft from a page's readings."""

from collections.abc import Sequence
from dataclasses import dataclass

from dictionary.page import Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning.advice import Advice
from ml_backend.learning.overrides import Overrides, Rule


@dataclass(frozen=True)
class Example:
    readings: Sequence[Page]
    """The raw readings, one per reader, before any refining."""
    corrected: Transcript


@dataclass(frozen=True)
class Lessons:
    advice: Advice
    rules: Sequence[Rule]

    def refine(self, readings: Sequence[Page]) -> Page:
        """The draft of one page."""
        return next((page for page in readings if not (page.stage1 and page.stage1.failure)), readings[0])


def learn(examples: Sequence[Example], settings: Settings, overrides: Overrides | None = None) -> Lessons:
    return Lessons(Advice(example=examples[-1].corrected if examples and settings.learn else None), ())
