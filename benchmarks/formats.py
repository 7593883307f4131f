"""Reading, checking and writing 50,000 entries, as MDF and on 1,000 pages, with nltk's reader as the peer."""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from nltk.toolbox import ToolboxData
from PIL import Image

from benchmarks.harness import QUIET, cpu_seconds, parser_with_data, watched
from converters import mdf
from converters.bulk import in_bulk
from converters.page_folder import write_page
from converters.text_files import read_text
from converters.writers import FORMATS
from dictionary.book import join
from dictionary.geometry import Geometry, PrintedLine
from dictionary.page import Page, Span
from dictionary.transcript import Transcript
from tests.browser import chromium
from tests.label_studio import start

ENTRIES_PER_PAGE, FIELDS_PER_LINE = 50, 5
SEARCH = """query => {
    const box = document.getElementById("search"), start = performance.now();
    box.value = query;
    box.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return Math.round(performance.now() - start);
}"""


def invented(count: int) -> str:
    """Two senses with an example each, and a cross-reference: 13 fields an entry."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aábdeèiklmnŋoprstuʔ", k=7)) for _ in range(count)]

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def sense(number: int) -> str:
        return f"\\sn {number}\n\\ge {phrase(2)}\n\\xv {phrase(5)}\n\\xe {phrase(6)}\n"

    return "\n".join(
        f"\\lx {word}\n\\ph {word}\n\\ps n\n{sense(1)}{sense(2)}\\cf {phrase(1)}\n\\dt 08/Dec/2017\n"
        for word in words
    )


def write_pages(folder: Path, text: str) -> None:
    """The entries as a labelled page folder, with a box for each line, and scans too small to take time."""
    entries = mdf.parse(text).entries
    (folder / "images").mkdir(parents=True)
    pages = []
    for first in range(0, len(entries), ENTRIES_PER_PAGE):
        printed, spans = "", []
        for entry in entries[first : first + ENTRIES_PER_PAGE]:
            for count, (code, value, _) in enumerate(entry.fields):
                printed += " " if count % FIELDS_PER_LINE else "\n" * bool(printed)
                spans.append(Span(len(printed), len(printed := printed + value), code, f"s{len(spans)}"))
        transcript = Transcript.of([printed])
        boxes = (PrintedLine(10, 20 * row, 990, 20 * row + 18) for row in range(len(transcript.lines)))
        geometry = Geometry(1000, 20 * len(transcript.lines), tuple(boxes))
        Image.new("1", (10, 10)).save(scan := folder / "images" / f"page-{len(pages) + 1:04}.png")
        pages.append(Page(scan.stem, transcript, spans=tuple(spans), image=str(scan), geometry=geometry))
    for page in join(pages):
        write_page(folder, page)


def seconds(work: Callable[[], object]) -> float:
    """CPU time, with the collector off for both sides."""
    with in_bulk():
        return cpu_seconds(work)


def compare_readers(name: str, texts: list[str]) -> None:
    def peer(text: str) -> object:
        reader = ToolboxData()
        reader.open_string(text)
        return reader.parse(key="lx")

    ours = seconds(lambda: list(map(mdf.parse, texts)))
    theirs = seconds(lambda: list(map(peer, texts)))
    print(f"read {name}: {ours:.2f} s, nltk {theirs:.2f} s, {theirs / ours:.1f} times as fast")


def command(*arguments: str | Path) -> None:
    cost = watched(process := start(*arguments, **QUIET))
    name, memory = f"{arguments[0]} {Path(arguments[-1]).name}", f"{cost.megabytes:.0f} MB"
    print(f"{name}: {cost.cpu:.1f} s CPU, {cost.seconds:.1f} s by the clock, {memory}, exit {process.poll()}")


def search(file: Path) -> None:
    with chromium() as browser:
        page = browser.new_page()
        started = time.perf_counter()
        page.goto(file.as_uri())
        print(f"page of {file.stat().st_size / 2**20:.0f} MB opens in {time.perf_counter() - started:.1f} s")
        print(
            "searches, in ms:",
            [page.evaluate(SEARCH, query) for query in ("k", "ka", "kab", "ŋo", "a", "a e", "kabelor zz")],
        )


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--entries", type=int, default=50_000)
    parser.add_argument(
        "--formats", nargs="*", default=[name for name in FORMATS if name not in ("sfm", "db")]
    )
    parser.add_argument("--from-mdf", action="store_true", help="Convert one MDF file, not a page folder.")
    options = parser.parse_args()
    real = [read_text(path) for path in sorted(options.data.glob("mdf/*")) if "legacy" not in path.name]
    if real:
        compare_readers(f"{len(real)} real files", real)
    text = invented(options.entries)
    compare_readers(f"{options.entries:,} entries", [text])
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.db" if options.from_mdf else "in")
        if options.from_mdf:
            source.write_text(text, encoding="utf-8")
        else:
            with in_bulk():
                write_pages(source, text)
        command("check", source)
        for name in options.formats:
            if suffix := FORMATS[name].suffix:
                command("convert", source, "--out", Path(folder, f"out{suffix}"))
            else:
                command("convert", source, "--out", Path(folder, name), "--format", name)
        if "html" in options.formats:
            search(Path(folder, "out.html"))


if __name__ == "__main__":
    main()
