"""The editor in Chromium at 1366x768: keys and clicks for whole pages beside version 0.2.0, and its speed.

python -m benchmarks.annotating [counting] [timing] [--data DIR]

A script plays the annotator against a real Label Studio. Version 0.2.0 comes from the git history.
"""

import os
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
from converters import mdf
from converters.page_folder import read_folder
from converters.text_files import read_text, write_file
from dictionary import scripts
from dictionary.page import Page, Span
from dictionary.transcript import Transcript
from label_configs.codec import fields
from label_configs.palette import special_letters
from studio.connecting import connect
from studio.workspace import Workspace
from tests import browser
from tests.label_studio import Desk, free_port, running

RELEASE = "c822736"
SWITCH = "HEADWORD_TRAINING"
ROOT = Path(__file__).parents[1]
SCANS = {"lanman": "scans/lanman/{}.png", "lacombe": "books/lacombe/scans/{}.pdf"}
CASES = [
    ("lanman", "p140", ()),
    ("lacombe", "p289", ()),
    ("lanman", "p140", ("p141", "p142")),
    ("lacombe", "p291", ("p289", "p290")),
]
"""A book, the page that is counted, and those that were corrected before it.

Of Lanman's pages only p140 has fields, so its fields learn from no earlier page.
"""
DENSEST = "scans/macdonell/p120.jpg"


def headword(*arguments, tree=ROOT, trains=False):
    command = [sys.executable, "-m", "headword", *map(str, arguments)]
    environment = os.environ | {SWITCH: "on" if trains else "off"}
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr


@dataclass
class Case:
    """A page to correct. Both versions are given the same alphabet and the same corrected pages."""

    name: str
    page: Page
    earlier: list[Page]
    folder: Path

    @classmethod
    def prepared(cls, book, page_id, earlier_ids, data, work):
        name = f"{book} after {len(earlier_ids)} pages"
        known = {"p140" if book == "lanman" else page.id: page for page in with_fields(data, book)}
        page, *earlier = pages = [
            replace(known[one], id=one)
            if one in known
            else Page(one, Transcript.of([read_text(data / f"scans/{book}/{one}.gold.txt")]))
            for one in (page_id, *earlier_ids)
        ]
        folder = work / name
        for one in pages:
            scan, kept = data / SCANS[book].format(one.id), folder / ("right" if one is page else "corrected")
            write_file(folder / "scans" / scan.name, scan.read_bytes())
            write_file(kept / f"{one.id}.txt", "\n".join(one.transcript.body))
            if one.entries and one is not page:
                write_file(kept / f"{one.id}.mdf", mdf.format_entries(one.entries))
        text = " ".join(one.transcript.text for one in pages).lower()
        letters = {letter for letter in scripts.graphemes(text) if letter[0].isalpha()}
        write_file(folder / "alphabet.txt", " ".join(sorted(letters)))
        return cls(name, page, earlier, folder)

    @property
    def scans(self):
        return self.folder / "scans", "--alphabet", self.folder / "alphabet.txt"

    def taught(self, option):
        return (option, self.folder / "corrected") if self.earlier else ()

    def drafted(self, out, *command, tree=ROOT):
        """The page as a command drafts it. It is kept. A first page is read before any training."""
        if not (self.folder / out).exists():
            headword(*command, "--out", self.folder / out, tree=tree, trains=bool(self.earlier))
        return next(page for page in read_folder(self.folder / out) if page.id == self.page.id)

    def only(self, pages):
        ids = sorted(page.id for page in [self.page, *self.earlier])
        return "--pages", ",".join(str(ids.index(page.id) + 1) for page in pages)

    def transcribed(self, tree):
        command = "transcribe", *self.scans, *self.only([self.page]), *self.taught("--learn-from")
        return self.drafted("text" if tree == ROOT else "released text", *command, tree=tree)


def count_released(case, tree):
    """Version 0.2.0's counts for both stages, from its own drafts."""
    draft = case.transcribed(tree)
    command = "label", case.folder / "right", "--images", case.folder / "scans"
    taught = case.taught("--learn-from") if any(page.entries for page in case.earlier) else ()
    labelled = case.drafted("released labels", *command, *taught, tree=tree)
    texts = [page.transcript.text for page in case.earlier or [draft]]
    palette = special_letters(read_text(case.folder / "alphabet.txt"), texts)
    return (
        TextCorrector(Released(draft, palette), case.page.transcript).run(),
        LabelCorrector(Released(labelled, palette), case.page).run(),
    )


def count_editor(case, space, annotator):
    """Today's counts for both stages, from today's drafts. The export must then be right."""
    page, where = case.page, ("--workspace", space.path)
    case.transcribed(ROOT)
    command = "import", *case.scans, "--name", case.name, *where
    if case.earlier:
        headword(*command, *case.only(case.earlier), *case.taught("--corrected"))
    headword(*command, *case.only([page]), "--drafts", case.folder / "text")
    desk = Desk(connect(space), space.path, case.name)
    annotator.show(desk, "transcript", page.id)
    annotator.page.locator(".hw-following").wait_for()
    text = TextCorrector(Editor(annotator), page.transcript).run()
    annotator.submit()
    annotator.show(desk, "fields", page.id)
    annotator.page.locator(".hw-preview table").wait_for()
    labeller = LabelCorrector(Editor(annotator), page)
    labels = labeller.run()
    annotator.submit()

    with tempfile.TemporaryDirectory() as out:
        headword("export", case.name, "--out", out, *where)
        exported = next(one for one in read_folder(Path(out)) if one.id == page.id)
    assert exported.transcript.text == page.transcript.text
    assert labeller.fields((span.start, span.end, span.marker) for span in exported.spans) == labeller.wanted
    return text, labels


def counting(space, annotator, data, work, cases=CASES):
    tree = work / RELEASE
    if not tree.exists():
        subprocess.run(["git", "archive", "--output", work / "release.tar", RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(work / "release.tar", tree)
    for case in (Case.prepared(*row, data, work) for row in cases):
        before, now = count_released(case, tree), count_editor(case, space, annotator)
        for version, (text, labels) in (("0.2.0", before), ("today", now)):
            print(f"{case.name}, {version}: {text.total()} + {labels.total()} {dict(text + labels)}")
        print(f"{case.name}: {sum(now, Counter()).total() / sum(before, Counter()).total():.0%}", flush=True)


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
            "A {} key shows in {:.0f} ms, at worst {:.0f}; CPU {:.0f}".format(
                name, *timing.key_delays(annotator, keys)
            )
        )


def main() -> None:
    parts, data = parts_and_data(__doc__, ["counting", "timing"])
    os.environ[SWITCH] = "off"  # the backend's training would only slow the browser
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
