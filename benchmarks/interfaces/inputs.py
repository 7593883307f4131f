"""The files that the jobs are given, and the stand-in's readings of the scans."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.books import invented_pages, misread, scanned_book
from converters import mdf
from converters.page_folder import write_page
from converters.text_files import write_file
from dictionary.page import Page
from tests.providers import number_in
from tests.standin import Seen, transcript_json

TAUGHT = 3
UNCORRECTED = 3
"""The book's last pages, which are left for an annotator."""


def prepare(folder: Path, count: int) -> Callable[[Seen], str]:
    pages = invented_pages(count)
    runs = [[misread(page, reader) for page in pages] for reader in range(3)]
    folders = {"corrected": pages[:-UNCORRECTED], "taught": pages[:TAUGHT]}
    for name, chosen in (folders | {f"run{reader}": run for reader, run in enumerate(runs)}).items():
        for page in chosen:
            write_page(folder / name, page)
    write_file(folder / "book.mdf", mdf.format_entries([one for page in pages for one in page.entries]))
    write_file(folder / "rare word.txt", _word_on(pages[:-UNCORRECTED], count / 20))
    scanned_book(folder / "book.pdf", count)
    replies = list(map(_reply, runs[0]))
    return lambda seen: replies[number_in(seen) - 1]


def _word_on(pages: list[Page], count: float) -> str:
    """A word that about this many pages have."""
    spread = Counter(word for page in pages for word in set(page.transcript.text.split()) if word.isalpha())
    return min(sorted(spread), key=lambda word: abs(spread[word] - count))


def _reply(page: Page) -> str:
    text = page.transcript
    return transcript_json(*text.columns, header=text.header, footer=text.footer)
