"""The admin's own rules. They come last, so that nothing learned undoes them."""

from collections.abc import Iterable

from dictionary.transcript import Transcript
from ml_backend.learning.fixes.contexts import EDGE, Fix, Side
from ml_backend.learning.overrides import OwnRule
from ml_backend.learning.sheet import Edit, Sheet, apart


def replaced(rules: Iterable[OwnRule], transcript: Transcript) -> Transcript:
    """The transcript after the rules, with its lines, columns and markup kept."""
    return apply(rules, Sheet.of(transcript)).transcript()


def apply(rules: Iterable[OwnRule], sheet: Sheet) -> Sheet:
    """One after another. A rule that lengthens its text leaves alone what already has the longer form."""
    for rule in rules:
        side = Side(kind=EDGE * rule.whole_word)
        text, length = sheet.text, len(rule.read)
        within = [at for at in range(len(rule.printed)) if rule.printed.startswith(rule.read, at)]
        edits = (
            Edit(at, at + length, rule.printed)
            for at in Fix(rule.read, rule.printed, side, side).places(text)
            if not any(text.startswith(rule.printed, max(at - offset, 0)) for offset in within)
        )
        sheet = sheet.edited(apart(edits))
    return sheet
