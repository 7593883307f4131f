"""A seeded dictionary, as what is printed and how."""

import random
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from benchmarks.round_trip.scripts import LATIN, Script
from dictionary import markup
from dictionary.markup import Style

MEANINGS = (
    "a the of to in for with river stone carry garden small house water bird night sing path old green "
    "fish moon rain basket mother yam island quickly bring light young tree fire office flat shuffle off "
    "Sunday Jump"
)
_RAISED = dict(zip("0123456789hwjn", "⁰¹²³⁴⁵⁶⁷⁸⁹ʰʷʲⁿ", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))


class Look(Enum):
    PLAIN = auto()
    NATIVE = auto()
    """In the book's script."""
    RAISED = auto()
    LOWERED = auto()
    UNDERLINED = auto()
    SPACED = auto()
    SMALL_CAPITALS = auto()
    FAUX = auto()
    """Bold or italic, in a font that has neither."""
    HIDDEN = auto()


@dataclass(frozen=True)
class Span:
    text: str
    style: Style = Style.PLAIN
    look: Look = Look.PLAIN

    @property
    def expected(self) -> str:
        if self.look in (Look.RAISED, Look.LOWERED):
            return "".join((_RAISED if self.look is Look.RAISED else _LOWERED)[each] for each in self.text)
        return {Look.UNDERLINED: self.text + "\u0331", Look.HIDDEN: ""}.get(self.look, self.text)


@dataclass(frozen=True)
class Book:
    script: Script
    seed: int
    held_out: bool
    entries: list[list[Span]]

    @property
    def name(self) -> str:
        return f"{self.script.name}-{self.seed}"

    @property
    def right_to_left(self) -> bool:
        """Of two books in such a script, one has Latin headwords and runs from left to right."""
        return self.script.right_to_left and self.seed % 2 == 1

    @property
    def font(self) -> str:
        fonts = ("Gentium Plus", "FreeSerif") if self.held_out else ("Noto Serif", "DejaVu Serif")
        return fonts[self.seed % 2]

    @property
    def native_font(self) -> str:
        return self.script.fonts[self.held_out] if self.script.fonts else self.font

    @property
    def expected(self) -> str:
        """With its tags, and a space wherever a line may break."""
        lines = (markup.write((span.expected, span.style) for span in entry) for entry in self.entries)
        return unicodedata.normalize("NFC", " ".join(lines))


def book(script: Script, seed: int, *, held_out: bool = False, entries: int = 70) -> Book:
    chance, made = random.Random(f"{script.name} {seed}"), Book(script, seed, held_out, [])
    entry = _monolingual_entry if made.right_to_left else _entry
    made.entries.extend(entry(script, chance) for _ in range(entries))
    return made


def _entry(script: Script, chance: random.Random) -> list[Span]:
    def meaning() -> str:
        return " ".join(chance.choices(MEANINGS.split(), k=chance.randint(2, 6)))

    def native(most: int) -> Span:
        return Span(" ".join(script.word(chance) for _ in range(chance.randint(1, most))), look=Look.NATIVE)

    word = LATIN.word(chance) + LATIN.word(chance)
    extras = [
        [Span("; "), native(3), Span(f" {meaning()}")],
        [Span(" ("), native(2), Span(")")],
        [Span(", see "), Span(word, look=Look.SPACED), Span(" below")],
        [Span(" "), Span(word, Style.SMALL_CAPS, Look.SMALL_CAPITALS), Span(f" {meaning()}")],
        [Span(" "), Span(word, chance.choice((Style.BOLD, Style.ITALIC)), Look.FAUX), Span(f" {meaning()}")],
        [Span(f", p. {chance.randint(1, 999)}: "), Span(meaning(), Style.ITALIC)],
    ]
    return [
        *_headword(chance),
        *(Span(" ["), native(1), Span("] "), Span(chance.choice(("n.", "v.", "adj.")), Style.ITALIC)),
        Span(f" {meaning()}"),
        *(span for extra in chance.sample(extras, 2) for span in extra),
        Span("."),
        *([Span("old", look=Look.HIDDEN)] if chance.random() < 0.1 else []),
    ]


def _headword(chance: random.Random) -> list[Span]:
    def bold(text: str, look: Look = Look.PLAIN) -> Span:
        return Span(text, Style.BOLD, look)

    first, second = bold(LATIN.word(chance)), bold(LATIN.word(chance))
    tones = [bold(chance.choice(("55", "33", "21", "214")), Look.RAISED) for _ in range(2)]
    return chance.choice(
        [
            [first],
            [first, bold(chance.choice("123"), chance.choice((Look.RAISED, Look.LOWERED)))],
            [first, tones[0], second, tones[1]],
            [first, bold("k"), bold(chance.choice("hwj"), Look.RAISED), bold("a")],
            [bold("n", Look.RAISED), bold("d"), first],
            [first, bold(chance.choice("tnldr"), Look.UNDERLINED), bold("a")],
            [bold(first.text + second.text, Look.SPACED)],
        ]
    )


def _monolingual_entry(script: Script, chance: random.Random) -> list[Span]:
    def words(most: int) -> Span:
        return Span(" ".join(script.word(chance) for _ in range(chance.randint(1, most))), look=Look.NATIVE)

    opening, closing = chance.choice(("()", "[]"))
    aside = chance.choice((str(chance.randint(1, 999)), " ".join(chance.sample(MEANINGS.split(), 2))))
    return [
        *(words(1), Span(f" {opening}"), words(2), Span(f"{closing}: "), words(5)),
        *(Span(f" {aside} "), words(4), Span(chance.choice(".!"))),
    ]
