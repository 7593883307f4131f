"""Which rule says what a line starts."""

from collections.abc import Iterable

import regex

from dictionary import looks
from dictionary.page import Page, Span
from dictionary.rules import EntryRule

_WORD = regex.compile(r"[\p{L}\p{M}]+")


def deciding_rule(rules: Iterable[EntryRule], sign: str, look: looks.Look) -> EntryRule | None:
    """Of the rules that fit a word and the sign before it, the one with the longest sign or most traits."""
    fitting = (rule for rule in rules if rule.fits(sign, look))
    return max(fitting, key=lambda rule: (len(rule.sign), len(rule.look)), default=None)


def what_starts(rules: Iterable[EntryRule], page: Page, start: int, headword: Span) -> str | None:
    """What the rules make of a labelled entry whose first field is at `start`; None if none fits it."""
    transcript = page.transcript
    line = transcript.line_at(start)
    line_start, printed = transcript.line_starts[line], looks.printed_line(page, line)
    word = _WORD.search(transcript.text, headword.start, headword.end)
    if word is None:
        return None
    type_ = looks.type_at(printed, word.start() - line_start)
    look = looks.word_look(word[0], transcript.styles[word.start()], type_.font, type_.colour)
    rule = deciding_rule(rules, transcript.text[line_start : word.start()], look | looks.line_look(printed))
    return rule.starts if rule else None
