"""What happened to a page, as data: failures, notes and flags, each a kind with arguments.

Code branches on `Outcome.kind`, never on words. `Outcome.words` gives the sentence in a reader's language.
"""

from dictionary.outcomes.failures import Failed, FailureKind, failure_in, first_cause, is_waiting, may_clear
from dictionary.outcomes.flags import FlagKind
from dictionary.outcomes.notes import NoteKind
from dictionary.outcomes.outcome import Outcome, OutcomeKind

__all__ = [
    "Failed",
    "FailureKind",
    "FlagKind",
    "NoteKind",
    "Outcome",
    "OutcomeKind",
    "failure_in",
    "first_cause",
    "is_waiting",
    "may_clear",
]
