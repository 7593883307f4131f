"""Stage 2: placing replies, local labelling, line-end hyphens, flags and speed.

python -m benchmarks.fields [--data DIR] [PART...]
"""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from benchmarks.harness import cpu_seconds, parts_and_data
from converters import mdf
from converters.page_folder import read_folder, write_page
from converters.text_files import read_text, write_file
from dictionary import span_checks
from dictionary.book import join
from dictionary.entry import Entry, Field
from dictionary.numbers import digits
from dictionary.outcomes import FlagKind
from dictionary.page import Page
from dictionary.placing import place_entries
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from dictionary.values import Cutter
from evaluation.entries.score import MdfScore, score_mdf
from evaluation.method import Method
from headword.jobs.label import label

BORN_DIGITAL = ("yuanga", "japhug")
MODEL_LABELLED = {
    "lanman": ("p140.gold.txt", "p140.model-labelled.mdf"),
    "foochow": ("p073.model-labelled.txt", "p073.model-labelled.mdf"),
}


def gold(data: Path, name: str) -> list[Page]:
    if name in BORN_DIGITAL:
        return read_folder(data / "born-digital" / name)
    text, records = (read_text(data / "scans" / name / file) for file in MODEL_LABELLED[name])
    return [Page("p1", Transcript.of([text]), entries=mdf.parse(records).entries)]


