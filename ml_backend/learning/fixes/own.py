"""The admin's own rules: those of `lessons.yaml`, and each `replace` that stands."""

from collections.abc import Iterable, Sequence

from dictionary.page import Page
from dictionary.transcript import Transcript
from ml_backend.learning.fixes.contexts import EDGE, Fix, Side
from ml_backend.learning.overrides import LaterRules, OwnRule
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
    """Applies the rules to what learning wrote into a draft, whose `readings` have had them already."""
    return apply(_final(rules), draft, spared="".join(readings))


def for_reading(rules: Sequence[OwnRule], later: LaterRules, reading: Page) -> Sequence[OwnRule]:
    """The rules that a reading needs.

    The book's own recogniser learned from corrected text, so it writes as the rules of that time would.
    """
    if not reading.stage1 or reading.stage1.error is None:
        return rules
    known = len(rules) - sum(rule in rules for rule in later.get(reading.stage1.recogniser, ()))
    return [*_final(rules[:known]), *rules[known:]]


def _final(rules: Sequence[OwnRule]) -> list[OwnRule]:
    """Without any rule whose text a later one writes: after ĵ to y and then ǰ to ĵ, the book has ĵ again."""
    return [
        rule
        for at, rule in enumerate(rules, 1)
        if not any(rule.read in later.printed for later in rules[at:])
    ]
