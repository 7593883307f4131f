"""Learns all that a drafter needs from corrected pages, in a time that does not grow with their number."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dictionary.page import Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning import ensemble, readers, second_reader
from ml_backend.learning.advising import advise
from ml_backend.learning.drafting import MAX_CHARACTERS, Drafter, reader_names, usable
from ml_backend.learning.ensemble import Ensemble
from ml_backend.learning.fixes import glyphs, own
from ml_backend.learning.fixes.evidence import Pair, latest
from ml_backend.learning.fixes.glyphs import GlyphFixes
from ml_backend.learning.flags.letters import LetterInventory
from ml_backend.learning.flags.order import HeadwordOrder
from ml_backend.learning.language_model import language_models
from ml_backend.learning.lessons import Example, Lessons
from ml_backend.learning.overrides import LaterRules, Overrides, OwnRule
from ml_backend.learning.readers import ReaderModel
from ml_backend.learning.rulebook import Rulebook
from ml_backend.learning.styled_text import StyledText

BOOK_CHARACTERS = 600_000
"""Of the latest corrected text, for the vocabulary, the alphabet and the order."""
READING_CHARACTERS = 300_000
"""Of the latest readings, for each reader's fixes."""
ENSEMBLE_CHARACTERS = 70_000
"""Of the latest readings, for the vote, the spelling and the word error model."""
ADVICE_PAGES = 20
"""Of each reader, for the confusions that an LLM is warned of."""

_RulesFor = Callable[[Page], Sequence[OwnRule]]


class _CorrectedPage(NamedTuple):
    corrected: Transcript
    truth: StyledText
    """The same text."""
    reader_names: tuple[str, ...]
    """Of all its readers, whether or not they gave a usable reading."""
    readings: dict[str, Page]
    own_rules: _RulesFor

    def text(self, reader: str) -> StyledText:
        """A reading after the admin's rules. `replace` has applied them to the correction too."""
        reading = self.readings[reader]
        return own.apply(self.own_rules(reading), StyledText.of(reading.transcript))

    @property
    def size(self) -> int:
        return len(self.truth.text) * len(self.readings)


def train(
    examples: Sequence[Example], settings: Settings, overrides: Overrides, later: LaterRules
) -> Lessons:
    """Learns each reader's fixes, then the models of the readers together, then what to flag."""
    rulebook = Rulebook(overrides)
    glyph_fixes = _glyph_fixes(examples, rulebook.own)
    book = _latest_pages(examples, partial(own.for_reading, rulebook.own, later), glyph_fixes)
    pages = latest([page for page in book if page.readings], lambda page: page.size, READING_CHARACTERS)
    by_reader: dict[str, list[_CorrectedPage]] = defaultdict(list)
    for page in pages:
        for name in page.readings:
            by_reader[name].append(page)
    pairs = {name: [Pair(page.text(name), page.truth) for page in read] for name, read in by_reader.items()}
    known = {name: readers.learn(read, min(1, 2 / len(pairs))) for name, read in pairs.items()}
    ensembles = _ensembles(book, known)
    letters = LetterInventory(settings, "".join(page.truth.text for page in book))
    drafter = Drafter(
        {name: reader.without(set(rulebook.switched_off(reader))) for name, reader in known.items()},
        {
            names: replace(one, speller=rulebook.switched(one.speller, known.values()))
            for names, one in ensembles.items()
        },
        rulebook.own,
        later,
        letters,
        HeadwordOrder(settings.alphabet, [page.truth for page in book]),
        rulebook.allowed_glyphs(glyph_fixes),
    )
    recent = [pair for read in pairs.values() for pair in read[-ADVICE_PAGES:]]
    return Lessons(
        advise([page.corrected for page in book], recent, letters, rulebook, settings),
        rulebook.rules(known, [one.speller.trusted for one in ensembles.values()], glyph_fixes),
        drafter,
    )


def _glyph_fixes(examples: Sequence[Example], rules: Sequence[OwnRule]) -> GlyphFixes:
    """What the admin's rules changed in the corrections is left to those rules."""
    learned = glyphs.learn(
        (page, one.corrected) for one in examples for page in usable(one.readings).values()
    )
    ruled = unicodedata.normalize("NFD", "".join(rule.read for rule in rules))
    return GlyphFixes({glyph: fix for glyph, fix in learned.known.items() if glyph.read not in ruled})


def _latest_pages(
    examples: Sequence[Example], rules: _RulesFor, glyph_fixes: GlyphFixes
) -> list[_CorrectedPage]:
    """Their glyphs are put right first, or a fix for one font would be learned for all."""

    def size(example: Example) -> int:
        return sum(map(len, example.corrected.lines))

    chosen = latest([one for one in examples if 0 < size(one) <= MAX_CHARACTERS], size, BOOK_CHARACTERS)
    pages = []
    for one in chosen:
        readings, _ = second_reader.split([glyph_fixes.apply(page) for page in one.readings])
        truth = StyledText.of(one.corrected)
        pages.append(_CorrectedPage(one.corrected, truth, reader_names(readings), usable(readings), rules))
    return pages


def _ensembles(
    book: Sequence[_CorrectedPage], known: Mapping[str, ReaderModel]
) -> dict[tuple[str, ...], Ensemble]:
    """An ensemble for each set of readers. There are several where a page fell back to another model."""
    read = [index for index, page in enumerate(book) if page.readings]
    tested = latest(read, lambda index: book[index].size, ENSEMBLE_CHARACTERS)
    if not tested:
        return {}
    language, held_out = language_models([page.truth.flat for page in book], tested)
    # Whole-word fixes mend their own pages far better than new ones, and would hide those mistakes from the
    # speller, which can learn them for other words too.
    known = {name: replace(reader, words={}) for name, reader in known.items()}
    learned = {}
    for names in dict.fromkeys(book[index].reader_names for index in tested):
        pages = {index: book[index] for index in tested if book[index].reader_names == names}
        hypotheses = [
            [known[name].hypothesis(name, page.text(name)) for name in page.readings]
            for page in pages.values()
        ]
        truths = [page.truth for page in pages.values()]
        learned[names] = ensemble.learn(hypotheses, truths, language, [held_out[index] for index in pages])
    return learned
