"""Pass 2: a page's fields, from a model or from this machine."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from converters.mdf import MdfFile
from dictionary import span_checks
from dictionary.letters import fold
from dictionary.outcomes import Failed, FailureKind, NoteKind, is_waiting
from dictionary.page import Origin, Page
from dictionary.page_entries import groups
from dictionary.placing import place, place_entries
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.span_ids import Mark, by_headword
from ml_backend.calls import Caller, looping
from ml_backend.labelling import asking, doubts, reply, requests
from ml_backend.labelling.asking import LOCAL
from ml_backend.labelling.examples import Examples
from ml_backend.labelling.local import from_typography
from ml_backend.labelling.relabelling import relabelled
from ml_backend.labelling.tagger import Tagger

_MOST_PAGES = 80
_LEAST_ENTRIES = 3
"""With fewer corrected entries than this, typography does better than the tagger."""


class Labeller:
    """Learns from the corrected pages, newest last, when it is built. Safe to use from several threads."""

    def __init__(
        self,
        settings: Settings,
        caller: Caller,
        rules: ParseRules,
        corrected: Sequence[Page] = (),
        introduction: Sequence[Scan] = (),
    ) -> None:
        self._settings, self._caller, self._rules = settings, caller, rules.in_force()
        self._models = asking.models(settings)
        lessons = _lessons(corrected) if settings.learn else []
        entries = sum(span.marker == "lx" for page in lessons for span in page.spans or ())
        self._tagger = Tagger(lessons) if entries >= _LEAST_ENTRIES else None
        self._openers = {
            span.marker
            for page in lessons
            for group in groups(page)[1:]
            if any(span.marker == "lx" for span in group.fields)
            for span in takewhile(lambda span: span.marker != "lx", group.fields)
        }
        """What this book prints before its headwords."""
        self._captions = doubts.captions(lessons)
        self._examples = Examples(lessons if self._models[0].is_llm else ())
        self._shared = requests.shared_by_pages(settings, rules, introduction)

    def draft(
        self, page: Page, scan: Scan | None = None, previous: Page | None = None, *, fresh: bool = False
    ) -> Page:
        """The page with spans or, if every model fails, with `stage2.failure` and none. Raises only Halt."""
        page = doubts.cleared(page)
        if page.no_text or not page.transcript.body or not self._models[0].is_llm:
            return self._locally(page)
        request = requests.for_fields(
            self._settings, self._shared, page, scan, previous, self._examples.like(page)
        )
        placed, origin = asking.ask(
            self._settings, self._caller, request, lambda text: _checked(page, text, previous), fresh=fresh
        )
        if origin.failure is None:
            return self._finished(placed or page, origin)
        if self._models[-1].is_llm or is_waiting(origin.failure):
            return replace(page, stage2=origin)
        local = self._locally(page)
        stage2 = Origin(LOCAL, cost=origin.cost, seconds=origin.seconds)
        return replace(
            local, stage2=stage2, notes=(*local.notes, NoteKind.LABELLED_LOCALLY(failure=origin.failure))
        )

    def redraft(self, draft: Page, previous: Page | None = None) -> Page:
        """An earlier draft under today's rules and lessons, with no model call.

        A corrected page, and one that a model failed, come back as they are.
        """
        origin, page = draft.stage2, doubts.cleared(draft)
        if origin and (origin.corrected or origin.failure):
            return draft
        if origin and origin.reply and not page.no_text:
            file = reply.read(origin.reply, page.transcript.text)
            return self._finished(_placed(page, file, previous), origin)
        if origin and origin.model != LOCAL and draft.spans is not None:
            return draft
        local = self._locally(page)
        return replace(
            local, stage2=origin or local.stage2, notes=(*local.notes, *doubts.fallback_notes(draft))
        )

    def _locally(self, page: Page) -> Page:
        started = time.monotonic()
        marks: list[Mark] = []
        if not page.no_text:
            marks = (
                self._tagger.label(page)
                if self._tagger
                else from_typography(page, self._settings, self._rules)
            )
        page = replace(page, spans=by_headword(page.transcript.text, marks, self._openers))
        return self._finished(page, Origin(LOCAL, seconds=time.monotonic() - started))

    def _finished(self, page: Page, origin: Origin) -> Page:
        page = replace(relabelled(page, self._rules), stage2=origin)
        return doubts.with_doubts(page, self._rules, self._captions, self._tagger if origin.reply else None)


def _lessons(corrected: Sequence[Page]) -> list[Page]:
    """With spans, in the order given. Of very many, the last ones and a sample of the others."""
    pages = [page for page in corrected if page.transcript.body and not page.no_text]
    if len(pages) > _MOST_PAGES:
        half = _MOST_PAGES // 2
        pages = pages[: -half : math.ceil(len(pages) / half)] + pages[-half:]
    placed = {page.id: page for page in place_entries(pages)}
    return [placed[page.id] for page in pages if placed[page.id].spans]


def _placed(page: Page, file: MdfFile, previous: Page | None) -> Page:
    return place(page, file.entries, file.leading, previous.overflow if previous else ())


def _checked(page: Page, text: str, previous: Page | None) -> Page:
    answer = reply.without_thoughts(text)
    if looping(answer) and not looping(page.transcript.text):
        raise Failed(FailureKind.LOOPING())
    file = reply.read(text, page.transcript.text)
    if not file.entries and not file.leading:
        said = " ".join(answer.split())[:80]
        raise Failed(FailureKind.OTHER_THAN_MDF(text=said) if said else FailureKind.NO_MDF())
    placed = _placed(page, file, previous)
    given = sum(
        len(fold(f.value)) for fields in (file.leading, *(e.fields for e in file.entries)) for f in fields
    )
    found = sum(len(fold(page.transcript.text[s.start : s.end])) for s in span_checks.fields(placed))
    if found * 5 < min(given, len(fold(page.transcript.text))):
        raise Failed(FailureKind.INVENTED())
    return placed
