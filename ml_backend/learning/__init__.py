"""What corrected transcripts teach about a book and its readers, and the drafts that come of it.

A reader is a model or an OCR engine, and a reading is its raw text of one page. `training.py` learns, and
`drafting.py` uses what was learned. Nothing here touches a file, the store or the network.
"""

from collections.abc import Sequence

from dictionary.settings import Settings
from ml_backend.learning.advice import Advice
from ml_backend.learning.confidence import confidence
from ml_backend.learning.lessons import Example, Lessons
from ml_backend.learning.overrides import LaterRules, Overrides, OwnRule, Rule

__all__ = ["Advice", "Example", "Lessons", "Overrides", "OwnRule", "Rule", "confidence", "learn"]


def learn(
    examples: Sequence[Example],
    settings: Settings,
    overrides: Overrides | None = None,
    later: LaterRules | None = None,
) -> Lessons:
    """Learns from corrected pages. Give them oldest first: where there are very many, the latest count."""
    from ml_backend.learning.training import (
        train,  # It loads numpy and scipy, which most commands never need.
    )

    return train(examples if settings.learn else (), settings, overrides or Overrides(), later or {})
