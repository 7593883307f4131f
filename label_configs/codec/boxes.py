"""Text boxes, which all three screens use, and the notes that go in the read-only one."""

from collections.abc import Iterable, Sequence

from dictionary import markup
from dictionary.outcomes import NoteKind, Outcome
from dictionary.outcomes.notes import FOR_ADMINS
from dictionary.page import Flag, Page
from dictionary.transcript import Transcript
from label_configs.kinds import Json

_QUOTED_CHARACTERS = 40


def box(name: str, target: str, texts: Iterable[str]) -> Json:
    """The result that fills a TextArea with one box per text."""
    return {
        "id": name,
        "from_name": name,
        "to_name": target,
        "type": "textarea",
        "value": {"text": list(texts)},
    }


def texts_of(result: Sequence[Json], name: str) -> list[str]:
    found = (item["value"].get("text", []) for item in result if item.get("from_name") == name)
    return [text for texts in found for text in ([texts] if isinstance(texts, str) else texts)]


def comments_of(result: Sequence[Json]) -> tuple[str, ...]:
    return tuple(text.strip() for text in texts_of(result, "comment") if text.strip())


def notes_box(target: str, notes: Sequence[str]) -> list[Json]:
    return [box("notes", target, ["\n".join(notes)]) | {"readonly": True}] if notes else []


def annotators_notes(page: Page, failure: Outcome | None) -> list[Outcome]:
    notes = [NoteKind.NO_DRAFT(failure=failure)] if failure else []
    return notes + [note for note in page.notes if note.kind not in FOR_ADMINS]


def notes_on(page: Page, failure: Outcome | None = None) -> list[str]:
    """A page's notes and flags as sentences, for the plain screens, which cannot mark words."""
    notes = annotators_notes(page, failure)
    return [*map(str, notes), *(_describe(flag, page.transcript) for flag in page.flags)]


def _describe(flag: Flag, transcript: Transcript) -> str:
    line = flag.line - len(transcript.header)
    place = "Header" if line < 0 else "Footer"
    for number, column in enumerate(transcript.columns, 1):
        if 0 <= line < len(column):
            place = f"Column {number}, line {line + 1}" if len(transcript.columns) > 1 else f"Line {line + 1}"
        line -= len(column)
    return f"{place}: {_quote(flag, transcript)} {flag.reason}"


def _quote(flag: Flag, transcript: Transcript) -> str:
    text = markup.plain(transcript.lines[flag.line])[flag.start : flag.end]
    shortened = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
    # Isolated, so that right-to-left text does not reorder the sentence around it.
    return f"“\u2068{shortened}\u2069”"
