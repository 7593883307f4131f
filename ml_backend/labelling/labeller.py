"""Pass 2: a page's fields, from a model or from this machine."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from converters.mdf import MdfFile
from dictionary import span_checks
from dictionary.letters import fold
from dictionary.outcomes import Failed, FailureKind, NoteKind, is_waiting
from dictionary.page import Origin, Page
from dictionary.placing import place, place_entries
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.calls import Caller, looping
from ml_backend.labelling import asking, flags, reply, requests
from ml_backend.labelling.asking import LOCAL
from ml_backend.labelling.examples import Examples
from ml_backend.labelling.local import LocalLabeller

_MOST_PAGES = 80
_LEAST_FOUND_SHARE = 0.2
"""Of a reply's letters. With fewer on the page, the reply is invented."""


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
        pages = _training_pages(corrected) if settings.learn else []
        self._local = LocalLabeller(settings, self._rules, pages)
        self._captions = flags.learned_captions(pages)
        self._examples = Examples(pages if self._models[0].is_llm else ())
        self._shared = requests.shared_by_pages(settings, rules, introduction)

    def draft(
        self, page: Page, scan: Scan | None = None, previous: Page | None = None, *, fresh: bool = False
    ) -> Page:
        """The page with spans or, if every model fails, with `stage2.failure` and none. Raises only Halt."""
        page = flags.cleared(page)
        if page.no_text or not page.transcript.body or not self._models[0].is_llm:
            return self._locally(page, previous)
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
        local = self._locally(page, previous)
        stage2 = Origin(LOCAL, cost=origin.cost, seconds=origin.seconds)
        return replace(
            local, stage2=stage2, notes=(*local.notes, NoteKind.LABELLED_LOCALLY(failure=origin.failure))
        )

    def redraft(self, draft: Page, previous: Page | None = None) -> Page:
        """An earlier draft under today's rules and corrections, with no model call.

        A corrected page, and one that a model failed, come back as they are.
        """
        origin, page = draft.stage2, flags.cleared(draft)
        if origin and (origin.corrected or origin.failure):
            return draft
        if origin and origin.reply and not page.no_text:
            file = reply.read(origin.reply, page.transcript.text)
            return self._finished(_placed(page, file, previous), origin)
        if origin and origin.model != LOCAL and draft.spans is not None:
            return draft
        local = self._locally(page, previous)
        return replace(
            local, stage2=origin or local.stage2, notes=(*local.notes, *flags.fallback_notes(draft))
        )

    def draft_rest(self, page: Page, start: int) -> Page:
        """The page with its spans before offset `start`, a person's, and the rest drafted again from them.

        No model is called. If one drafted the page, `page.stage2` should hold its reply.
        """
        answer = page.stage2 and page.stage2.reply
        first = self.redraft(replace(page, stage2=Origin(reply=answer) if answer else None))
        drafted = replace(flags.cleared(page), spans=self._local.rest(page, start, first), stage2=page.stage2)
        return flags.flagged(drafted, self._rules, self._captions, ())

    def _locally(self, page: Page, previous: Page | None) -> Page:
        started = time.monotonic()
        page = replace(page, spans=()) if page.no_text else self._local.label(page, previous)
        origin = Origin(LOCAL, seconds=time.monotonic() - started)
        return flags.flagged(replace(page, stage2=origin), self._rules, self._captions, ())

    def _finished(self, placed: Page, origin: Origin) -> Page:
        """A model's draft under the rules, with flags where the tagger would label it otherwise."""
        page = replace(self._local.under_rules(placed), stage2=origin)
        return flags.flagged(page, self._rules, self._captions, self._local.scores(page))


def _training_pages(corrected: Sequence[Page]) -> list[Page]:
    """The corrected pages with spans, in the order given. Of very many, the last and a sample of the rest."""
    pages = [page for page in corrected if page.transcript.body and not page.no_text]
    if len(pages) > _MOST_PAGES:
        half = _MOST_PAGES // 2
        pages = pages[: -half : math.ceil(len(pages) / half)] + pages[-half:]
    placed = {page.id: page for page in place_entries(pages)}
    return [placed[page.id] for page in pages if placed[page.id].spans]


def _placed(page: Page, file: MdfFile, previous: Page | None) -> Page:
    return place(page, file.entries, file.leading, previous.overflow if previous else ())


def _checked(page: Page, text: str, previous: Page | None) -> Page:
    """The page with a reply placed on it. Raises `Failed` if the reply is no answer."""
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
    if found < _LEAST_FOUND_SHARE * min(given, len(fold(page.transcript.text))):
        raise Failed(FailureKind.INVENTED())
    return placed
