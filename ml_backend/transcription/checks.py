"""Whether a complete reply is a reading of the page."""

import re

from dictionary import markup
from dictionary.outcomes import FailureKind, NoteKind, Outcome
from dictionary.settings import Order, Settings
from dictionary.transcript import Transcript
from ml_backend.calls import looping
from ml_backend.transcription.replies import Parsed

_REFUSAL = re.compile(
    r"(?:(?:I['’]m|I am) (?:\w+ )?sorry|Sorry|I apologi[sz]e|Unfortunately|As an AI)\b[^\n]{0,80}"
    r"\b(?:can['’]?t|cannot|unable|not able|won['’]t)\b"
    r"|(?:I (?:can['’]?t|cannot|won['’]t)|I(?:['’]m| am) (?:unable|not able) to) "
    r"(?:\w+ )?(?:help|assist|transcribe|provide|process|read|comply|reproduce|fulfil|extract|see|view)"
)


def rejection(parsed: Parsed, printed_lines: int, *, wants_json: bool) -> Outcome | None:
    """Why a model's reply cannot be the page; None if it can."""
    lines = parsed.transcript.lines
    if not lines:
        return FailureKind.NO_TEXT()
    text = "\n".join(lines)
    is_short = len(lines) <= 2 or len(lines) < printed_lines / 2
    if is_short and _REFUSAL.match(markup.plain(lines[0])):
        return FailureKind.REFUSED(detail=lines[0][:200])
    if looping(text):
        return FailureKind.LOOPING()
    if wants_json and not parsed.is_json and len(lines) < printed_lines / 2:
        return FailureKind.NOT_A_TRANSCRIPT(text=lines[0][:80])
    return None


def line_count_notes(transcript: Transcript, printed_lines: int, settings: Settings) -> tuple[Outcome, ...]:
    """The ink is counted roughly, so only a clear difference is worth the annotator's time."""
    written = len(transcript.lines)
    slack = max(3, 0.04 * printed_lines)
    # In a book read by rows, cells that wrap side by side are written one after the other.
    most = printed_lines * (2 if settings.order is Order.ROWS else 1) + slack
    if printed_lines - slack <= written <= most:
        return ()
    kind = NoteKind.TOO_FEW_LINES if written < printed_lines else NoteKind.TOO_MANY_LINES
    return (kind(written=written, printed=printed_lines),)
