"""Learns from a book's first pages with `transcribe`, and scores the bodies of its last three.

python -m benchmarks.recogniser [--data DIR] [--fonts DIR] [--keep DIR] [ROW...]

The typeset books need Debian's culmus, fonts-sil-lateef, fonts-gfs-didot, fonts-lohit-taml,
fonts-tlwg-norasi-ttf, fonts-sil-abyssinica, fonts-sil-padauk and fonts-khmeros, unpacked under --fonts and
not installed. The books in `TESSERACT` need its models.
"""

import random
import re
import resource
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pymupdf
from rapidfuzz.distance import Levenshtein
from threadpoolctl import threadpool_limits

from benchmarks.harness import cpu_seconds, parser_with_data
from benchmarks.recogniser.typeset import BOOKS, typeset
from converters.inputs import read_pages
from converters.page_folder import write_page
from converters.page_folder.record import STATE
from converters.scans import open_source
from converters.text_files import read_text, write_file
from dictionary import markup
from dictionary.page import Origin, Page
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from evaluation.method import Method
from evaluation.transcripts.score import TranscriptScore, score_transcript
from headword.jobs.transcribe import transcribe
from ml_backend.engines.base import Request
from ml_backend.engines.local import LocalEngine
from ml_backend.engines.tesseract import TesseractEngine
from ml_backend.workflow.recogniser.folder import RecogniserFolder

JAPHUG = "a ɤ e i o u ɯ y p ph b mb t th d nd ts dz tɕ dʑ tʂ dʐ c ɟ k g q ɢ m n ɲ ŋ ɴ s z ɕ ʑ ʂ ʐ x ɣ χ ʁ h w β l ɬ r j f v á ɤ́ é í ó ú ɯ́"  # noqa: E501
ALTERED = 0.03
TESSERACT = {
    "lanman": "eng",
    "japhug": "fra",
    "apte": "eng+san",
    "bopp": "lat+san",
    "lacombe": "fra",
    "arabic": "ara+eng",
    "hebrew": "heb+eng",
}
"""The languages with which `tesseract:` is timed on each book."""


@dataclass(frozen=True)
class Row:
    book: str
    pages: int = 3
    alphabet: str = ""
    as_drafts: bool = False
    """The pages are given as an LLM's drafts, with `ALTERED` of their letters changed."""
    careless: bool = False
    """The second page is given as the stock model drafted it."""


ROWS = {
    **{book: Row(book) for book in (*TESSERACT, *BOOKS)},
    "japhug-alphabet": Row("japhug", 0, JAPHUG),
    "apte-hundred": Row("apte-repeated", 100),
    "apte-seven": Row("apte", 7),
    "apte-drafts": Row("apte", 7, as_drafts=True),
    "apte-careless": Row("apte", careless=True),
    "lanman-careless": Row("lanman", careless=True),
    "lanman-one": Row("lanman", 1),
    "lanman-alphabet": Row("lanman", 0, "ā ī ū ṛ ṝ ḷ ṭ ḍ ṇ ṣ ç ñ ṅ n̄ ṁ ḥ á í ú é ó ā́ ī́ ū́ ṛ́"),
}


def find_book(name: str, data: Path, fonts: Path, work: Path) -> tuple[Path, list[Path]]:
    """Its scans, and the gold of each."""
    folder = work / name
    if name == "lanman":
        return data / "scans/lanman/lanman-p140-145.pdf", sorted(data.glob("scans/lanman/*.gold.txt"))
    if name == "japhug":
        folder.mkdir(exist_ok=True)
        for number, page in enumerate(pymupdf.open(data / "born-digital/japhug/japhug.pdf"), 1):
            if not (path := folder / f"p{number}.png").exists():
                page.get_pixmap(dpi=200).save(path)
        return folder, sorted(data.glob("born-digital/japhug/*.gold.txt"))
    if name == "apte-repeated":  # For the cost of training alone: its last pages are among the first.
        if not folder.exists():
            for path, copy in product(data.glob("books/apte/*/p*"), range(1, 12)):
                write_file(folder / path.parent.name / f"p{copy:02}{path.name[1:]}", path.read_bytes())
    elif name not in BOOKS:
        folder = data / "books" / name
    elif not folder.exists():
        typeset(name, fonts, folder)
    return folder / "scans", sorted(folder.glob("gold/*.txt"))


