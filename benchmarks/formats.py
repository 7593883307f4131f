"""Reading, checking and writing 50,000 entries, with nltk's toolbox reader as the peer."""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from nltk.toolbox import ToolboxData

from benchmarks.harness import QUIET, cpu_seconds, parser_with_data, watched
from converters import mdf
from converters.bulk import in_bulk
from converters.text_files import read_text
from tests.browser import chromium
from tests.label_studio import start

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
        print(f"page opens in {time.perf_counter() - started:.1f} s")
        print(
            "searches, in ms:",
            [page.evaluate(SEARCH, query) for query in ("k", "ka", "kab", "ŋo", "zzz", "a")],
        )


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--entries", type=int, default=50_000)
    parser.add_argument("--formats", nargs="*", default=["lift", "mdf", "csv", "jsonl", "html"])
    options = parser.parse_args()
    real = [read_text(path) for path in sorted(options.data.glob("mdf/*")) if "legacy" not in path.name]
    if real:
        compare_readers(f"{len(real)} real files", real)
    text = invented(options.entries)
    compare_readers(f"{options.entries:,} entries", [text])
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.db")
        source.write_text(text, encoding="utf-8")
        command("check", source)
        for suffix in options.formats:
            command("convert", source, "--out", Path(folder, f"out.{suffix}"))
        if "html" in options.formats:
            search(Path(folder, "out.html"))


if __name__ == "__main__":
    main()
