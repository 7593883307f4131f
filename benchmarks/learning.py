"""How much corrected pages improve the drafts of the others. No page that was learned from is scored.

Run: python -m benchmarks.learning [--data DIR] [--only readings|lanman|speed]
"""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import regex
from rapidfuzz.distance import Levenshtein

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


def chosen(taught: Sequence[Sample], ranked: Sequence[str], size: int) -> list[str]:
    """The two best models, then each time the one that does most for the vote on the corrected pages."""
    team, golds = list(ranked[:2]), [sample.gold for sample in taught]
    while len(team) < size:
        rest = (model for model in ranked if model not in team)
        team.append(min(rest, key=lambda model: error(refined(taught, taught, [*team, model]), golds)))
    return team


def readings(samples: list[Sample]) -> None:
    for first in range(0, len(samples), LEARNED):
        taught, scored = samples[first : first + LEARNED], samples[:first] + samples[first + LEARNED :]
        golds = [sample.gold for sample in scored]
        models = sorted(taught[0].readings, key=lambda model: raw_error(taught, model))
        before = {model: raw_error(scored, model) for model in models}
        gains = {
            model: 1 - error(refined(taught, scored, [model]), golds) / before[model] for model in models
        }
        team = chosen(taught, models, 5)
        voted = refined(taught, scored, team)
        best, five = min(before.values()), error(voted, golds)
        by_page = min(page_error([sample.readings[model] for sample in scored], golds) for model in models)
        covered, flagged = flag_cover(refined(taught, scored, team[:3]), golds)
        print(f"Learning from pages {first + 1}-{first + LEARNED}; chosen: {', '.join(team)}")
        print(
            f"  one model: median {median(gains.values()):.1%} fewer errors, "
            f"mean {mean(gains.values()):.1%}, from {min(gains.values()):.1%} to {max(gains.values()):.1%}"
        )
        print(f"  five models: {five:.2%} against the best single {best:.2%}, {1 - five / best:.1%} fewer")
        print(f"    as a mean of pages: {page_error(voted, golds):.2%} against {by_page:.2%}")
        print(f"  three models: flags cover {covered:.1%} of wrong words within {flagged:.1%} of all words")


def lanman(data: Path) -> None:
    folder = data / "scans" / "lanman"
    gold = {number(page.id): page.transcript for page in read_folder(folder) if page.transcript.lines}
    source = next(path for path in sorted(folder.glob("*.pdf")) if "explanations" not in path.name)
    with tempfile.TemporaryDirectory() as scratch:
        out, taught = Path(scratch, "out"), Path(scratch, "corrected")
        taught.mkdir()
        for page in (140, 141, 142):
            shutil.copy(folder / f"p{page}.gold.txt", taught)
        found = []
        for learn_from in (None, taught):
            transcribe(source, out, pages="4-6", first_number=143, learn_from=learn_from)
            drafts = read_folder(out)
            golds = [gold[number(page.id)] for page in drafts]
            bodies = [Page(page.id, Transcript(columns=page.transcript.columns)) for page in drafts]
            found.append((error(drafts, golds), error(bodies, golds)))
    print("Lanman on local, learning from pp. 140-142 and scoring pp. 143-145")
    for name, before, after in zip(("whole pages", "without running heads"), *found, strict=True):
        print(f"  {name}: {before:.2%} to {after:.2%}, {1 - after / before:.1%} fewer")


def speed(samples: list[Sample]) -> None:
    """Pages of a dictionary's size are made by joining four samples."""
    models = sorted(samples[0].readings, key=lambda model: raw_error(samples, model))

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", choices=["readings", "lanman", "speed"])
    options = parser.parse_args()
    if options.only in (None, "readings"):
        readings(load(options.data))
    if options.only in (None, "lanman"):
        lanman(options.data)
    if options.only in (None, "speed"):
        speed(load(options.data))


if __name__ == "__main__":
    main()
