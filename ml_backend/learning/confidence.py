"""How far a draft can be trusted, for sorting the worst pages first."""

from dictionary.outcomes import NoteKind
from dictionary.outcomes.notes import FOR_ADMINS
from dictionary.page import Page

_FLAGGED = 4.0
_NOTE = 0.25


def confidence(page: Page) -> float:
    """From 0, for a page that could not be read, to 1, for one with no flag and no warning."""
    if page.stage1 and page.stage1.failure:
        return 0.0
    # A flag with no text of its own counts as a word.
    flagged = sum(max(flag.end - flag.start, 5) for flag in page.flags) / max(len(page.transcript.text), 5)
    warnings = sum(note.kind not in {NoteKind.LEFT_OUT, *FOR_ADMINS} for note in page.notes)
    return 1 / (1 + _FLAGGED * flagged + _NOTE * warnings)
