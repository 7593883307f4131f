"""The book's own recogniser as a second reader beside another model.

It is trained on the corrected pages, so its readings of those say nothing of how it reads others, and nothing
is learned from them. It brings its own estimate of its error instead. It always flags, and votes once that
estimate comes near the main reader's record.
"""

from collections.abc import Iterator, Sequence

from dictionary.outcomes import FlagKind
from dictionary.page import Page
from ml_backend.learning.alignment import differences, in_order_of
from ml_backend.learning.flags.spans import FlagSpan, moved, to_spans
from ml_backend.learning.flags.word_evidence import other_readings
from ml_backend.learning.readers import ReaderModel
from ml_backend.learning.styled_text import StyledText

MOST_RELATIVE_ERROR = 2.0
"""It votes if it expects at most this many times the errors that the main reader made on corrected pages."""


def expected_error(reading: Page) -> float | None:
    """The character error rate that the book's own recogniser expects; None for any other reader."""
    return reading.stage1.error if reading.stage1 else None


def split(readings: Sequence[Page]) -> tuple[list[Page], Page | None]:
    """The readings of the ordinary readers, and the recogniser's if it is not the main reader."""
    own = next((page for page in readings[1:] if expected_error(page) is not None), None)
    return [page for page in readings if page is not own], own


def has_a_vote(reading: Page, main: ReaderModel | None) -> bool:
    """Whether the recogniser has earned a vote. `main` is None until the main reader has a record."""
    error = expected_error(reading)
    return main is not None and error is not None and error <= MOST_RELATIVE_ERROR * main.error


def unsure_places(reading: Page, draft: StyledText) -> set[int]:
    """The characters of the draft that lie in words which the recogniser found hard to read."""
    unsure = [flag for flag in reading.flags if flag.reason.kind is FlagKind.UNSURE]
    text = StyledText.of(reading.transcript)
    return {
        place for start, end, _ in moved(to_spans(text, unsure), text, draft) for place in range(start, end)
    }


def disagreements(draft: StyledText, other: StyledText, skipped: set[int]) -> Iterator[FlagSpan]:
    """Flags that offer another reader's text wherever it differs from the draft, but at `skipped` places."""
    for start, end, text in other_readings(draft, differences(draft.flat, in_order_of(other, draft).flat)):
        if skipped.isdisjoint(range(start, end)):
            yield FlagSpan(start, end, FlagKind.ALSO_READ(reading=text))
