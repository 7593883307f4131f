"""From a page's readings to its draft: typefaces, each reader's fixes, the vote, spelling, flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dictionary.line_pairing import with_geometry
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Flag, Page
from ml_backend.calls import looping
from ml_backend.learning.fixes import own
from ml_backend.learning.flags.letters import Inventory
from ml_backend.learning.flags.marks import carried, flags_of, shortened
from ml_backend.learning.flags.order import Order
from ml_backend.learning.overrides import OwnRule
from ml_backend.learning.readers import Reader, name_of
from ml_backend.learning.sheet import Sheet
from ml_backend.learning.teams import Team, respelled
from ml_backend.learning.typefaces import Typefaces

MAX_CHARACTERS = 50_000
"""A longer reading is no printed page, and aligning it would take too long."""


@dataclass(frozen=True)
class Drafter:
    typefaces: Mapping[str, Typefaces]
    readers: Mapping[str, Reader]
    teams: Mapping[tuple[str, ...], Team]
    own_rules: Sequence[OwnRule]
    inventory: Inventory
    order: Order

    def __call__(self, readings: Sequence[Page]) -> Page:
        heard = usable(readings)
        if not heard:
            return next((page for page in readings if not _failed(page)), readings[0])
        voices = []
        cut: list[str] = []
        for name, page in heard.items():
            page = self.typefaces[name].apply(page) if name in self.typefaces else page
            reader = self.readers.get(name, Reader())
            voice, lines = reader.voice(name, Sheet.of(page.transcript))
            voices.append(voice)
            cut = cut or lines
        team = self.teams.get(team_of(readings), Team())
        voted = team.vote(voices)
        guesses = team.guesses(voted.sheet)
        transcript = own.apply(self.own_rules, respelled(voted.sheet, guesses, team.winners)).transcript()
        final = Sheet.of(transcript)
        marks, notes = self.inventory.check(final)
        flags = flags_of(final, [*marks, *self.order.marks(final), *team.marks(voted, final, guesses)])
        notes += [NoteKind.LEFT_OUT(text=shortened(line)) for line in cut]
        return _joined(
            replace(next(iter(heard.values())), transcript=transcript), readings, final, flags, notes
        )


def usable(readings: Sequence[Page]) -> dict[str, Page]:
    """By reader, the readings that have a say. One that loops has none, unless all do."""
    read = {
        name_of(position, page): page
        for position, page in enumerate(readings)
        if not _failed(page) and 0 < sum(map(len, page.transcript.lines)) <= MAX_CHARACTERS
    }
    if len(read) < 2:
        return read
    return {name: page for name, page in read.items() if not looping(page.transcript.text)} or read


def team_of(readings: Sequence[Page]) -> tuple[str, ...]:
    return tuple(name_of(position, page) for position, page in enumerate(readings))


def _failed(page: Page) -> bool:
    return bool(page.stage1 and page.stage1.failure)


def _joined(
    draft: Page, readings: Sequence[Page], final: Sheet, flags: list[Flag], notes: list[Outcome]
) -> Page:
    """The draft with the readings' own flags and notes, and the cost of them all."""
    read = [page for page in readings if not _failed(page)]
    kept = [
        flag for page in read if page.flags for flag in carried(page.flags, Sheet.of(page.transcript), final)
    ]
    cost = sum(page.stage1.cost for page in readings if page.stage1)
    return replace(
        with_geometry(draft, read),
        flags=tuple(sorted({*kept, *flags})),
        notes=tuple(dict.fromkeys([*(note for page in read for note in page.notes), *notes])),
        stage1=draft.stage1 and replace(draft.stage1, cost=cost),
    )
