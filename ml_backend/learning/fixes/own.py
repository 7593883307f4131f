"""The admin's own rules: those of `lessons.yaml`, and each `replace` that stands."""

from collections.abc import Iterable, Sequence

from dictionary.transcript import Transcript
from ml_backend.learning.fixes.contexts import EDGE, Fix, Side
from ml_backend.learning.overrides import OwnRule
from ml_backend.learning.styled_text import Edit, StyledText, disjoint, word_around


def replaced(rules: Iterable[OwnRule], transcript: Transcript) -> Transcript:
    """The transcript after the rules, with its lines, columns and markup kept."""
    return apply(rules, StyledText.of(transcript)).transcript()


def apply(rules: Iterable[OwnRule], styled: StyledText, spared: str = "") -> StyledText:
    """Applies the rules one after another, except to the words that are in `spared`.

    A rule that lengthens its text leaves alone what already has the longer form.
    """
    for rule in rules:
        side = Side(kind=EDGE * rule.whole_word)
        text, length = styled.text, len(rule.read)
        within = [at for at in range(len(rule.printed)) if rule.printed.startswith(rule.read, at)]
        edits = (
            Edit(at, at + length, rule.printed)
            for at in Fix(rule.read, rule.printed, side, side).places(text)
            if not any(text.startswith(rule.printed, max(at - offset, 0)) for offset in within)
            and text[slice(*word_around(text, at, at + length))] not in spared
        )
        styled = styled.edited(disjoint(edits))
    return styled


def enforce(rules: Sequence[OwnRule], draft: StyledText, readings: Iterable[str]) -> StyledText:
    """Applies the rules to what learning wrote into a draft, whose `readings` have had them already.

    A rule is passed over if a later one writes its text: after ĵ to y and then ǰ to ĵ, the book has ĵ again.
    """
    final = [
        rule
        for at, rule in enumerate(rules, 1)
        if not any(rule.read in later.printed for later in rules[at:])
    ]
    return apply(final, draft, spared="".join(readings))
