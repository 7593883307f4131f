"""What is learned of a page's readers together: their vote, the spelling after it, and what to flag.

A reader is a model that transcribes, and a hypothesis is its text after its own learned fixes. The
hypotheses are voted into a `Consensus`, the speller makes the draft of that, and the draft's doubtful
words are flagged. `learning.drafting` takes these steps, and `learn` fits a model for each.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.fixes import spelling
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.fixes.spelling import Speller, Suggestion
from ml_backend.learning.flags import word_errors
from ml_backend.learning.flags.spans import FlagSpan
from ml_backend.learning.flags.word_errors import WordErrorModel
from ml_backend.learning.flags.word_evidence import WordEvidence, gather
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.language_model import LanguageModel
from ml_backend.learning.styled_text import Edit, StyledText
from ml_backend.learning.voting.choosing import ConfusionCounts, choose, count_confusions
from ml_backend.learning.voting.formatting import with_voted_formatting
from ml_backend.learning.voting.network import align


@dataclass(frozen=True)
class Consensus:
    """The text that a vote gave."""

    styled: StyledText
    """Its letters, with their bold, italic and columns. Every `Edit` here counts its characters."""
    hypotheses: Sequence[Hypothesis]
    choices: Sequence[tuple[Edit, float]] = ()
    """Each place in `styled` that was voted on, with the probability that the vote went wrong."""

    @classmethod
    def of(cls, hypotheses: Sequence[Hypothesis], confusions: ConfusionCounts) -> "Consensus":
        """Takes the vote. `confusions` count what each reader has misread on the corrected pages."""
        if len(hypotheses) == 1:
            return cls(hypotheses[0].styled, hypotheses)
        network = align(hypotheses)
        choices = choose(network, confusions)
        edits = [edit for edit, _ in choices]
        styled = with_voted_formatting(network.base.edited(edits), hypotheses)
        placed, shift = [], 0  # the choices lie in the base hypothesis, and each edit moves those after it
        for (start, end, text), risk in choices:
            placed.append((Edit(start + shift, start + shift + len(text), text), risk))
            shift += len(text) - (end - start)
        return cls(styled, hypotheses, placed)

    def word_evidence(
        self, draft: StyledText, suggestions: Sequence[Suggestion], language: LanguageModel | None
    ) -> WordEvidence:
        """The evidence that each word of a draft is wrong. The draft was made of this consensus.

        `suggestions` are the speller's, in `styled`. One that the draft did not take is evidence too.
        """
        offsets = Offsets(differences(self.styled.flat, draft.flat))

        def moved(edit: Edit) -> Edit:
            return Edit(*offsets.span(edit.start, edit.end), edit.text)

        not_taken = []
        for one in suggestions:
            edit, misread = moved(one.edit), one.confusion[0]
            if draft.text[edit.start : edit.end] == misread:
                not_taken.append((edit, one.probability))
        choices = [(moved(edit), risk) for edit, risk in self.choices]
        return gather(draft, self.hypotheses, choices, not_taken, language)


@dataclass(frozen=True)
class Ensemble:
    """The models for one set of readers. The defaults serve until a page is corrected."""

    language: LanguageModel | None = None
    confusions: ConfusionCounts = field(default_factory=Counter)
    speller: Speller = field(default_factory=Speller)
    word_errors: WordErrorModel = field(default_factory=WordErrorModel)

    def suggestions(self, styled: StyledText) -> list[Suggestion]:
        """The respellings that the speller considers, each with its probability."""
        return self.speller.suggestions(styled.text, self.language) if self.language else []

    def flags(self, voted: Consensus, draft: StyledText, suggestions: Sequence[Suggestion]) -> list[FlagSpan]:
        """The words of the draft that are most likely to be wrong."""
        if self.word_errors.threshold is None and len(voted.hypotheses) == 1:
            return []  # With no corrections and no second reader, there is no evidence.
        return list(self.word_errors.flags(voted.word_evidence(draft, suggestions, self.language)))


def learn(
    pages: Sequence[Sequence[Hypothesis]],
    corrected: Sequence[StyledText],
    language: LanguageModel,
    held_out: Sequence[LanguageModel],
) -> Ensemble:
    """Learns the vote, the speller and the flags, each from what the one before makes of the pages.

    `pages` has each page's hypotheses, `corrected` what people made of it, and `held_out` a language model
    that has not seen it. No page is voted on with its own confusions, so its errors are those of a new page.
    """
    counts = [count_confusions(*page) for page in zip(pages, corrected, strict=True)]
    confusions: ConfusionCounts = sum(counts, Counter())
    voted = [Consensus.of(page, confusions - own) for page, own in zip(pages, counts, strict=True)]
    pairs = [Pair(page.styled, truth) for page, truth in zip(voted, corrected, strict=True)]
    speller, suggestions = spelling.learn(pairs, held_out)
    evidence = [
        page.word_evidence(speller.respelled(page.styled, own), own, model)
        for page, own, model in zip(voted, suggestions, held_out, strict=True)
    ]
    return Ensemble(language, confusions, speller, word_errors.learn(evidence, corrected))
