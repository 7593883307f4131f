"""Labelling on this machine: typography and the rules, and a tagger once people have corrected entries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from dictionary import span_checks
from dictionary.book import join, predecessors
from dictionary.page import RESTRICTED, Page, Span
from dictionary.page_entries import groups
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.span_ids import Mark, by_headword, marks_of
from ml_backend.labelling import enforcing, typography
from ml_backend.labelling.continuation import unfinished_marker
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.relabelling import relabelled, uncontradicted
from ml_backend.labelling.tagger import FieldScore, Tagger
from ml_backend.labelling.training import TrainingPage

_LEAST_ENTRIES = 3
"""With fewer corrected entries than this, typography does better than the tagger."""
_MOST_FOOT_LINES = 3
_MOST_REMINDER_CHARACTERS = 3_000
"""Of the corrected pages, beside a page's own first entries. It bounds the time that they take to learn."""


class LocalLabeller:
    """Learns from the corrected pages when it is built. `rules` are those in force."""

    def __init__(self, settings: Settings, rules: ParseRules, corrected: Sequence[Page] = ()) -> None:
        self._settings, self._rules, self._corrected = settings, rules, corrected
        guesses = [self._guesses(page) for page in corrected]
        self._contradicted = enforcing.contradicted(zip(corrected, guesses, strict=True), rules)
        self._openers = _openers(corrected)
        entries = sum(span.marker == "lx" for page in corrected for span in page.spans or ())
        pages = [
            TrainingPage(page, _marks(own), _labelled_end(page))
            for page, own in zip(corrected, guesses, strict=True)
        ]
        self._tagger = Tagger(pages) if entries >= _LEAST_ENTRIES else None
        self._relabel = uncontradicted(rules.relabel, corrected if self._tagger else ())

    def label(self, page: Page, previous: Page | None = None) -> Page:
        """The page with drafted spans. `previous` is the labelled page whose text it continues."""
        guesses = self._guesses(page, previous)
        marks = _marks(guesses)
        if self._tagger:
            marks = self._enforced(page, self._tagger.label(page, marks), guesses)
        return relabelled(
            replace(page, spans=by_headword(page.transcript.text, marks, self._openers)), self._relabel
        )

    def under_rules(self, draft: Page) -> Page:
        """A model's draft, changed where it goes against a rule that people have not contradicted."""
        if self._rules.entries or self._rules.looks or self._rules.captions:
            marks, guesses = marks_of(draft), [guess._replace(cue="") for guess in self._guesses(draft)]
            if (enforced := self._enforced(draft, marks, guesses)) != marks:
                draft = replace(draft, spans=by_headword(draft.transcript.text, enforced, _openers([draft])))
        return relabelled(draft, self._rules.relabel)

    def scores(self, draft: Page) -> list[FieldScore]:
        """What the tagger makes of a model's fields; nothing before there is a tagger."""
        return self._tagger.scores(draft, _marks(self._guesses(draft))) if self._tagger else []

    def rest(self, page: Page, start: int, draft: Page) -> tuple[Span, ...]:
        """The page's spans before `start`, and those of `draft` from there on, corrected in the same way."""
        kept = [span for span in page.spans or () if span.start < start or span.marker == RESTRICTED]
        start = max([start, *(span.end for span in kept if span.is_field)])
        done, marks = replace(page, spans=tuple(kept)), marks_of(draft)
        if marks_of(done) != [mark for mark in marks if mark[0] < start] and span_checks.fields(done):
            tagger = Tagger([*self._reminders(page), TrainingPage(done, marks, start)])
            guesses = self._guesses_in(draft)
            set_aside = self._contradicted | enforcing.contradicted([(done, guesses)], self._rules)
            marks = enforcing.enforced(page, tagger.label(page, marks), guesses, self._rules, set_aside)
        later = [mark for mark in marks if mark[0] >= start]
        spans = by_headword(page.transcript.text, later, self._openers | _openers([done]))
        taken = {span.id for span in kept}
        return *kept, *(replace(s, id=f"{s.id}_{s.start}") if s.id in taken else s for s in spans)

    def _guesses_in(self, draft: Page) -> list[typography.Guess]:
        """A draft's headwords, and the other guesses of typography that the draft has kept."""
        marks = marks_of(draft)
        kept = {guess[:3]: guess for guess in self._guesses(draft)}
        guesses = (kept.get(mark) or typography.Guess(*mark) for mark in marks)
        cued = [one._replace(cue=typography.HEADWORD_CUE) if one.marker == "lx" else one for one in guesses]
        captions = [one for one in kept.values() if not one.marker]
        return cued + [one for one in captions if all(e <= one.start or one.end <= s for s, e, _ in marks)]

    def _reminders(self, page: Page) -> list[TrainingPage]:
        """Some corrected text with its own fields as the guesses. It teaches to leave a good draft alone."""
        reminders, room = [], _MOST_REMINDER_CHARACTERS
        for other in reversed(self._corrected):
            if room > 0 and other.id != page.id:
                reminders.append(TrainingPage(other, marks_of(other), room))
                room -= len(other.transcript.text)
        return reminders

    def _guesses(self, page: Page, previous: Page | None = None) -> list[typography.Guess]:
        tokens = body_tokens(page)
        unfinished = unfinished_marker(previous, tokens) if previous else ""
        return typography.draft(tokens, self._settings, self._rules, unfinished)

    def _enforced(self, page: Page, marks: list[Mark], guesses: list[typography.Guess]) -> list[Mark]:
        return enforcing.enforced(page, marks, guesses, self._rules, self._contradicted)


def draft_under_rules(pages: Sequence[Page], rules: ParseRules, settings: Settings) -> list[Page]:
    """The pages with the spans and entries that typography and the accepted rules give their transcripts.

    No model is called and nothing is learned, so it is quick enough to show rules as they are edited.
    """
    labeller = LocalLabeller(settings, rules.in_force())
    previous, drafts = predecessors(pages), dict[str, Page]()
    for page in pages:
        drafts[page.id] = labeller.label(page, drafts.get(previous.get(page.id, "")))
    return join(list(drafts.values()), rules, settings)


def _marks(guesses: Iterable[typography.Guess]) -> list[Mark]:
    return [(guess.start, guess.end, guess.marker) for guess in guesses if guess.marker]


def _labelled_end(page: Page) -> int | None:
    """Where a page's fields end, if a person has labelled only its first entries."""
    end = max((span.end for span in page.spans or ()), default=0)
    return end if page.transcript.text.count("\n", end) > _MOST_FOOT_LINES else None


def _openers(pages: Iterable[Page]) -> set[str]:
    """The markers of what these pages print before their headwords."""
    return {
        span.marker
        for page in pages
        for group in groups(page)[1:]
        if any(span.marker == "lx" for span in group.fields)
        for span in takewhile(lambda span: span.marker != "lx", group.fields)
    }
