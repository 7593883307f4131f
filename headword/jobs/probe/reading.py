"""Having models read the test images."""

import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from dictionary import markup
from dictionary.outcomes import FailureKind
from dictionary.progress import Progress
from dictionary.settings import Settings
from dictionary.wording import counted
from evaluation.probe.drawing.images import Variant
from evaluation.probe.results import Reading
from evaluation.probe.samples import Sample
from evaluation.probe.text.codes import name_of
from ml_backend.calls import Answer, Caller, Denied, Halt, failure_of, run_all
from ml_backend.calls.ledger import PROBE, typical_cost
from ml_backend.engines.base import Request, Stop
from ml_backend.engines.registry import Spec
from ml_backend.prompts import render
from ml_backend.transcription.checks import rejection
from ml_backend.transcription.replies import Unreadable, parse_reply
from ml_backend.transcription.requests import build_request
from ml_backend.workflow.estimates import Estimate
from studio.store.database import Database

_PREAMBLE = re.compile(r"\A(?:Here is|Here['’]s|Sure|Certainly|The text|The image)\b[^\n]*:\n")


@dataclass(frozen=True)
class Question:
    sample: Sample
    hinted: bool
    variant: Variant


def questions(spec: Spec, samples: Sequence[Sample], hint: bool) -> list[Question]:
    """An OCR engine takes no prompt, so no hint."""
    hints = (False, True) if hint and spec.is_llm else (False,)
    return [
        Question(sample, hinted, variant) for sample in samples for hinted in hints for variant in Variant
    ]


def _cost_of(spec: Spec, images: int, settings: Settings) -> float | None:
    each = typical_cost(spec, PROBE, settings)
    return None if each is None else each * images


@dataclass
class Session:
    """Collects the models' readings. Replies and costs go to `database` under the name `account`."""

    database: Database
    account: str
    settings: Settings
    readings: list[Reading] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    cost: float = 0.0

    def estimate(self, asked: Mapping[Spec, Sequence[Question]]) -> Estimate:
        """What it costs to ask each model its questions, if no reply is stored."""
        costs = {str(spec): _cost_of(spec, len(own), self.settings) for spec, own in asked.items()}
        images = len({(one.sample.id, one.variant) for own in asked.values() for one in own})
        caller = Caller(self.database, self.account, self.settings)
        estimate = Estimate.of(caller, images, costs, counted(images, "image"))
        return replace(estimate, sent="images of the sentences")

    def ask(self, spec: Spec, asked: Sequence[Question], progress: Progress) -> None:
        """A spent budget or an outage ends this model's turn, and keeps what it has read."""
        answers: dict[int, Answer] = {}
        unanswered = ""
        try:
            with closing(self._answers(spec, asked)) as arriving:
                for index, answer in arriving:
                    answers[index] = answer
                    progress(f"Reading with {spec}", len(answers), len(asked))
        except Denied:
            raise
        except Halt as halt:
            unanswered = f"Stopped. {halt}"
        for index, question in enumerate(asked):
            self._record(spec, question, answers.get(index) or Answer("", Stop.ERROR, unanswered))

    def _answers(self, spec: Spec, asked: Sequence[Question]) -> Generator[tuple[int, Answer], None, None]:
        """Asks the questions, and yields each answer with its index as it arrives.

        Only the settings for reaching the model apply, not a dictionary's alphabet or guidelines.
        """
        connection = self.settings.model_dump(include={"base_url", "flex", "max_cost", "concurrency"})
        caller = partial(Caller, self.database, self.account)
        callers = {flag: caller(Settings(**connection, right_to_left=flag)) for flag in (False, True)}

        def answer(index: int) -> tuple[int, Answer]:
            question = asked[index]
            return index, callers[question.sample.layout.right_to_left].ask(spec, _request(spec, question))

        return run_all(range(len(asked)), answer, callers[False].concurrency(spec))

    def _record(self, spec: Spec, question: Question, answer: Answer) -> None:
        """Keeps an answer as a reading, or a missing one as a failure. A refusal reads as no text."""
        self.cost += answer.cost
        if answer.stop in (Stop.ERROR, Stop.WAITING):
            self.failures.append(f"{spec}, {question.sample.id} {question.variant}: {failure_of(answer)}")
        else:
            text = "" if answer.stop is Stop.REFUSED else _text(spec, answer, question.sample)
            self.readings.append(Reading(str(spec), question.hinted, question.variant, question.sample, text))


def _request(spec: Spec, question: Question) -> Request:
    sample = question.sample
    request = build_request(spec, sample.scan(question.variant), Settings(plain_text=True))
    request = replace(request, is_probe=True)
    if not question.hinted:
        return request
    hint = render("probe-hint", script=name_of(sample.script), characters=sorted(set(sample.text) - {" "}))
    return replace(request, name=f"{request.name}-hinted", parts=(*request.parts, hint))


def _text(spec: Spec, answer: Answer, sample: Sample) -> str:
    """The text of an answer on one line, without fences, a preamble or tags."""
    try:
        parsed = parse_reply(answer.text, is_llm=spec.is_llm)
    except Unreadable:
        return " ".join(answer.text.split())
    text = markup.plain("\n".join(parsed.transcript.lines))
    if spec.is_llm and text.split()[:3] != sample.text.split()[:3]:
        failure = rejection(parsed, len(sample.layout.lines), wants_json=False)
        text = "" if failure and failure.kind is FailureKind.REFUSED else _PREAMBLE.sub("", text)
    return " ".join(text.split())
