"""What corrected transcripts teach about a book and its readers, and the drafts that come of it."""

from ml_backend.learning.advice import Advice
from ml_backend.learning.confidence import confidence
from ml_backend.learning.lessons import Example, Lessons, learn
from ml_backend.learning.overrides import Overrides, OwnRule, Rule

__all__ = ["Advice", "Example", "Lessons", "Overrides", "OwnRule", "Rule", "confidence", "learn"]
