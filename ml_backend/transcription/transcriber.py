"""Reading one page with every reader, and what to try when a reading fails."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from dictionary.errors import HeadwordError
from dictionary.line_pairing import paired
from dictionary.outcomes import FailureKind, NoteKind, Outcome, first_cause, is_waiting, may_clear
from dictionary.page import Origin, Page
from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Answer, Caller, check_model, failure_of, looping
from ml_backend.engines.base import Stop
from ml_backend.engines.hint_folder import HintFolder
from ml_backend.engines.registry import LOCAL, Spec, names_engine, parse_spec
from ml_backend.learning import Advice
from ml_backend.transcription import checks
from ml_backend.transcription.overview import Column, Overview
from ml_backend.transcription.replies import MAX_REPLY, Parsed, Unreadable, parse_reply
from ml_backend.transcription.requests import build_request, named_models

if TYPE_CHECKING:
    from ml_backend.ocr.book.model import BookModel

_WORTH_COLUMNS = (FailureKind.CUT_OFF, FailureKind.BLOCKED, FailureKind.LOOPING)


def check_readers(settings: Settings) -> None:
    """Refuse a bad spec, a missing key or a missing hint folder. Calls nobody and writes nothing."""
    for spec in dict.fromkeys(named_models(settings)):
        check_model(spec, settings)
    if settings.ocr_hint and not names_engine(settings.ocr_hint):
        HintFolder.check(settings.ocr_hint)


@dataclass(frozen=True)
class _Reading:
    parsed: Parsed = field(default_factory=lambda: Parsed(Transcript()))
    failure: Outcome | None = None
    reply: str = ""


@dataclass
class _Sheet:
    """A page being read, with what is worked out once for all its readers."""

    scan: Scan
    overview: Overview
    advice: Advice | None
    fresh: bool
    hint: str = ""
    is_column: bool = False
    answers: list[Answer] = field(default_factory=list)
    """Not yet counted in a reading's cost."""