def measure(name: str, data: Path, fonts: Path, work: Path) -> str:
    row, taught, out = ROWS[name], work / f"{name}-taught", work / f"{name}-out"
    scans, golds = find_book(row.book, data, fonts, work)
    settings = Settings(
        alphabet=row.alphabet, right_to_left=row.book in BOOKS and BOOKS[row.book].right_to_left
    )
    for place, (page, gold) in enumerate(list(zip(open_source(scans), golds, strict=True))[: row.pages]):
        text = read_text(gold)
        if row.careless and place == 1:
            transcribe(scans, work / f"{name}-stock", settings, pages="2")
            text = "\n".join(read_pages(work / f"{name}-stock")[0].transcript.body)
        if row.as_drafts:
            write_page(taught, Page(page.id, Transcript.of([altered(text)]), stage1=Origin("gemini")))
        else:
            write_file(taught / f"{page.id}.txt", text)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    transcribe(scans, out, settings, pages=f"{len(golds) - 2}-", learn_from=taught if row.pages else None)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = sum(after[:2]) - sum(before[:2])
    figures = scores(read_pages(out), [read_text(gold).splitlines() for gold in golds[-3:]])
    said = f"{name}: {figures}; training {seconds:.0f} CPU s, peak so far {after.ru_maxrss // 1024} MB"
    return said + (
        f"; {speed(open_source(scans)[-2].load(), name, out, settings)}" if name in TESSERACT else ""
    )


def speed(scan: Scan, book: str, out: Path, settings: Settings) -> str:
    """CPU time for a page with the trained model, and with Tesseract."""
    request = Request(
        "transcript", scan.id, "", (scan,), recogniser=RecogniserFolder(out / STATE).model(settings)
    )
    with threadpool_limits(1, "blas"):  # As in a run.
        ours, theirs = (
            cpu_seconds(engine.complete, request)
            for engine in (LocalEngine(settings), TesseractEngine(TESSERACT[book], settings))
        )
    return f"a page takes {ours:.1f} s, and {theirs:.1f} s with Tesseract"


def altered(text: str) -> str:
    chance = random.Random(text)
    letters = [letter for letter in markup.plain(text) if letter.isalpha()]
    return re.sub(
        r"</?\w+>|[^\s\d!-@]",
        lambda found: (
            chance.choice(letters) if len(found[0]) == 1 and chance.random() < ALTERED else found[0]
        ),
        text,
    )


def scores(drafts: list[Page], golds: list[list[str]]) -> str:
    """Character error has no tags, white space collapsed, and none before punctuation."""
    edits = exact = length = words = flagged = wrong = caught = 0
    for draft, gold in zip(drafts, golds, strict=True):
        read, true = (markup.plain("\n".join(lines)) for lines in (draft.transcript.body, gold))
        exact += Levenshtein.distance(read, true)
        edits, length = edits + Levenshtein.distance(tidy(read), tidy(true)), length + len(tidy(true))
        first = len(draft.transcript.header)
        found = [
            (
                word[0],
                any(f.line == number and f.start < word.end() and word.start() < f.end for f in draft.flags),
            )
            for number, line in enumerate(draft.transcript.body, first)
            for word in re.finditer(r"\S+", markup.plain(line))
        ]
        blocks = Levenshtein.opcodes([word for word, _ in found], true.split())
        misread = [
            found[at][1]
            for block in blocks
            if block.tag != "equal"
            for at in range(block.src_start, block.src_end)
        ]
        words, flagged = words + len(found), flagged + sum(is_flagged for _, is_flagged in found)
        wrong, caught = wrong + len(misread), caught + sum(misread)
    styles = TranscriptScore.pooled(
        [
            score_transcript("\n".join(gold), "\n".join(draft.transcript.body), Method())
            for draft, gold in zip(drafts, golds, strict=True)
        ]
    ).markup_f1
    return (
        f"error {edits / length:.2%} ({exact / length:.2%} with all spaces), Markup F1 {styles or 0:.2f}; "
        f"{wrong / words:.1%} of words wrong, "
        f"{caught / max(wrong, 1):.0%} of them among the {flagged / words:.1%} flagged"
    )


def tidy(text: str) -> str:
    return re.sub(r" (?=[,.;:!?)\]])", "", " ".join(text.split()))


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}. All by default.")
    parser.add_argument("--fonts", type=Path, default=Path("fonts"))
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the drafts and the models.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.rows or ROWS:
            print(
                measure(name, arguments.data, arguments.fonts, arguments.keep or Path(temporary)), flush=True
            )


if __name__ == "__main__":
    main()