def labelled(
    pages: Sequence[Page], corrected: Sequence[Page] = (), replies: Sequence[Page] = ()
) -> list[Page]:
    """Through `label`, from transcripts alone. The entries of `replies` stand in for a model's answers."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for page in pages:
            write_page(root / "in", Page(page.id, page.transcript))
        for page in corrected:
            write_page(root / "corrected", page)
        for page in replies:
            write_file(
                root / "chat" / f"{page.id}-fields" / "reply.txt", mdf.format_entries(page.entries or ())
            )
        write_file(root / "rules.yaml", ParseRules().to_yaml())
        settings = Settings(model=f"manual:{root / 'chat'}" if replies else "local")
        learn_from = root / "corrected" if corrected else None
        label(root / "in", root / "out", settings, rules=root / "rules.yaml", learn_from=learn_from)
        return read_folder(root / "out")


def recovered(expected: Sequence[Page], found: Sequence[Page]) -> tuple[int, int]:
    """The fields that come out with the same marker, letters and numbers in the same entry, and all."""

    def fields(pages: Sequence[Page]) -> Counter[tuple[str, int, str, str]]:
        return Counter(
            (page.id, index, item.marker, _letters(item.value))
            for page in pages
            for index, entry in enumerate(page.entries or ())
            for item in entry.fields
        )

    return (fields(expected) & fields(found)).total(), fields(expected).total()


def _letters(value: str) -> str:
    return "".join(c if c.isalpha() else digits(c) for c in regex.findall(r"[\p{L}\p{M}\p{N}]", value))


def f1(expected: Sequence[Page], found: Sequence[Page]) -> tuple[float, float]:
    """Field F1 and entry F1, in the default scoring mode."""
    texts = ([mdf.format_entries(page.entries or ()) for page in pages] for pages in (expected, found))
    total = MdfScore.pooled([score_mdf(one, other, Method()) for one, other in zip(*texts, strict=True)])
    right, wrong = total.counts["entries_tp"], total.counts["entries_fp"] + total.counts["entries_fn"]
    return total.field_f1 or 0.0, 2 * right / (2 * right + wrong)


def _rewritten(pages: Iterable[Page], change: Callable[[list[Field]], list[Field]]) -> list[Page]:
    return [
        replace(page, entries=tuple(Entry(tuple(change(list(entry.fields)))) for entry in page.entries or ()))
        for page in pages
    ]


def placing(data: Path) -> None:
    chance = random.Random(1)

    def altered(fields: list[Field]) -> list[Field]:
        def slip(letter: str) -> str:
            return chance.choice("aeiouxz") if letter.isalpha() and chance.random() < 0.03 else letter

        return [item._replace(value="".join(map(slip, item.value))) for item in fields]

    def shuffled(fields: list[Field]) -> list[Field]:
        return [
            fields[0],
            *chance.sample(fields[1:], len(fields) - 1),
            Field("nt", "Compare the entry above."),
        ]

    print("Fields that come out again: as given / 3% of letters altered / shuffled, with an invented field")
    for name in (*BORN_DIGITAL, *MODEL_LABELLED):
        pages = gold(data, name)
        versions = pages, _rewritten(pages, altered), _rewritten(pages, shuffled)
        counts = [recovered(pages, labelled(pages, replies=replies)) for replies in versions]
        print(
            f"  {name:8}",
            " / ".join(f"{right} ({right / total:.1%})" for right, total in counts),
            f"of {counts[0][1]}",
        )


def local(data: Path) -> None:
    print("Local labelling, Field F1 and entry F1")
    for name in BORN_DIGITAL:
        pages = gold(data, name)
        for first, last, scored in ((0, 1, 6), (0, 3, 6), (0, 6, 6), (9, 12, 0), (6, 12, 0)):
            test = pages[scored : scored + 6]
            fields, entries = f1(test, labelled(test, pages[first:last]))
            which = f"pages {scored + 1}-{scored + 6} after {first + 1}-{last}"
            print(f"  {name:8} {which}: {fields:.3f} {entries:.3f}")
    for name in (*BORN_DIGITAL, *MODEL_LABELLED):
        pages = gold(data, name)
        plain = [Page(page.id, Transcript.of([page.transcript.text])) for page in pages]
        scores = [*f1(pages, labelled(pages)), *f1(pages, labelled(plain))]
        print("  {:8} typography alone: {:.3f} {:.3f}; with no tags: {:.3f} {:.3f}".format(name, *scores))


def hyphens(data: Path) -> None:
    print("Line-end hyphens within a field, against the author's own spelling")
    for name in BORN_DIGITAL:
        pages = place_entries(gold(data, name))
        cutter = Cutter(pages, ParseRules(), Settings())
        values = " ".join(
            item.value for page in pages for entry in page.entries or () for item in entry.fields
        )
        counts: Counter[str] = Counter()
        for page in pages:
            for span in span_checks.fields(page):
                printed = page.transcript.text[span.start : span.end]
                for left, right in regex.findall(r"([\p{L}\p{M}-]+)-\n(?=([\p{L}\p{M}]+))", printed):
                    real = f"{left}-{right}" in values
                    if real != (left + right in values):
                        kept = f"{left}-{right}" in cutter.cut(printed, span.marker)
                        counts.update(all=1, real=real, right=kept == real)
        print(f"  {name:8} {counts['right']} of {counts['all']} decided rightly; {counts['real']} are real")


def flags(data: Path) -> None:
    print("Flags on pages 7-12 after 1-6, with one marker in ten of the replies swapped for another")
    chance = random.Random(1)
    for name in BORN_DIGITAL:
        pages = gold(data, name)
        used = [item.marker for page in pages for entry in page.entries or () for item in entry.fields[1:]]

        def swapped(fields: list[Field], used: list[str] = used) -> list[Field]:
            return [
                f._replace(marker=chance.choice(used)) if f.marker != "lx" and chance.random() < 0.1 else f
                for f in fields
            ]

        counts: Counter[str] = Counter()
        drafts = labelled(pages[6:], pages[:6], _rewritten(pages[6:], swapped))
        for truth, draft in zip(place_entries(pages[6:]), drafts, strict=True):
            right = {span.start: span.marker for span in span_checks.fields(truth)}
            wrong = {s.start for s in span_checks.fields(draft) if right.get(s.start, s.marker) != s.marker}
            starts = draft.transcript.line_starts
            flagged = {
                starts[flag.line] + flag.start
                for flag in draft.flags
                if flag.reason.kind is FlagKind.UNLIKE_CORRECTED
            }
            counts.update(wrong=len(wrong), flagged=len(flagged), both=len(wrong & flagged))
        print(
            f"  {name:8} {counts['both']} of {counts['wrong']} swaps flagged, with {counts['flagged']} flags"
        )


def speed(data: Path) -> None:
    print("CPU seconds for 100 and 1,000 pages (Yuanga and Japhug, repeated)")
    pages = [page for name in BORN_DIGITAL for page in place_entries(gold(data, name))]
    steps: dict[str, Callable[[list[Page]], object]] = {
        "join": join,
        "label": labelled,
        "label from replies": lambda book: labelled(book, replies=book),
        "learn, label one page": lambda book: labelled(
            book[:1], [replace(page, spans=None) for page in book]
        ),
    }
    for name, step in steps.items():
        seconds = []
        for size in (100, 1000):
            book = [replace(pages[index % len(pages)], id=f"p{index}") for index in range(size)]
            seconds.append(cpu_seconds(step, book))
        print(f"  {name:22} {seconds[0]:5.1f} {seconds[1]:5.1f}  ratio {seconds[1] / seconds[0]:.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (placing, local, hyphens, flags, speed)}
    chosen, data = parts_and_data(__doc__, parts)
    for name in chosen:
        parts[name](data)


if __name__ == "__main__":
    main()
