"""Where a probe's text comes from."""

from collections.abc import Iterable
from pathlib import Path

from converters.text_files import read_text
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.transcript import clean_lines
from evaluation.probe.samples import SampleSet, Source
from evaluation.probe.text.codes import name_of


def fill(chosen: SampleSet, scripts: list[str], text: Path | None, lines: list[str], alphabet: str) -> None:
    """Adds samples from the first that is given: a text, a dictionary's lines, an alphabet, the scripts."""
    if text:
        chosen.add_lines(_lines_of(text), Source.SENTENCES, scripts)
    elif lines:
        chosen.add_lines(lines, Source.DICTIONARY, scripts)
    elif alphabet:
        chosen.add_alphabet(alphabet, scripts)
    elif scripts:
        for script in scripts:
            chosen.add_letters(script)
    else:
        raise HeadwordError(
            "There is nothing to draw. Give --script CODE, --text FILE, --alphabet FILE, or a --dictionary "
            "that has corrected pages or an alphabet."
        )
    if not chosen.samples:
        reasons = [f"{name_of(script)}: {reason}" for script, reason in chosen.missing.items()]
        nothing = f"{text or 'The alphabet or text'} has no letters to draw."
        raise HeadwordError(" ".join([*reasons[:3], *chosen.notes]) if reasons else nothing)


def corrected_lines(workspace: Path, name: str) -> list[str]:
    from ml_backend.workflow.contents import stored_pages
    from ml_backend.workflow.sync import current_book

    return _bodies(stored_pages(current_book(workspace, name, offline=True)))


def _lines_of(path: Path) -> Iterable[str]:
    if not path.is_dir():
        return clean_lines(read_text(path))
    from converters.inputs import read_pages

    return _bodies(read_pages(path))


def _bodies(pages: Iterable[Page]) -> list[str]:
    return [line for page in pages for line in page.transcript.body]
