"""Going through an entry's tokens from left to right, and taking fields from them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dictionary import markers
from dictionary.hyphens import HYPHENS
from dictionary.numbers import plain_number
from dictionary.rules import Rule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import captions
from ml_backend.labelling.typography.conventions import Conventions
from ml_backend.labelling.typography.matching import Place

HEADWORD_CUE, UNFINISHED_CUE = "headword", "unfinished"


class Guess(NamedTuple):
    """A field, as offsets of the page's text. With no marker, a caption."""

    start: int
    end: int
    marker: str
    rule: Rule | None = None
    """The rule that gives it, if it is more than a guess."""
    cue: str = ""
    """Names the evidence, such as a caption, where that is of a kind that seldom misleads."""


class Cursor:
    """A place among an entry's tokens, with the fields taken so far and what is expected next."""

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
        self.cue = ""
        self.sense = 0
        self.headword: Token | None = None
        """Its first word."""
        self.stem = ""
        self.has_plain_examples = False
        """Only a comma parts this entry's examples from their translations."""
        self.quotes_meanings = False
        self.meaning: Token | None = None
        self.example: Token | None = None
        """The first words of the last meaning and of the last example."""

    @property
    def place(self) -> Place:
        return Place(self.previous, self.in_body, self.in_subentry)

    @property
    def headword_script(self) -> str | None:
        return self.headword.script if self.headword else None

    def caption(self, at: int) -> captions.Caption | None:
        caption = captions.at(self.tokens, at, self.stem)
        if caption or not self.conventions.captions:
            return caption
        label = captions.label_at(self.tokens, at)
        return label if label and label.name in self.conventions.captions else None

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def word_parts(self, at: int) -> list[Token]:
        """A word's token, and its other half if a line's end breaks it. OCR may give them different types."""
        parts = [self.tokens[at]]
        for first, other in ((at - 2, at - 2), (at, at + 2)):
            word = self.tokens[first : first + 3] if first >= 0 else ()
            if len(word) == 3 and word[1].text in HYPHENS and not word[1].spaced and word[2].opens_line:
                parts += [self.tokens[other]] if word[0].script == word[2].script else []
        return parts

    def skip(self, at: int, wanted: Callable[[Token], bool]) -> int:
        """The index of the first token from `at` on that is not wanted."""
        while at < len(self.tokens) and wanted(self.tokens[at]):
            at += 1
        return at

    def expect(self, marker: str, rule: Rule | None = None, cue: str = "") -> None:
        self.expected, self.announcer, self.cue = marker, rule if marker else None, cue

    def pass_over(self, end: int, rule: Rule | None = None) -> None:
        """Move past a caption, and note that it is in no field."""
        self.guesses.append(Guess(self.tokens[self.at].start, self.tokens[end - 1].end, "", rule, self.cue))
        self.at = end

    def take(self, end: int, marker: str, rule: Rule | None = None) -> None:
        """Make a field of the tokens up to `end`, unless they are only signs, and move past them."""
        tokens = list(self.tokens[self.at : end])
        while tokens and (tokens[-1].text in "—–([" or (tokens[-1].text in HYPHENS and tokens[-1].spaced)):
            tokens.pop()
        if not all(token.is_sign for token in tokens):
            first = next(token for token in tokens if not token.is_sign)
            script = next((token.script for token in tokens if token.is_word), None)
            if marker in ("ge", "xe") and script not in (None, "Latn") and not rule:
                marker = marker[0] + "n"
            self.previous = marker if rule or self.cue == UNFINISHED_CUE else self.conventions.fitted(marker)
            self.guesses.append(Guess(tokens[0].start, tokens[-1].end, self.previous, rule, self.cue))
            kind = markers.marker(marker).lift
            self.in_body = self.in_body or kind in ("gloss", "definition", "example")
            self.meaning = first if kind in ("gloss", "definition") else self.meaning
            self.example = first if kind == "example" else self.example
            if marker == "se":
                self.in_body, self.in_subentry = False, True
        self.at = max(end, self.at + 1)

    def sense_number(self, at: int) -> int | None:
        """The index of the sense number that starts here, perhaps with a bracket."""
        is_bracketed = self.text(at) == "(" and self.text(at + 2) == ")"
        at += is_bracketed
        if at >= len(self.tokens):
            return None
        token = self.tokens[at]
        if not token.is_number or len(token.text) > 2 or not plain_number(token.text).isdecimal():
            return None
        if "\u2460" <= token.text <= "\u32bf" and not token.text.isdecimal():
            return at
        number = int(plain_number(token.text))
        set_off = (
            token.bold
            or self.text(at + 1) == "•"
            or self.text(at + 1) in ((".", ")") if token.style else (".", ")", "°"))
        )
        due = number in (1, self.sense + 1) or (number == 2 and token.bold)
        opens = token.spaced or self.text(at - 1) in "—–("
        return at if set_off and due and opens and at + 2 < len(self.tokens) else None
