"""The editor in Chromium at 1366x768: keys and clicks for whole pages beside version 0.2.0, and its speed.

python -m benchmarks.annotating [counting] [timing] [--data DIR]

A script plays the annotator against a real Label Studio. Version 0.2.0 comes from the git history.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.annotator import timing
from benchmarks.annotator.correcting import LabelCorrector, TextCorrector
from benchmarks.annotator.screens import Editor, Released
from benchmarks.first_page.books import with_fields
from benchmarks.harness import parts_and_data
from converters.page_folder import read_folder
from dictionary import scripts
from dictionary.page import Page, Span
from label_configs.codec import fields
from label_configs.palette import special_letters
from studio.connecting import connect
from studio.workspace import Workspace
from tests import browser
from tests.label_studio import Desk, free_port, running

RELEASE = "c822736"
ROOT = Path(__file__).parents[1]
SCANS = {"lanman": "scans/lanman/p140.png", "lacombe": "books/lacombe/scans/p289.pdf"}
DENSEST = "scans/macdonell/p120.jpg"


def headword(*arguments, tree=ROOT):
    command = [sys.executable, "-m", "headword", *map(str, arguments)]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr


@dataclass
class Book:
    """The first page of a book. Both versions are told its alphabet, and nothing else."""

    name: str
    page: Page
    folder: Path

    @classmethod
    def prepared(cls, name, data, work):
        scan, folder = data / SCANS[name], work / name
        page = replace(with_fields(data, name)[0], id=scan.stem)
        letters = {
            letter.lower() for letter in scripts.graphemes(page.transcript.text) if letter[0].isalpha()
        }
        for part in ("scans", "right"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        shutil.copy(scan, folder / "scans")
        (folder / "alphabet.txt").write_text(" ".join(sorted(letters)), encoding="utf-8")
        (folder / "right" / f"{page.id}.txt").write_text("\n".join(page.transcript.body), encoding="utf-8")
        return cls(name, page, folder)

    @property
    def scans(self):
        return self.folder / "scans", "--alphabet", self.folder / "alphabet.txt"


def count_released(book, tree):
    """Version 0.2.0's counts for both stages, from its own drafts."""
    text, labels = book.folder / "released text", book.folder / "released labels"
    if not labels.exists():
        headword("transcribe", *book.scans, "--out", text, tree=tree)
        headword(
            "label", book.folder / "right", "--images", book.folder / "scans", "--out", labels, tree=tree
        )
    [draft], [labelled] = read_folder(text), read_folder(labels)
    palette = special_letters(book.scans[2].read_text(encoding="utf-8"), [draft.transcript.text])
    return (
        TextCorrector(Released(draft, palette), book.page.transcript).run(),
        LabelCorrector(Released(labelled, palette), book.page).run(),
    )


def count_editor(book, space, annotator, name, *options):
    """Today's counts for both stages. What was corrected is checked against the export."""
    headword("import", *book.scans, "--name", name, "--workspace", space.path, *options)
    desk, page = Desk(connect(space), space.path, name), book.page
    annotator.show(desk, "transcript", page.id)
    annotator.page.locator(".hw-following").wait_for()
    text = TextCorrector(Editor(annotator), page.transcript).run()
    annotator.submit()
    annotator.show(desk, "fields", page.id)
    labeller = LabelCorrector(Editor(annotator), page)
    labels = labeller.run()
    annotator.submit()

    headword("export", name, "--workspace", space.path, "--out", book.folder / name)
    [exported] = read_folder(book.folder / name)
    assert exported.transcript.text == page.transcript.text
    assert labeller.fields((span.start, span.end, span.marker) for span in exported.spans) == labeller.wanted
    return text, labels


def counting(space, annotator, data, work):
    tree = work / RELEASE
    if not tree.exists():
        subprocess.run(["git", "archive", "--output", work / "release.tar", RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(work / "release.tar", tree)
    for name in SCANS:
        book = Book.prepared(name, data, work)
        before = count_released(book, tree)
        old_drafts = ["--drafts", book.folder / "released text"]
        rows = {
            "0.2.0": before,
            "the editor, 0.2.0's transcript": count_editor(book, space, annotator, f"{name} 1", *old_drafts),
            "the editor, today's drafts": count_editor(book, space, annotator, f"{name} 2"),
        }
        for row, (text, labels) in rows.items():
            share = (text + labels).total() / sum(before, Counter()).total()
            print(f"{name}, {row}: {text.total()} + {labels.total()} ({share:.0%}) {dict(text + labels)}")


def speed(space, annotator, scan):
    """The densest page with its own draft, and then with a span on each of its first 1,000 words."""
    headword("import", scan, "--name", "Densest", "--workspace", space.path)
    desk, page = Desk(connect(space), space.path, "Densest"), scan.stem

    def report(kind, size):
        started, ours = timing.opening(annotator, desk, kind, page)
        print(f"{kind}, {size}: Label Studio starts in {started:.2f} s, and {ours:.2f} s later it is ready")

    task = desk.task("transcript", page)
    report("transcript", f"{len(desk.draft('transcript', page).transcript.body)} lines")
    desk.annotate(task, desk.result(task))
    task, draft = desk.drafted_task("fields", page), desk.draft("fields", page)
    report("fields", f"{len(draft.spans)} spans")
    annotator.press(*["Tab"] * 12, "d")
    started = time.perf_counter()
    Editor(annotator).redraft()
    print(f"Drafting the rest again: {time.perf_counter() - started:.2f} s")

    words = [word.span() for word in re.finditer(r"\S+", draft.transcript.text)][:1000]
    spans = tuple(Span(*word, ("lx", "ps", "ge")[n % 3], f"s{n}") for n, word in enumerate(words))
    annotator.submit()
    desk.annotate(task, fields.encode(replace(draft, spans=spans)))
    report("fields", f"{len(spans)} spans")
    for name, keys in (("label", ["Tab", "d", "Tab", "x"] * 10), ("letter", ["F2", *"abcdefghij" * 4])):
        print(
            "A {} key shows in {:.0f} ms, at worst {:.0f}".format(name, *timing.key_delays(annotator, keys))
        )


def main() -> None:
    parts, data = parts_and_data(__doc__, ["counting", "timing"])
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        space = Workspace(Path(folder) / "workspace")
        with running("up", space.path, "--port", free_port(), "--backend-port", free_port()):
            annotator = browser.Annotator(
                chromium, connect(space).url, space.secrets.email, space.secrets.password
            )
            if "counting" in parts:
                counting(space, annotator, data.resolve(), Path(folder))
            if "timing" in parts:
                speed(space, annotator, data.resolve() / DENSEST)


if __name__ == "__main__":
    main()
