"""Going through an entry's tokens from left to right, and taking fields from them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dictionary import markers
from dictionary.hyphens import HYPHENS
from dictionary.numbers import plain_number
from dictionary.rules import Rule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.matching import Place, RuleMatcher


class Guess(NamedTuple):
    """A field, as offsets of the page's text. With no marker, a caption."""

    start: int
    end: int
    marker: str
    rule: Rule | None = None
    """The rule that gives it, if it is more than a guess."""


class Conventions(NamedTuple):
    """What holds for all the entries of a page."""

    parts_of_speech: frozenset[str]
    meanings_are_italic: bool
    fitted: Callable[[str], str]
    """From the marker that typography suggests to the one that the book uses."""
    rules: RuleMatcher


class Cursor:
    def __init__(self, tokens: Sequence[Token], conventions: Conventions) -> None:
        self.tokens, self.conventions = tokens, conventions
        self.at = 0
        self.guesses: list[Guess] = []
        self.in_body = False
        """The form, its pronunciation and its part of speech are behind us."""
        self.in_subentry = False
        self.previous = ""
        """The marker of the last field."""
        self.expected = ""
        """The marker that a caption or the field before has announced."""
        self.announcer: Rule | None = None
        """The rule that did so."""
        self.sense = 0

    @property
    def place(self) -> Place:
        return Place(self.previous, self.in_body, self.in_subentry)

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def skip(self, at: int, wanted: Callable[[Token], bool]) -> int:
        """The index of the first token from `at` on that is not wanted."""
        while at < len(self.tokens) and wanted(self.tokens[at]):
            at += 1
        return at

    def expect(self, marker: str, rule: Rule | None = None) -> None:
        self.expected, self.announcer = marker, rule if marker else None

    def take(self, end: int, marker: str, rule: Rule | None = None) -> None:
        """Make a field of the tokens up to `end`, unless they are only signs, and move past them."""
        tokens = list(self.tokens[self.at : end])
        while tokens and (tokens[-1].text in "—–([" or (tokens[-1].text in HYPHENS and tokens[-1].spaced)):
            tokens.pop()
        if not all(token.is_sign for token in tokens):
            self.previous = marker if rule else self.conventions.fitted(marker)
            self.guesses.append(Guess(tokens[0].start, tokens[-1].end, self.previous, rule))
            self.in_body = self.in_body or markers.marker(marker).lift in ("gloss", "definition", "example")
            if marker == "se":
                self.in_body, self.in_subentry = False, True
        self.at = max(end, self.at + 1)

    def is_sense_number(self, at: int) -> bool:
        token = self.tokens[at]
        if not token.is_number or len(token.text) > 2 or not plain_number(token.text).isdecimal():
            return False
        if "\u2460" <= token.text <= "\u32bf" and not token.text.isdecimal():
            return True
        number = int(plain_number(token.text))
        set_off = token.bold or self.text(at + 1) in (".", ")")
        due = number in (1, self.sense + 1) or (number == 2 and token.bold)
        return set_off and due and (token.spaced or self.text(at - 1) in "—–(") and at + 2 < len(self.tokens)