class Transcriber:
    """Has each of a dictionary's readers read a scan."""

    def __init__(self, settings: Settings, caller: Caller, recogniser: "BookModel | None" = None) -> None:
        """With the book's own `recogniser`, `local` reads with that, and also reads beside an LLM."""
        self._settings = settings
        self._recogniser = recogniser
        self.recogniser_version = recogniser.version if recogniser else ""
        self._caller = caller
        models = named_models(settings)
        self.readers = models[: 1 + len(settings.voters)]
        self._fallbacks = models[len(self.readers) :][: len(settings.fallback_models)]
        if recogniser and self.readers[0].is_llm and LOCAL not in self.readers:
            self.readers.append(LOCAL)
        self._hint = (
            settings.ocr_hint if any(model.is_llm for model in self.readers + self._fallbacks) else ""
        )

    @property
    def concurrency(self) -> int:
        """How many pages to work on at once. While some wait for a service, others are being prepared."""
        most = max(map(self._caller.concurrency, self.readers))
        return most + most // 2 if self.readers[0].paid else most

    def estimate(self, pages: int) -> dict[str, float | None]:
        """The likely cost of each paid model that reads every page; None where no price is known."""
        specs = [*self.readers, *([parse_spec(self._hint)] if names_engine(self._hint) else [])]
        costs = {str(s): self._caller.estimate(s, "transcript", pages * specs.count(s)) for s in specs}
        return {model: cost for model, cost in costs.items() if cost != 0}

    def read(
        self,
        scan: Scan,
        advice: Advice | None = None,
        *,
        fresh: bool = False,
        earlier: Sequence[Page | None] = (),
    ) -> list[Page]:
        """One raw reading per reader. Raises Halt where no page can be read.

        A reader that has a reading in `earlier` is not asked again, whatever the prompt is by now.
        """
        try:
            overview = Overview(scan, self._settings, [*self.readers, *self._fallbacks])
        except HeadwordError as error:
            return self.damaged(scan.id, error)
        sheet = _Sheet(scan, overview, advice, fresh)
        is_sent = any(spec.kind.reader != "machine" for spec in self.readers)
        if is_sent and not scan.text_layer and not overview.printed_lines:
            blank = Page(scan.id, no_text=True, notes=(NoteKind.BLANK(),))
            return [replace(blank, stage1=self._origin(spec)) for spec in self.readers]
        asked = [spec for spec, kept in zip_longest(self.readers, earlier) if not kept]
        notes = self._add_hint(sheet) if asked != [LOCAL] or asked == self.readers else ()
        pages = []
        for index, spec in enumerate(self.readers):
            if index < len(earlier) and (kept := earlier[index]):
                pages.append(kept)
                continue
            sample = self.readers[:index].count(spec)
            page = self._first_to_succeed([spec] if index else [spec, *self._fallbacks], sheet, sample)
            pages.append(replace(page, notes=notes + page.notes) if spec.is_llm else page)
        return pages

    def damaged(self, page_id: str, error: HeadwordError) -> list[Page]:
        """The readings of a scan that cannot be decoded."""
        failure = FailureKind.DAMAGED_SCAN(detail=str(error))
        return [Page(page_id, stage1=replace(self._origin(spec), failure=failure)) for spec in self.readers]

    def _origin(self, spec: Spec) -> Origin:
        return Origin(str(spec), recogniser=self.recogniser_version if spec == LOCAL else "")

    def _first_to_succeed(self, specs: Sequence[Spec], sheet: _Sheet, sample: int) -> Page:
        failures: list[tuple[Spec, Outcome]] = []
        for spec in specs:
            reading = self._whole_or_by_columns(spec, sheet, sample)
            if not reading.failure:
                break
            failures.append((spec, reading.failure))
            if may_clear(reading.failure):
                break
        answers, sheet.answers = sheet.answers, []
        cost, seconds = sum(each.cost for each in answers), sum(each.seconds for each in answers)
        origin = replace(
            self._origin(spec),
            cost=cost,
            seconds=round(seconds, 3),
            reply=reading.reply,
            error=reading.parsed.error,
        )
        if reading.failure:
            origin = replace(origin, model=str(specs[0]), failure=_joined(failures))
            return Page(
                sheet.scan.id, notes=reading.parsed.notes, geometry=sheet.overview.geometry, stage1=origin
            )
        transcript, notes = reading.parsed.transcript, reading.parsed.notes
        if failures:
            notes += (
                NoteKind.READ_BY_FALLBACK(model=str(spec), first_model=str(specs[0]), failure=failures[0][1]),
            )
        geometry = reading.parsed.geometry or paired(sheet.overview.geometry, (), transcript.lines)
        flags = reading.parsed.flags
        if spec.kind.reader != "machine":
            notes += checks.line_count_notes(transcript, sheet.overview.printed_lines, self._settings)
            flags += sheet.overview.damage_flags(transcript, geometry)
        return Page(
            sheet.scan.id,
            transcript,
            no_text=not transcript.lines,
            flags=flags,
            notes=notes,
            geometry=geometry,
            stage1=origin,
        )

    def _whole_or_by_columns(self, spec: Spec, sheet: _Sheet, sample: int) -> _Reading:
        """A dense page is read by columns, and any other whole. Where one way fails, the other is tried."""
        if self._settings.order is Order.ROWS or spec.kind.reader != "service":
            return self._ask(spec, sheet, sample)
        if spec.is_llm and (crops := sheet.overview.dense_columns):
            readings = self._each_column(spec, sheet, sample, crops)
            if not (failure := readings[-1].failure):
                return _merged(readings, crops)
            return readings[-1] if may_clear(failure) else self._ask(spec, sheet, sample)
        whole = self._ask(spec, sheet, sample)
        if not whole.failure or first_cause(whole.failure) not in _WORTH_COLUMNS:
            return whole
        if not (crops := sheet.overview.columns()):
            return whole
        # The hint is of the whole page, and may be what the model failed on.
        readings = self._each_column(spec, replace(sheet, hint=""), sample, crops)
        if failure := readings[-1].failure:
            both = FailureKind.THEN_COLUMN(earlier=whole.failure, number=len(readings), failure=failure)
            return replace(whole, failure=both)
        return _merged(readings, crops, NoteKind.READ_BY_COLUMNS(failure=whole.failure))

    def _each_column(self, spec: Spec, sheet: _Sheet, sample: int, crops: list[Column]) -> list[_Reading]:
        """Up to the first that fails."""
        readings = []
        for crop in crops:
            readings.append(self._ask(spec, replace(sheet, scan=crop.scan, is_column=True), sample))
            if readings[-1].failure:
                break
        return readings

    def _ask(self, spec: Spec, sheet: _Sheet, sample: int) -> _Reading:
        request = build_request(
            *(spec, sheet.scan, self._settings, sheet.advice),
            hint=sheet.hint,
            sample=sample,
            is_column=sheet.is_column,
        )
        if spec == LOCAL:
            request = replace(request, recogniser=self._recogniser)
        answer = self._caller.ask(spec, request, fresh=sheet.fresh)
        sheet.answers.append(answer)
        if failure := failure_of(answer):
            is_stuck = answer.stop is Stop.CUT_OFF and looping(answer.text[-MAX_REPLY:])
            return _Reading(
                failure=FailureKind.IN_A_LOOP(failure=failure) if is_stuck else failure, reply=answer.text
            )
        parsed = Parsed(Transcript())
        try:
            parsed = parse_reply(answer.text, is_llm=spec.is_llm, right_to_left=self._settings.right_to_left)
        except Unreadable as error:
            failure = FailureKind.UNREADABLE(detail=str(error))
        else:
            if spec.kind.reader != "machine":
                wants_json = request.schema is not None and spec.paid
                failure = checks.rejection(parsed, sheet.overview.printed_lines, wants_json=wants_json)
            elif not parsed.transcript.lines and sheet.overview.printed_lines:
                failure = FailureKind.NOTHING_RECOGNISED(model=str(spec))
            if not failure:
                return _Reading(parsed, reply=answer.text)
        self._caller.reject(answer, failure)
        if spec.kind.reader == "person":
            failure = FailureKind.REPLY_TURNED_DOWN(detail=str(failure))
        return _Reading(Parsed(Transcript(), parsed.notes), failure, answer.text)

    def _add_hint(self, sheet: _Sheet) -> tuple[Outcome, ...]:
        """Returns a note if there should be a hint and is none."""
        if not self._hint:
            return ()
        if names_engine(self._hint):
            spec = parse_spec(self._hint).for_task("transcript")
            reading = self._ask(spec, replace(sheet, advice=None, fresh=False), 0)
            sheet.hint = reading.parsed.raw or "\n".join(reading.parsed.transcript.lines)
            reason = reading.failure or FailureKind.EMPTY_HINT()
        else:
            sheet.hint, reason = self._hint_folder.text(sheet.scan.id), FailureKind.NO_HINT_FILE()
        return () if sheet.hint else (NoteKind.NO_HINT(failure=reason),)

    @cached_property
    def _hint_folder(self) -> HintFolder:
        return HintFolder(self._hint)


