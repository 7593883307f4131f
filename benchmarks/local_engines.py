"""The engines that run on this machine: accuracy, layout, speed and memory.

python -m benchmarks.local_engines [--data DIR] [PART...]
"""

import json
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import psutil
import pymupdf
from rapidfuzz.distance import Levenshtein

from benchmarks.harness import cpu_seconds, parts_and_data
from converters.scans import SourcePage, open_source
from converters.text_files import read_text
from dictionary import markup
from dictionary.page import Origin, Page
from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from dictionary.transcript import Transcript
from evaluation.method import Method
from evaluation.transcripts.score import TranscriptScore, score_transcript
from ml_backend.engines.base import Request
from ml_backend.engines.local import LocalEngine
from ml_backend.engines.tesseract import TesseractEngine
from ml_backend.ocr.layout import written_lines
from ml_backend.ocr.line_boxes import find_print
from ml_backend.ocr.survey import Survey

LANMAN = "scans/lanman/lanman-p140-145.pdf"
YUANGA, JAPHUG = (f"born-digital/{name}/{name}.pdf" for name in ("yuanga", "japhug"))
Pairs = list[tuple[Page, Transcript]]


def draft(scan: Scan, languages: str = "", order: Order = Order.COLUMNS) -> Page:
    settings = Settings(order=order)
    engine = TesseractEngine(languages, settings) if languages else LocalEngine(settings)
    text = engine.complete(Request("transcript", scan.id, "", (scan,))).text
    reply = json.loads(text)
    header, footer = ("\n".join(reply[part]) for part in ("header", "footer"))
    transcript = Transcript.of(map("\n".join, reply["columns"]), header, footer)
    return Page(scan.id, transcript, notes=tuple(reply["notes"]), stage1=Origin(reply=text))


@cache
def drafted(source: Path, languages: str = "", image_only: bool = False) -> Pairs:
    folder = source if source.is_dir() else source.parent
    golds = [Transcript.of([read_text(path)]) for path in sorted(folder.glob("*.gold.txt"))]
    scans = (page.load() for page in open_source(source, "1-2" if image_only else None))
    return [
        (draft(replace(scan, text_layer=()) if image_only else scan, languages), gold)
        for scan, gold in zip(scans, golds, strict=False)
    ]


def error(pairs: Pairs, part: str) -> float:
    """Edits over gold code points, without tags. Letter case, spaces and reading order all count."""
    texts = [(markup.plain("\n".join(getattr(page.transcript, part))), gold.text) for page, gold in pairs]
    return sum(Levenshtein.distance(*both) for both in texts) / sum(len(gold) for _, gold in texts)


def markup_f1(pairs: Pairs) -> float:
    scores = [
        score_transcript("\n".join(gold.lines), "\n".join(page.transcript.lines), Method())
        for page, gold in pairs
    ]
    return TranscriptScore.pooled(scores).markup_f1 or 0.0


def accuracy(data: Path) -> Iterator[str]:
    runs = [(source, "", False) for source in (LANMAN, YUANGA, JAPHUG)]
    runs += [(YUANGA, "", True), (JAPHUG, "", True), (LANMAN, "Latin", False)]
    for book, languages in (("apte", "eng+san"), ("bopp", "Latin+san"), ("chulkov", "rus")):
        runs += [(f"scans/{book}", "", False), (f"scans/{book}", languages, False)]
    for source, languages, image_only in runs:
        pairs = drafted(data / source, languages, image_only)
        noted = sum(bool(page.notes) for page, _ in pairs)
        yield (
            f"{source}{' as images' * image_only}, {languages or 'local'}: "
            f"whole page {error(pairs, 'lines'):.2%}, body {error(pairs, 'body'):.2%}, "
            f"Markup F1 {markup_f1(pairs):.2f}, notes {noted}/{len(pairs)}"
        )


def layout(data: Path) -> Iterator[str]:
    for book in ("macdonell", "burnouf", "foochow", "ruempler", "apte", "bopp"):
        settings = Settings(order=Order.ROWS if book == "foochow" else Order.COLUMNS)
        for page in open_source(data / "scans" / book):
            header, *columns, footer = (
                len(written_lines(p)) for p in Survey(page.load(), settings).layout.parts
            )
            yield f"{book} {page.id}: header {header}, columns {columns}, footer {footer}"


def speed(data: Path) -> Iterator[str]:
    """CPU time on one thread. Stock rapidocr gives lines only, with no columns or typefaces."""
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    stock = RapidOCR(params={"Global.log_level": "error", **threads})
    for source in (
        LANMAN,
        "scans/foochow/p074.png",
        "scans/bopp/p119.png",
        "scans/macdonell/p121.jpg",
        YUANGA,
    ):
        scan = replace(open_source(data / source)[0].load(), text_layer=())
        pixels = cv2.imdecode(np.frombuffer(scan.data, np.uint8), cv2.IMREAD_COLOR)
        ours, theirs = (
            min(cpu_seconds(work) for _ in range(2))
            for work in (partial(draft, scan), partial(stock, pixels))
        )
        yield f"{source}: {ours:.1f} s, stock rapidocr {theirs:.1f} s, ratio {theirs / ours:.1f}"
    scan = open_source(data / YUANGA)[0].load()
    yield f"a text layer: {median(cpu_seconds(draft, scan) for _ in range(5)) * 1000:.0f} ms"
    counting = median(cpu_seconds(find_print, scan, Settings()) for _ in range(5))
    yield f"counting lines at 300 dpi: {counting * 1000:.0f} ms"


def peak_megabytes(source: Path, pages: str | None, read: bool) -> float:
    def work(page: SourcePage) -> None:
        scan = page.load()
        if read:
            draft(scan)

    peak, process = 0, psutil.Process()
    with ThreadPoolExecutor(2) as pool:
        for task in [pool.submit(work, page) for page in open_source(source, pages)]:
            while not task.done():
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.005)
            task.result()
    return peak / 2**20


def memory(data: Path) -> Iterator[str]:
    """Each figure is from a process of its own, with two threads."""
    with tempfile.TemporaryDirectory() as folder:
        long, document = Path(folder, "long.pdf"), pymupdf.open()
        for number in range(1000):
            picture = np.full((1600, 1100), 255, np.uint8)
            picture[number : number + 9, :500] = 0
            page = document.new_page(width=384, height=264)
            # Turned, so that it has to be decoded and drawn.
            page.insert_image(page.rect, stream=cv2.imencode(".jpg", picture)[1].tobytes(), rotate=90)
        document.save(long, deflate=True)
        runs = [
            (long, "1-100", False),
            (long, "1-1000", False),
            (data / LANMAN, None, True),
            (data / "scans/burnouf", None, True),
        ]
        for source, pages, read in runs:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                peak = pool.submit(peak_megabytes, source, pages, read).result()
            yield f"{'reading' if read else 'rendering'} {source.name} {pages or ''}: {peak:.0f} MB"


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, layout, speed, memory)}
    chosen, data = parts_and_data(__doc__, parts)
    cv2.setNumThreads(1)
    for name in chosen:
        print(f"# {name}")
        for line in parts[name](data):
            print(line, flush=True)


if __name__ == "__main__":
    main()
