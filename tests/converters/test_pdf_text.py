"""A PDF's own text, as `headword transcribe` drafts it."""

import unicodedata
from pathlib import Path

import pytest

from converters.inputs import read_pages
from dictionary import markup
from dictionary.outcomes import FlagKind

CASES = Path(__file__).with_name("pdf_cases")
FROM_THE_IMAGE = {
    "tipa-letters": ["[baŋɪ]", "[ʃəbɔ]"],
    "type3-ligatures-dropped": ["fila", "flat", "fish", "shuffle", "off", "fibres"],
}


@pytest.fixture
def transcribed(headword, tmp_path):
    def run(pdf, *options):
        outcome = headword("transcribe", pdf, "--out", tmp_path / "out", *options)
        assert outcome.code == 0, outcome.err
        return read_pages(tmp_path / "out", drafts=True)

    return run


def flagged(page):
    return [markup.plain(page.transcript.lines[flag.line])[flag.start : flag.end] for flag in page.flags]


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.pdf")))
def test_what_is_printed_is_read(transcribed, name):
    [page] = transcribed(CASES / f"{name}.pdf", *["--right-to-left"] * (name == "rtl-punctuation"))
    expected = unicodedata.normalize("NFC", (CASES / f"{name}.txt").read_text(encoding="utf-8"))
    assert list(page.transcript.lines) == expected.splitlines()
    assert flagged(page) == FROM_THE_IMAGE.get(name, [])
    assert all(flag.reason.kind is FlagKind.READ_FROM_IMAGE for flag in page.flags)
