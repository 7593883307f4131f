"""A few of the round trip's books, as each program typeset them."""

from pathlib import Path

import pytest

from benchmarks.round_trip import scripts
from benchmarks.round_trip.books import book
from benchmarks.round_trip.scoring import read_back

FOLDER = Path(__file__).with_name("round_trip")


@pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*/*.pdf")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_typeset_book_is_read_back_exactly(path):
    name, seed = path.stem.split("-")
    script = next(script for script in scripts.UNICODE if script.name == name)
    tally = read_back(book(script, int(seed), held_out=int(seed) >= 100), path)
    assert (tally.edits, tally.wrong_faces) == (0, 0), tally.examples
