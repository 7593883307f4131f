"""How much corrected pages improve the drafts of the others. No page that was learned from is scored.

Run: python -m benchmarks.learning [--data DIR] [--cache DIR] [--only readings|scans|speed]
"""

import json
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import regex
from rapidfuzz.distance import Levenshtein

from benchmarks.harness import parser_with_data
from converters.page_folder import read_folder
from converters.text_files import read_text
from dictionary import markup
from dictionary.page import Origin, Page
from dictionary.page_ids import number
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword.jobs.transcribe import transcribe
from ml_backend.learning import Example, learn

LEARNED = 10


@dataclass(frozen=True)
class Sample:
    gold: Transcript
    readings: dict[str, Page]

    def read_by(self, models: Sequence[str]) -> list[Page]:
        return [self.readings[model] for model in models]


def load(data: Path) -> list[Sample]:
    rows = map(json.loads, read_text(data / "llm-readings" / "russian-18c.jsonl").strip().split("\n"))
    return [
        Sample(
            Transcript.of([row["gold"]]),
            {
                model: Page(row["id"], Transcript.of([text or ""]), stage1=Origin(model))
                for model, text in sorted(row["readings"].items())
            },
        )
        for row in rows
    ]


def words(transcript: Transcript) -> list[str]:
    return markup.plain(" ".join(transcript.lines)).split()


def texts(drafts: Sequence[Page], golds: Sequence[Transcript]) -> list[tuple[str, str]]:
    return [(" ".join(words(d.transcript)), " ".join(words(g))) for d, g in zip(drafts, golds, strict=True)]


def page_error(drafts: Sequence[Page], golds: Sequence[Transcript]) -> float:
    """Another usual measure: the mean over pages, each by the length of the longer text."""
    return mean(Levenshtein.normalized_distance(*pair) for pair in texts(drafts, golds))


def error(drafts: Sequence[Page], golds: Sequence[Transcript]) -> float:
    """Character error over all pages, tags removed and whitespace collapsed."""
    pairs = texts(drafts, golds)
    return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(gold) for _, gold in pairs)


def raw_error(samples: Sequence[Sample], model: str) -> float:
    return error([sample.readings[model] for sample in samples], [sample.gold for sample in samples])


def ranked(samples: Sequence[Sample]) -> list[str]:
    """The models, the best on these pages first."""
    return sorted(samples[0].readings, key=lambda model: raw_error(samples, model))


def splits(samples: list[Sample]) -> Iterator[tuple[list[Sample], list[Sample]]]:
    """Each ten pages to learn from, with all the others to score."""
    for first in range(0, len(samples), LEARNED):
        yield samples[first : first + LEARNED], samples[:first] + samples[first + LEARNED :]


@contextmanager
def without_flags() -> Iterator[None]:
    """Leaves out the word error model, which changes no text and takes much of the time."""
    with (
        patch("ml_backend.learning.ensemble.Consensus.word_evidence", lambda *_: None),
        patch("ml_backend.learning.ensemble.word_errors.learn", lambda *_: None),
        patch("ml_backend.learning.ensemble.Ensemble.flags", lambda *_: []),
    ):
        yield


def refined(taught: Sequence[Sample], scored: Sequence[Sample], models: Sequence[str]) -> list[Page]:
    lessons = learn([Example(sample.read_by(models), sample.gold) for sample in taught], Settings())
    return [lessons.refine(sample.read_by(models)) for sample in scored]


def flag_cover(drafts: Sequence[Page], golds: Sequence[Transcript]) -> tuple[float, float]:
    """The share of wrong words that a flag touches, and the share of all words that one does."""
    wrong, flagged = [], []
    for draft, gold in zip(drafts, golds, strict=True):
        own = words(draft.transcript)
        edited = {op.src_pos for op in Levenshtein.editops(own, words(gold)) if op.tag != "insert"}
        wrong += [index in edited for index in range(len(own))]
        flagged += [
            any(
                flag.line == line and flag.start < word.end() and word.start() < flag.end
                for flag in draft.flags
            )
            for line, text in enumerate(draft.transcript.lines)
            for word in regex.finditer(r"\S+", markup.plain(text))
        ]
    return sum(map(min, wrong, flagged)) / sum(wrong), sum(flagged) / len(flagged)


