"""Whatever the order of runs, edits, deletions and crashes in a page folder, no edit is lost and no page is
paid for twice. The folder and its store are real; the provider is in this process, for speed."""

import io
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from PIL import Image, ImageDraw, ImageFont

from converters import text_files
from converters.page_folder import read_folder
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from headword.jobs.label import label
from headword.jobs.transcribe import transcribe
from ml_backend.engines.base import Reply, Stop, Usage
from ml_backend.engines.registry import Spec
from tests.standin import transcript_json

WORDS = {"p1": "aba", "p2": "beke", "p3": "kolo"}
pages = st.sampled_from(list(WORDS))
models = st.sampled_from(["openai", "gemini"])
refusals = st.sets(st.tuples(models, pages), max_size=3)
crashes = st.none() | st.integers(0, 24)


class Crash(BaseException):
    pass


def line_of(page):
    return f"{WORDS[page]} n. fresh water of the lower river near the village"


@cache
def picture(page):
    image, file = Image.new("L", (640, 120), 255), io.BytesIO()
    ImageDraw.Draw(image).text((20, 40), line_of(page), font=ImageFont.load_default(22))
    image.save(file, "PNG")
    return file.getvalue()


class Provider:
    def __init__(self, machine, model):
        self._machine, self._model = machine, model

    def complete(self, request):
        page = request.name
        is_refused = (self._model, page) in self._machine.refused
        self._machine.calls.append(((request.task, self._model, page), repr(request), is_refused))
        if is_refused:
            return Reply("", Stop.REFUSED, "no", Usage(10, 0, 1))
        mdf = f"\\lx {WORDS[page]}\n\\ps n.\n\\ge {line_of(page).partition('n. ')[2]}"
        return Reply(
            mdf if request.task == "fields" else transcript_json([line_of(page)]), usage=Usage(10, 0, 9)
        )


class Folder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.patch = Path(tempfile.mkdtemp()), pytest.MonkeyPatch()
        self.scans, self.out = self.root / "scans", self.root / "out"
        for page in WORDS:
            text_files.write_file(self.scans / f"{page}.png", picture(page))
        text_files.write_file(self.root / "rules.yaml", ParseRules().to_yaml())
        self.patch.setattr(Spec, "build", lambda spec, _: Provider(self, spec.engine))
        self.refused, self.calls, self.runs = set(), [], 0
        self.sent = {}
        """For each request so far, whether it was refused."""
        self.answered = set()
        """The stage, model and page of each good answer that the folder must still have."""
        self.edits = {}

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.root)

    def run(self, job, model, refused, crash, retry, voters=(), **options):
        """Every other run has a new prompt, so that the store of replies cannot hide a repeated call."""
        self.refused, self.calls, self.runs = refused, [], self.runs + 1
        chosen = Settings(model=model, voters=voters, guidelines=f"Rule {self.runs // 2}.", concurrency=1)
        replace, left, result = text_files._replace, [crash], None

        def dying(partial, path):
            for _ in range(2):  # Just before a file is replaced, or just after.
                if left[0] == 0:
                    raise Crash
                left[0] = left[0] and left[0] - 1
                if partial.exists():
                    replace(partial, path)

        with pytest.MonkeyPatch.context() as patch, suppress(Crash):
            patch.setattr(text_files, "_replace", dying)
            result = job(
                self.out if job is label else self.scans, self.out, chosen, retry_failed=retry, **options
            )
        for key, request, is_refused in self.calls:
            assert (key, request) not in self.sent or (retry and self.sent[key, request])
            assert key not in self.answered or options.get("again")
            self.sent[key, request] = is_refused
        if result and not options.get("again"):
            self.answered |= {key for key, _, is_refused in self.calls if not is_refused}
        elif options.get("again"):
            self.answered = {key for key in self.answered if key[0] != "fields"}
        return result

    @initialize(refused=refusals, crash=crashes)
    def start(self, refused, crash):
        self.run(transcribe, "openai", refused, crash, retry=False)

    @rule(model=models, votes=st.booleans(), refused=refusals, crash=crashes, retry=st.booleans())
    def transcribe(self, model, votes, refused, crash, retry):
        voters = ["gemini" if model == "openai" else "openai"] if votes else []
        before = set(self.out.glob("*.txt"))
        result = self.run(transcribe, model, refused, crash, retry, voters)
        assert before <= set(self.out.glob("*.txt"))
        if result:
            assert {*result.drafted, *result.kept, *result.failed} == set(WORDS)
            asked_in_vain = {
                page for (_, by, page), _, is_refused in self.calls if is_refused and by == model
            }
            assert asked_in_vain <= set(result.failed)

    @rule(model=models, refused=refusals, crash=crashes, retry=st.booleans(), again=st.booleans())
    def label(self, model, refused, crash, retry, again):
        if any(self.out.glob("*.txt")):
            before = self.labelled()
            self.run(label, model, refused, crash, retry, again=again, rules=self.root / "rules.yaml")
            assert before <= self.labelled()

    def labelled(self):
        return {page.id for page in read_folder(self.out) if page.stage2 and not page.stage2.failure}

    @rule(page=pages, suffix=st.sampled_from([".txt", ".mdf"]))
    def edit(self, page, suffix):
        path = self.out / f"{page}{suffix}"
        if path not in self.edits and (path.exists() or suffix == ".txt"):
            text = path.read_text(encoding="utf-8") if path.exists() else line_of(page)
            self.edits[path] = text.replace("fresh", "freshŋ")
            text_files.write_file(path, self.edits[path])

    @rule(page=pages)
    def delete(self, page):
        """Asks for the page again, and so may be paid for."""
        for path in self.out.glob(f"{page}.*"):
            path.unlink()
            self.edits.pop(path, None)
        self.answered = {key for key in self.answered if key[2] != page}

    @invariant()
    def no_edit_is_lost(self):
        assert {path: path.read_text(encoding="utf-8") for path in self.edits} == self.edits


TestFolder = Folder.TestCase
TestFolder.settings = settings(
    max_examples=25, stateful_step_count=12, phases=[Phase.generate]
)  # Shrinking takes minutes.
