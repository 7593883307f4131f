"""Reading a typeset book with the default engine, and counting what differs."""

import re
import tempfile
import time
from dataclasses import astuple, dataclass, field
from itertools import accumulate
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.round_trip.books import Book
from converters.inputs import read_pages
from dictionary import markup
from dictionary.markup import Style
from dictionary.page import Page
from dictionary.settings import Settings
from headword.jobs.transcribe import transcribe


@dataclass
class Tally:
    characters: int = 0
    edits: int = 0
    wrong_faces: int = 0
    """Letters that are right, but not in their style."""
    words: int = 0
    wrong: int = 0
    wrong_and_flagged: int = 0
    false_flags: int = 0
    pages: int = 0
    cpu_seconds: float = 0.0
    examples: list[str] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return (
            f"{self.edits / self.characters:.3%} of {self.characters:,} characters wrong, "
            f"{self.wrong_faces} in the wrong face; "
            f"{self.wrong_and_flagged} of {self.wrong} wrong words flagged, "
            f"and {self.false_flags} of {self.words - self.wrong:,} right ones; "
            f"{self.cpu_seconds / self.pages:.2f} CPU s for each of {self.pages} pages"
        )


def read_back(book: Book, pdf: Path) -> Tally:
    with tempfile.TemporaryDirectory() as out:
        started = time.process_time()
        transcribe(pdf, out, Settings(right_to_left=book.right_to_left, keep_styles=("smallcaps",)))
        seconds = time.process_time() - started
        pages = read_pages(Path(out), drafts=True)
    return compared(book.expected, pages) + Tally(pages=len(pages), cpu_seconds=seconds)


def compared(expected: str, pages: list[Page]) -> Tally:
    """A line's end counts as a space, or as nothing where the book has none there."""
    lines = [line for page in pages for line in page.transcript.lines]
    read, true = "\n".join(map(markup.plain, lines)), markup.plain(expected)
    faces = [style for line in lines for style in (*markup.styles(line), Style.PLAIN)]
    true_faces = markup.styles(expected)
    edits = Levenshtein.editops(read.replace("\n", " "), true)
    errors = [edit for edit in edits if not (edit.tag == "delete" and read[edit.src_pos] == "\n")]
    tally = Tally(len(true), len(errors))
    tally.wrong_faces = sum(
        read[block.a + step].isalpha() and faces[block.a + step] != true_faces[block.b + step]
        for block in edits.as_matching_blocks()
        for step in range(block.size)
    )
    flagged, wrong = _flagged(pages), {edit.src_pos: edit.dest_pos for edit in errors}
    for word in re.finditer(r"\S+", read):
        is_flagged = not flagged.isdisjoint(range(*word.span()))
        places = [wrong[at] for at in range(word.start(), word.end() + 1) if at in wrong]
        tally.words += 1
        tally.wrong += bool(places)
        tally.wrong_and_flagged += bool(places) and is_flagged
        tally.false_flags += is_flagged and not places
        if places:
            before, after = true[: places[0]].split(" ")[-1], true[places[0] :].split(" ")[0]
            tally.examples.append(f"{word[0]}{'⚑' * is_flagged} for {before}{after}")
    return tally


def _flagged(pages: list[Page]) -> set[int]:
    """Offsets into all the pages' lines, joined."""
    flagged, start = set(), 0
    for page in pages:
        lengths = (len(markup.plain(line)) + 1 for line in page.transcript.lines)
        *starts, start = accumulate(lengths, initial=start)
        flagged |= {starts[flag.line] + at for flag in page.flags for at in range(flag.start, flag.end)}
    return flagged
