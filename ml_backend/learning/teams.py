"""What is known of the readers together: how to settle their votes, the spelling, and what to doubt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.fixes import spelling
from ml_backend.learning.fixes.evidence import Pair, Tally
from ml_backend.learning.fixes.spelling import Confusion, Guess, Speller
from ml_backend.learning.flags import doubts
from ml_backend.learning.flags.doubts import Doubter, Suspects
from ml_backend.learning.flags.marks import Mark
from ml_backend.learning.language import Language
from ml_backend.learning.sheet import Edit, Sheet
from ml_backend.learning.voting import judge
from ml_backend.learning.voting.ballots import Ballot, Voice, ballot
from ml_backend.learning.voting.dressing import dressed
from ml_backend.learning.voting.judge import Judge

Chances = Sequence[tuple[Edit, float]]


@dataclass(frozen=True)
class Voted:
    sheet: Sheet
    voices: Sequence[Voice]
    close_votes: Chances = ()

    def suspects(self, final: Sheet, guesses: Sequence[Guess], language: Language | None) -> Suspects:
        """The words of the final draft. `guesses` lie in the voted sheet."""
        offsets = Offsets(differences(self.sheet.flat, final.flat))

        def moved(edit: Edit) -> Edit:
            return Edit(*offsets.span(edit.start, edit.end), edit.text)

        open_guesses = [
            (edit, guess.chance)
            for guess in guesses
            if final.text[slice(*(edit := moved(guess.edit))[:2])] == guess.confusion[0]
        ]
        close_votes = [(moved(edit), chance) for edit, chance in self.close_votes]
        return doubts.suspects(final, self.voices, close_votes, open_guesses, language)


@dataclass(frozen=True)
class Team:
    language: Language | None = None
    judge: Judge = field(default_factory=Judge)
    speller: Speller = field(default_factory=Speller)
    winners: dict[Confusion, Tally] = field(default_factory=dict)
    """The confusions that the speller may put right."""
    doubter: Doubter = field(default_factory=Doubter)

    def vote(self, voices: Sequence[Voice]) -> Voted:
        if len(voices) == 1:
            return Voted(voices[0].sheet, voices)
        cast = ballot(voices)
        return _counted(cast, self.judge.verdicts(cast, self.language))

    def guesses(self, sheet: Sheet) -> list[Guess]:
        return self.speller.guesses(sheet.text, self.language) if self.language else []

    def marks(self, voted: Voted, final: Sheet, guesses: Sequence[Guess]) -> list[Mark]:
        if self.doubter.threshold is None and len(voted.voices) == 1:  # nothing speaks against any word yet
            return []
        return list(self.doubter.marks(voted.suspects(final, guesses, self.language)))


def learn(
    pages: Sequence[Sequence[Voice]],
    corrected: Sequence[Sheet],
    language: Language,
    unseen: Sequence[Language],
) -> Team:
    """`unseen` has, for each page, a language that has not seen it."""
    voted = [Voted(voices[0].sheet, voices) for voices in pages]
    trained = Judge()
    if several := [index for index, voices in enumerate(pages) if len(voices) > 1]:
        ballots = [ballot(pages[index]) for index in several]
        trained, verdicts = judge.learn(
            ballots, [corrected[i] for i in several], [unseen[i] for i in several]
        )
        for index, cast, own in zip(several, ballots, verdicts, strict=True):
            voted[index] = _counted(cast, own)
    pairs = [Pair(page.sheet, truth) for page, truth in zip(voted, corrected, strict=True)]
    speller, winners, guesses = spelling.learn(pairs, unseen)
    suspects = [
        page.suspects(respelled(page.sheet, own, winners), own, other)
        for page, own, other in zip(voted, guesses, unseen, strict=True)
    ]
    return Team(language, trained, speller, winners, doubts.learn(suspects, corrected))


def respelled(sheet: Sheet, guesses: Sequence[Guess], allowed: Collection[Confusion]) -> Sheet:
    return sheet.edited(spelling.sure_edits(guesses, allowed))


def _counted(cast: Ballot, verdicts: Chances) -> Voted:
    sheet = dressed(cast.base.edited(edit for edit, _ in verdicts), cast.voices)
    close_votes, shift = [], 0
    for (start, end, text), chance in verdicts:
        close_votes.append((Edit(start + shift, start + shift + len(text), text), chance))
        shift += len(text) - (end - start)
    return Voted(sheet, cast.voices, close_votes)