def _joined(failures: list[tuple[Spec, Outcome]]) -> Outcome:
    """Each model's failure in turn. A page that waits for a person says so first, whatever failed before."""
    *earlier, (model, last) = failures
    if not earlier:
        return last
    if is_waiting(last):
        return FailureKind.WAITING_AFTER(failure=last, earlier=_joined(earlier))
    return FailureKind.THEN_MODEL(earlier=_joined(earlier), model=str(model), failure=last)


def _merged(columns: list[_Reading], crops: list[Column], *notes: Outcome) -> _Reading:
    """One reading of the page. A book page's first crop shows its header, and its last one its footer.

    What a model takes for the header or footer of another crop is a line of that column, and stays there.
    """
    header: list[str] = []
    footer: list[str] = []
    body = []
    for _, on_leaf in groupby(zip(crops, columns, strict=True), key=lambda pair: pair[0].leaf):
        parts = [column.parsed.transcript for _, column in on_leaf]
        header += parts[0].header
        footer += parts[-1].footer
        parts[0] = replace(parts[0], header=())
        parts[-1] = replace(parts[-1], footer=())
        body += [part.lines for part in parts if part.lines]
    transcript = Transcript(tuple(header), tuple(body), tuple(footer))
    notes = (*notes, *(note for column in columns for note in column.parsed.notes))
    return _Reading(
        Parsed(transcript, notes), reply=json.dumps([c.reply for c in columns], ensure_ascii=False)
    )
