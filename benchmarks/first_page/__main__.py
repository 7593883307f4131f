"""Stage 2 at the start of a book: entries with nothing given, fields from rules, and the first corrections.

python -m benchmarks.first_page [--data DIR] [--cache DIR] [PART...]
"""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.fields import f1
from benchmarks.first_page import books, traditions, typeset
from benchmarks.harness import parser_with_data
from converters.text_files import read_text
from dictionary.book import join, predecessors
from dictionary.looks import printed_line
from dictionary.page import ENTRY, Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from ml_backend.labelling import Labeller

RULED = ("lacombe", "yuanga", "japhug")
FIRST_ENTRIES = 5


def bare(page: Page) -> Page:
    return Page(page.id, page.transcript, geometry=page.geometry)


def labelled(pages: Sequence[Page], rules: ParseRules, corrected: Sequence[Page] = ()) -> list[Page]:
    labeller = Labeller(Settings(), None, rules, corrected)  # type: ignore[arg-type]
    previous, drafts = predecessors(pages), {}
    for page in pages:
        drafts[page.id] = labeller.draft(bare(page), previous=drafts.get(previous.get(page.id, "")))
    return join(list(drafts.values()))


def entries(data: Path, cache: Path) -> None:
    print("Entry F1 with nothing given, by the printed line on which an entry starts")
    for name in books.SCANS:
        drafted = books.drafts(data, cache, name)
        true, starts = zip(*books.entry_lines(data, name, drafted), strict=True)
        paired = books.with_print(list(true), drafted)
        scores = []
        for pages in (drafted, paired, [replace(page, geometry=None) for page in true]):
            counts: Counter[str] = Counter()
            for page, gold, lines in zip(labelled(pages, ParseRules()), paired, starts, strict=False):
                found = {
                    page.transcript.line_at(span.start) for span in page.spans or () if span.marker == ENTRY
                }
                wanted = lines
                if pages is drafted:
                    found, wanted = _heights(page, found), _heights(gold, lines)
                counts.update(right=len(found & wanted), found=len(found), true=len(lines))
            scores.append(2 * counts["right"] / (counts["found"] + counts["true"]))
        shown = "from the scans {:.3f}; corrected {:.3f}; text alone {:.3f}".format(*scores)
        print(f"  {name:10} {counts['true']:3} entries: {shown}")


def _heights(page: Page, lines: set[int]) -> set[int]:
    """A number for the print of each line, which is the same in a draft and in its correction."""
    printed = {line: printed_line(page, line) for line in lines}
    return {hash((one.left, one.top)) if one else id(page) + line for line, one in printed.items()}


def rules(data: Path, cache: Path) -> None:
    print("Field F1 / entry F1 with no corrected page: with no rules, and with the book's rules")
    for name in RULED:
        given = ParseRules.parse(read_text(Path(__file__).with_name(f"{name}.yaml")))
        count = len(given.entries) + len(given.looks) + len(given.captions) + len(given.relabel)
        true, drafted = books.with_fields(data, name), books.drafts(data, cache, name)
        texts = {
            "from the scans": drafted[: len(true)],
            "corrected": books.with_print(true, drafted),
            "text alone": true,
        }
        for kind, pages in texts.items():
            scores = [*f1(true, labelled(pages, ParseRules())), count, *f1(true, labelled(pages, given))]
            print(f"  {name:8} {kind:15}", "{:.3f} / {:.3f}; with {} rules {:.3f} / {:.3f}".format(*scores))


def first_entries(data: Path, cache: Path) -> None:
    print(f"Field F1 on the rest of each page after its first {FIRST_ENTRIES} entries, with no rules")
    for name in (*RULED, "lanman", "foochow"):
        true = books.with_print(books.with_fields(data, name), books.drafts(data, cache, name))
        wanted, found, seconds = after_first_entries(true)
        each = [f1([one], [other])[0] for one, other in zip(wanted, found, strict=True)]
        print(
            f"  {name:8} {f1(wanted, found)[0]:.3f}; first page {each[0]:.3f}, worst {min(each):.3f}; "
            f"at most {seconds:.1f} CPU s"
        )


