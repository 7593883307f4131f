"""From a page's readings to its draft: the admin's rules, each reader's fixes, the vote, spelling, flags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dictionary.line_pairing import with_geometry
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.page import Flag, Page
from dictionary.transcript import Transcript
from ml_backend.learning import second_reader
from ml_backend.learning.ensemble import Consensus, Ensemble
from ml_backend.learning.fixes import own
from ml_backend.learning.fixes.glyphs import GlyphFixes
from ml_backend.learning.flags.letters import LetterInventory
from ml_backend.learning.flags.order import HeadwordOrder
from ml_backend.learning.flags.spans import FlagSpan, carried, moved, shortened, to_flags
from ml_backend.learning.flags.word_evidence import other_readings
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.overrides import LaterRules, OwnRule
from ml_backend.learning.readers import ReaderModel, name_of
from ml_backend.learning.styled_text import StyledText
from ml_backend.loops import looping

MAX_CHARACTERS = 50_000
"""A longer reading is no printed page, and aligning it would take too long."""


@dataclass(frozen=True)
class Drafter:
    """Everything that was learned, as a function from a page's readings to its draft."""

    readers: Mapping[str, ReaderModel]
    ensembles: Mapping[tuple[str, ...], Ensemble]
    """By the names of their readers."""
    own_rules: Sequence[OwnRule]
    later_rules: LaterRules
    letters: LetterInventory
    order: HeadwordOrder
    glyphs: GlyphFixes

    def __call__(self, readings: Sequence[Page]) -> Page:
        readings, second = second_reader.split([self.glyphs.apply(page) for page in readings])
        seconds = [second] if second and usable([second]) else []
        if usable(readings):
            return self._draft(readings, seconds)
        if seconds and all(map(_failed, readings)):
            return self._draft(seconds, [])
        return next((page for page in readings if not _failed(page)), readings[0])

    def _draft(self, readings: Sequence[Page], seconds: Sequence[Page]) -> Page:
        """`seconds` holds the reading of the book's own recogniser, where that is a second reader."""
        voting = usable(readings)
        main_name, main = next(iter(voting.items()))
        hypotheses = [self._hypothesis(name, page) for name, page in voting.items()]
        opinions = [(page, self._hypothesis(name_of(0, page), page)) for page in seconds]
        earned = [
            one for page, one in opinions if second_reader.has_a_vote(page, self.readers.get(main_name))
        ]
        # What was learned of the stock recogniser's mistakes does not hold for the book's own.
        is_trained = second_reader.expected_error(main) is not None
        ensemble = Ensemble() if is_trained else self.ensembles.get(reader_names(readings), Ensemble())
        transcript, doubtful = self._voted(ensemble, [*hypotheses, *earned])
        draft = StyledText.of(transcript)
        spans, notes = self.letters.check(draft)
        spans += [*self.order.flags(draft), *doubtful]
        for page, one in opinions:
            spans += second_reader.disagreements(draft, one.styled, second_reader.unsure_places(page, draft))
        if earned and len(hypotheses) == 1:  # Outvoted by one other reader, the main one may well be right.
            spans += second_reader.disagreements(draft, hypotheses[0].styled, set())
        left_out = next((one.left_out for one in hypotheses if one.left_out), ())
        notes += [NoteKind.LEFT_OUT(text=shortened(line)) for line in left_out]
        return _joined(replace(main, transcript=transcript), readings, draft, to_flags(draft, spans), notes)

    def _hypothesis(self, name: str, page: Page) -> Hypothesis:
        """A reading after the admin's rules and its reader's fixes."""
        reader = self.readers.get(name, ReaderModel())
        if (error := second_reader.expected_error(page)) is not None:
            reader = ReaderModel(moves=reader.moves, error=error)
        rules = own.for_reading(self.own_rules, self.later_rules, page)
        return reader.hypothesis(name, own.apply(rules, StyledText.of(page.transcript)))

    def _voted(
        self, ensemble: Ensemble, hypotheses: Sequence[Hypothesis]
    ) -> tuple[Transcript, list[FlagSpan]]:
        """The text after the vote and the speller, and the flags of its doubtful words."""
        voted = Consensus.of(hypotheses, ensemble.confusions)
        suggestions = ensemble.suggestions(voted.styled)
        respelled = ensemble.speller.respelled(voted.styled, suggestions)
        transcript = own.enforce(self.own_rules, respelled, (one.raw.text for one in hypotheses)).transcript()
        draft = StyledText.of(transcript)
        spans = ensemble.flags(voted, draft, suggestions)
        if len(hypotheses) == 1:  # Among several readers, the others speak for or against a withheld fix.
            spans += _withheld_fixes(hypotheses[0], draft)
        return transcript, spans


def usable(readings: Sequence[Page]) -> dict[str, Page]:
    """The readings that have a vote, by their readers' names. One that loops has none, unless all do."""
    read = {
        name_of(position, page): page
        for position, page in enumerate(readings)
        if not _failed(page) and 0 < sum(map(len, page.transcript.lines)) <= MAX_CHARACTERS
    }
    if len(read) < 2:
        return read
    return {name: page for name, page in read.items() if not looping(page.transcript.text)} or read


def reader_names(readings: Sequence[Page]) -> tuple[str, ...]:
    return tuple(name_of(position, page) for position, page in enumerate(readings))


def _withheld_fixes(hypothesis: Hypothesis, draft: StyledText) -> Iterator[FlagSpan]:
    """Flags that offer the fixes for which the evidence did not reach."""
    spans = [
        FlagSpan(start, end, FlagKind.MAY_BE(reading=fixed))
        for edit in hypothesis.withheld
        for start, end, fixed in other_readings(hypothesis.raw, [edit])
    ]
    return moved(spans, hypothesis.raw, draft)


def _failed(page: Page) -> bool:
    return bool(page.stage1 and page.stage1.failure)


def _joined(
    draft: Page, readings: Sequence[Page], final: StyledText, flags: list[Flag], notes: list[Outcome]
) -> Page:
    """The draft with the readings' own flags and notes, and the cost of them all."""
    read = [page for page in readings if not _failed(page)]
    kept = [
        flag
        for page in read
        if page.flags
        for flag in carried(page.flags, StyledText.of(page.transcript), final)
    ]
    cost = sum(page.stage1.cost for page in readings if page.stage1)
    return replace(
        with_geometry(draft, read),
        flags=tuple(sorted({*kept, *flags})),
        notes=tuple(dict.fromkeys([*(note for page in read for note in page.notes), *notes])),
        stage1=draft.stage1 and replace(draft.stage1, cost=cost),
    )
