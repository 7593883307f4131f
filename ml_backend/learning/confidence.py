"""How far a draft can be trusted, for sorting the worst pages first."""

from dictionary.outcomes import NoteKind
from dictionary.outcomes.notes import FOR_ADMINS
from dictionary.page import Page

_FLAGGED = 4.0
"""The penalty for a page that is flagged all over."""
_EXPECTED_ERROR = 10.0
"""In its place, the penalty for each unit of the character error that the book's own recogniser expects."""
_NOTE = 0.25
"""The penalty for each note that warns of something."""


def confidence(page: Page) -> float:
    """A score from 0, for a page that could not be read, to 1, for one with no flag and no warning."""
    if page.stage1 and page.stage1.failure:
        return 0.0
    # A flag with no text of its own counts as a word.
    flagged = sum(max(flag.end - flag.start, 5) for flag in page.flags) / max(len(page.transcript.text), 5)
    warnings = sum(note.kind not in {NoteKind.LEFT_OUT, *FOR_ADMINS} for note in page.notes)
    expected = page.stage1.error if page.stage1 else None
    doubt = _FLAGGED * flagged if expected is None else _EXPECTED_ERROR * expected
    return 1 / (1 + doubt + _NOTE * warnings)
