"""What the two stateful tests share: a small book, and a provider that notices a page paid for twice."""

import io
import json
from collections import namedtuple
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import SimpleNamespace

from hypothesis import Phase, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from ml_backend.engines.base import Reply, Stop, Usage
from ml_backend.engines.registry import Spec
from tests.standin import transcript_json

HEADWORDS = {"p1": "aba", "p2": "beke", "p3": "kolo"}
GLOSS = "fresh water of the lower river near the village"
RULES = json.dumps({"markers": [{"marker": "lx", "description": "first"}], "rules": [], "abbreviations": []})
NO_SHRINKING = settings(phases=[Phase.generate])
"""Shrinking a failure on a real store takes minutes."""

pages = st.sampled_from(list(HEADWORDS))
models = st.sampled_from(["openai", "gemini"])
refusals = st.sets(st.tuples(models, pages), max_size=3)

Question = namedtuple("Question", "task model page")
Call = namedtuple("Call", "question request refused")


class Crash(BaseException):
    pass


def line_of(page):
    return f"{HEADWORDS[page]} n. {GLOSS}"


@cache
def picture(page):
    image, file = Image.new("L", (640, 120), 255), io.BytesIO()
    ImageDraw.Draw(image).text((20, 40), line_of(page), font=ImageFont.load_default(22))
    image.save(file, "PNG")
    return file.getvalue()


class Fuse:
    """Raises Crash at its `after`th step and at every later one, as a process stays dead. None never does."""

    def __init__(self, after=None):
        self._left = after

    def step(self):
        if self._left == 0:
            raise Crash
        self._left = self._left and self._left - 1


class Provider:
    """Stands in for every hosted model, in this process for speed."""

    def __init__(self, patch):
        patch.setattr(
            Spec, "build", lambda spec, _: SimpleNamespace(complete=partial(self._reply, spec.engine))
        )
        self.calls = []
        """Of the latest run."""
        self._refused, self._runs, self._sent, self._answered = set(), 0, {}, set()

    @property
    def guidelines(self):
        """They change at every other run, so that the store of replies cannot hide a repeated question."""
        return f"Rule {self._runs // 2}."

    @contextmanager
    def run(self, refused, *, retry, again=""):
        """One command, which may crash. Only `retry` may repeat a refused request, and only a task that is
        asked for `again` a question that was answered."""
        self._refused, self.calls, ended = refused, [], False
        self.forget(task=again)
        with suppress(Crash):
            yield
            ended = True
        self._runs += 1
        for question, request, is_refused in self.calls:
            assert (question, request) not in self._sent or (retry and self._sent[question, request])
            assert question not in self._answered
            self._sent[question, request] = is_refused
        if ended and not again:
            self._answered |= {call.question for call in self.calls if not call.refused}
        elif not ended and self.calls:  # The last reply may not have been stored.
            self._sent.pop(self.calls[-1][:2])

    def forget(self, *, task="", page=""):
        self._answered = {one for one in self._answered if one.task != task and one.page != page}

    def _reply(self, model, request):
        question = Question(request.task, model, request.name)
        self.calls.append(call := Call(question, repr(request), question[1:] in self._refused))
        if call.refused:
            return Reply("", Stop.REFUSED, "no", Usage(10, 0, 1))
        if request.task == "rules":
            return Reply(RULES, usage=Usage(10, 0, 9))
        mdf = f"\\lx {HEADWORDS[request.name]}\n\\ps n.\n\\ge {GLOSS}"
        text = mdf if request.task == "fields" else transcript_json([line_of(request.name)])
        return Reply(text, usage=Usage(10, 0, 9))
