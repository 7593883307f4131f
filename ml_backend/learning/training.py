"""Learns all that a drafter needs from corrected pages, in a time that does not grow with their number."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dictionary.page import Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning import readers, teams, typefaces
from ml_backend.learning.advising import advise
from ml_backend.learning.drafting import MAX_CHARACTERS, Drafter, team_of, usable
from ml_backend.learning.fixes.evidence import Pair, latest
from ml_backend.learning.flags.letters import Inventory
from ml_backend.learning.flags.order import Order
from ml_backend.learning.language import languages
from ml_backend.learning.lessons import Example, Lessons
from ml_backend.learning.overrides import Overrides
from ml_backend.learning.readers import Reader
from ml_backend.learning.rulebook import Rulebook
from ml_backend.learning.sheet import Sheet
from ml_backend.learning.teams import Team

BOOK_CHARACTERS = 600_000
"""Of the latest corrected text, for the vocabulary, the alphabet and the order."""
READING_CHARACTERS = 300_000
"""Of the latest readings, for each reader's fixes."""
TEAM_CHARACTERS = 70_000
"""Of the latest readings, for the vote, the spelling and the doubts."""
TYPEFACE_PAGES = 12


class _Lesson(NamedTuple):
    """A corrected page."""

    corrected: Transcript
    truth: Sheet
    team: tuple[str, ...]
    readings: dict[str, Page]

    @property
    def size(self) -> int:
        return len(self.truth.text) * len(self.readings)


def train(examples: Sequence[Example], settings: Settings, overrides: Overrides) -> Lessons:
    sized = [(example, sum(map(len, example.corrected.lines))) for example in examples]
    chosen = latest(
        [one for one in sized if 0 < one[1] <= MAX_CHARACTERS], lambda one: one[1], BOOK_CHARACTERS
    )
    book = [
        _Lesson(
            example.corrected,
            Sheet.of(example.corrected),
            team_of(example.readings),
            usable(example.readings),
        )
        for example, _ in chosen
    ]
    pages = latest([page for page in book if page.readings], lambda page: page.size, READING_CHARACTERS)
    by_reader: dict[str, list[_Lesson]] = defaultdict(list)
    for page in pages:
        for name in page.readings:
            by_reader[name].append(page)
    faces = {
        name: typefaces.fit([(page.readings[name], page.corrected) for page in own[-TYPEFACE_PAGES:]])
        for name, own in by_reader.items()
    }
    pairs = {
        name: [Pair(Sheet.of(page.readings[name].transcript), page.truth) for page in own]
        for name, own in by_reader.items()
    }
    known = {name: readers.learn(own, min(1, 2 / len(pairs))) for name, own in pairs.items()}
    learned = _teams(book, known)
    inventory = Inventory(settings.alphabet, "".join(page.truth.text for page in book))
    rulebook = Rulebook(overrides)
    drafter = Drafter(
        faces,
        {name: reader.without(set(rulebook.switched_off(reader))) for name, reader in known.items()},
        {key: replace(team, winners=rulebook.spelling(team.winners)) for key, team in learned.items()},
        rulebook.own,
        inventory,
        Order(settings.alphabet, [page.truth for page in book]),
    )
    raw = [pair for own in pairs.values() for pair in own[-readers.MARGIN_PAGES :]]
    return Lessons(
        advise([page.corrected for page in book], raw, inventory, rulebook, settings),
        rulebook.rules(known, [team.winners for team in learned.values()]),
        drafter,
    )


def _teams(book: Sequence[_Lesson], known: Mapping[str, Reader]) -> dict[tuple[str, ...], Team]:
    """What each set of readers teaches. There are several where a page fell back to another model."""
    read = [index for index, page in enumerate(book) if page.readings]
    tested = latest(read, lambda index: book[index].size, TEAM_CHARACTERS)
    if not tested:
        return {}
    language, unseen = languages([page.truth.flat for page in book], tested)
    learned = {}
    for team in dict.fromkeys(book[index].team for index in tested):
        own = [index for index in tested if book[index].team == team]
        voices = [
            [known[name].voice(name, Sheet.of(page.transcript))[0] for name, page in book[i].readings.items()]
            for i in own
        ]
        learned[team] = teams.learn(voices, [book[i].truth for i in own], language, [unseen[i] for i in own])
    return learned