def after_first_entries(true: Sequence[Page]) -> tuple[list[Page], list[Page], float]:
    """The rest of each page as it should be and as it is drafted again, and the longest time that took."""
    labeller = Labeller(Settings(), None, ParseRules())  # type: ignore[arg-type]
    wanted, found, seconds = [], [], 0.0
    for page in true:
        starts = sorted(span.start for span in page.spans or () if span.marker == ENTRY)
        for start in starts[FIRST_ENTRIES:][:1]:
            draft = labeller.draft(bare(page))
            spans = (*(s for s in page.spans or () if s.start < start), *_from(draft, start).spans)
            started = time.process_time()
            again = labeller.draft_rest(replace(draft, spans=spans), start)
            seconds = max(seconds, time.process_time() - started)
            wanted += join([_from(page, start)])
            found += join([_from(again, start)])
    return wanted, found, seconds


def _from(page: Page, start: int) -> Page:
    return replace(page, spans=tuple(span for span in page.spans or () if span.start >= start))


def house_styles(data: Path, cache: Path) -> None:
    print(f"Field F1 / entry F1 on {len(typeset.LEXICONS)} lexicons, typeset and read from their PDFs")
    for name, style in typeset.STYLES.items():
        true, plain, ruled = [], [], []
        for lexicon in typeset.LEXICONS:
            true += (pages := typeset.book(data, cache, lexicon, name))
            plain += labelled(pages, ParseRules())
            ruled += labelled(pages, ParseRules.parse(style.rules))
        scores = (*f1(true, plain), *f1(true, ruled), f1(*after_first_entries(true)[:2])[0])
        shown = "nothing given {:.3f} / {:.3f}; rules {:.3f} / {:.3f}; five entries {:.3f}".format(*scores)
        print(f"  {name:24} {sum(len(page.entries or ()) for page in true)} entries: {shown}")


def other_traditions(data: Path, cache: Path) -> None:
    print("Field F1 / entry F1: nothing given; Field F1 after five entries, and after one page")
    for title, group in (("Studied", traditions.STUDIED), ("Held out", traditions.HELD_OUT)):
        rows = {}
        for name, tradition in group.items():
            true = traditions.book(data, tradition)
            rows[name] = (
                *f1(true, labelled(true, ParseRules())),
                f1(*after_first_entries(true)[:2])[0],
                f1(true[1:], labelled(true, ParseRules(), true[:1])[1:])[0],
            )
        for name, row in (*rows.items(), (f"{title}, mean", map(fmean, zip(*rows.values(), strict=True)))):
            print(f"  {name:16}", "{:.3f} / {:.3f}; {:.3f}; {:.3f}".format(*row))


def first_pages(data: Path, cache: Path) -> None:
    print("Field F1 / entry F1 after the first corrected pages, with no rules")
    for name, learned in (("lacombe", 1), ("yuanga", 3), ("japhug", 3)):
        true = books.with_fields(data, name)
        for kind, pages in (
            ("corrected", books.with_print(true, books.drafts(data, cache, name))),
            ("text alone", true),
        ):
            scores = f1(pages[learned:], labelled(pages[learned:], ParseRules(), pages[:learned]))
            print(f"  {name:8} {kind:10} after {learned}, on the others:", "{:.3f} / {:.3f}".format(*scores))


def main() -> None:
    known = entries, rules, first_entries, first_pages, house_styles, other_traditions
    parts = {part.__name__: part for part in known}
    parser = parser_with_data(__doc__)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path("headword-experiments/first-page"),
        help="For the readings of the scans.",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}. All by default.")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data, arguments.cache)


if __name__ == "__main__":
    main()