def readings(samples: list[Sample]) -> None:
    for split, (taught, scored) in enumerate(splits(samples), 1):
        golds, models = [sample.gold for sample in scored], ranked(taught)
        before = {model: raw_error(scored, model) for model in models}
        with without_flags():
            after = {model: error(refined(taught, scored, [model]), golds) for model in models}
            voted = refined(taught, scored, models[:5])
        gains = {model: 1 - after[model] / before[model] for model in models}
        best, five = min(before.values()), error(voted, golds)
        by_page = min(page_error([sample.readings[model] for sample in scored], golds) for model in models)
        covered, flagged = flag_cover(refined(taught, scored, models[:3]), golds)
        print(f"Split {split}; the best on its ten pages: {', '.join(models[:5])}")
        print(
            f"  one model: median {median(gains.values()):.1%} fewer errors, "
            f"mean {mean(gains.values()):.1%}, from {min(gains.values()):.1%} to {max(gains.values()):.1%}"
        )
        print(f"  five models: {five:.2%} against the best single {best:.2%}, {1 - five / best:.1%} fewer")
        print(f"    as a mean of pages: {page_error(voted, golds):.2%} against {by_page:.2%}")
        print(f"  three models: flags cover {covered:.1%} of wrong words within {flagged:.1%} of all words")


def scanned(source: Path, gold: Path, out: Path, first_number: int | None = None) -> list[Sample]:
    """The pages as `local` reads them untaught. Those that `out` has are not read again."""
    transcribe(source, out, first_number=first_number)
    golds = {number(page.id): page.transcript for page in read_folder(gold) if page.transcript.lines}
    return [Sample(golds[number(page.id)], {"local": page}) for page in read_folder(out)]


def books(data: Path, cache: Path | None) -> dict[str, tuple[list[Sample], list[Sample]]]:
    """Scanned pages to learn from, and pages to score. The references have no running heads."""
    with tempfile.TemporaryDirectory() as scratch:
        out, folder = cache or Path(scratch), data / "scans" / "lanman"
        lanman = scanned(folder / "lanman-p140-145.pdf", folder, out / "lanman", 140)
        folder = data / "books" / "lacombe"
        lacombe = scanned(folder / "scans", folder / "gold", out / "lacombe")
    return {
        "Lanman 143-145 after 140-142": (lanman[:3], lanman[3:]),
        "Lacombe 292-294 after 289-291": (lacombe[:3], lacombe[3:6]),
        "Lacombe 342 and 636 after 289-291": (lacombe[:3], lacombe[6:]),
    }


def scans(data: Path, cache: Path | None) -> None:
    """The fixes alone: the book's own recogniser is not trained."""
    for name, (taught, scored) in books(data, cache).items():
        before = raw_error(scored, "local")
        after = error(refined(taught, scored, ["local"]), [sample.gold for sample in scored])
        print(f"{name}: {before:.2%} to {after:.2%}, {1 - after / before:.1%} fewer")


def speed(samples: list[Sample]) -> None:
    """Pages of a dictionary's size are made by joining four samples."""
    models = ranked(samples)

    def joined(first: int, chosen: Sequence[str]) -> Example:
        group = [samples[(first + step * (1 + first // 60)) % len(samples)] for step in range(4)]
        pages = [
            Page(
                "p",
                Transcript(columns=tuple(one.readings[m].transcript.body for one in group)),
                stage1=Origin(m),
            )
            for m in chosen
        ]
        return Example(pages, Transcript(columns=tuple(one.gold.body for one in group)))

    learn([], Settings())
    print("CPU time for readers x corrected pages, of about 4,300 characters each")
    for readers in (1, 5):
        for count in (3, 30, 300):
            examples = [joined(first, models[:readers]) for first in range(count + 10)]
            start = time.process_time()
            lessons = learn(examples[:count], Settings())
            middle = time.process_time()
            for example in examples[count:]:
                lessons.refine(example.readings)
            each = (time.process_time() - middle) * 100
            print(f"  {readers} x {count} pages: learn {middle - start:.1f} s, refine {each:.0f} ms a page")


def parser_with_cache(description: str | None) -> ArgumentParser:
    parser = parser_with_data(description)
    parser.add_argument("--cache", type=Path, help="A folder that keeps the OCR readings between runs.")
    return parser


def main() -> None:
    parser = parser_with_cache(__doc__)
    parser.add_argument("--only", choices=["readings", "scans", "speed"])
    options = parser.parse_args()
    if options.only in (None, "readings"):
        readings(load(options.data))
    if options.only in (None, "scans"):
        scans(options.data, options.cache)
    if options.only in (None, "speed"):
        speed(load(options.data))


if __name__ == "__main__":
    main()
