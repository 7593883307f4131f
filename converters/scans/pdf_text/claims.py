"""Checking what a font calls its glyphs against what they draw.

Fonts from before Unicode put `ŋ` in the place of `N`, and some PDFs give a glyph no letter at all.
"""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import NamedTuple
from weakref import WeakKeyDictionary

from converters.scans.pdf_text.fonts import Font
from converters.scans.pdf_text.ink import Ink
from converters.scans.pdf_text.painting import UNNAMED, Glyph
from converters.scans.pdf_text.raising import LOWERED, RAISED
from converters.scans.pdf_text.shapes.likeness import FAR, INDEX, RARITY, Likeness, Match, likenesses
from converters.scans.pdf_text.shapes.repertoire import ALPHABETS, MARKS, SMALL_CAPITAL
from converters.scans.pdf_text.spelling import SPACING_ACCENTS, characters
from dictionary.markup import Style
from dictionary.scan import Doubt
from dictionary.scripts import MIRRORED, script_of

# Distances between shapes, as `likeness.py` measures them.
CLOSE = 1.6
"""Within this a glyph is surely the character."""
KNOWN = 3.0
"""Within this it probably is."""
STRANGE = 5.0
"""Beyond this it is surely not, unless the typeface is a fancy one."""
ALIEN = 9.0
"""Beyond this it is not, even in a font that is otherwise sound: so some PDFs name a ligature."""
LIE = 2.0
"""A font lies where another character is this much nearer than the one that it names."""
FURTHER_LIE = 0.9
"""The same, in a font that has been caught once."""
SURE = 0.65
"""Within this of a phonetic letter, a glyph needs no other lie in its font to be doubted."""
OTHER_ALPHABET = 1.0
"""Added to a font's distance from Greek or Cyrillic, since most are Latin."""

BOLD = 0.4
ITALIC = 0.6
"""From these on, by `Bank.bold_and_italic`, a font is that."""
BOLDER = 0.3
"""A font with a name of its own must also be this much bolder than the page's usual one."""
FEWEST_FOR_A_FACE = 3
"""So many of its letters must be seen before their shapes overrule such a font's name."""

SMALL = 1.2
"""A small capital is less than this many times as high as an `x`."""
SMALL_ALONE = 0.6
"""In ems, where the font shows no such letter."""
MOSTLY = 0.6
X_HEIGHT = 0.56
"""In ems. A letter that is read as a capital, but is no taller, is the small letter of that shape."""

_ALSO_DRAWN_AS = {"1": "ɪı", "0": "o", "f": "ƒ", "v": "ʋ", "-": "–", "'": "’", '"': "”", "^": "ˆ", "~": "˜"}
_LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "ffi": "ﬃ", "ffl": "ﬄ"}
_IN_IPA = dict(zip("BGHILNRY", "ʙɢʜɪʟɴʀʏ", strict=True))
_EIGHT_BIT = frozenset(
    bytes(range(32, 256)).decode("cp1252", "ignore") + bytes(range(128, 256)).decode("mac_roman")
)
_SYMBOL_CODES = range(0xF021, 0xF100)
"""Where Windows puts the 8-bit codes of a font that it takes for symbols."""
_SHORT_LETTERS = frozenset("acemnorsuvwxz")
_KNOWN_SCRIPTS = (None, "Latn", "Grek", "Cyrl")

_likeness_of: WeakKeyDictionary[Ink, Likeness] = WeakKeyDictionary()


class Verdict(NamedTuple):
    text: str
    doubt: Doubt = Doubt.NONE
    style: Style = Style.PLAIN
    as_mark: str = ""


@dataclass(frozen=True)
class _Claim:
    """One glyph of a font, and what the font calls it."""

    text: str
    ink: Ink
    has_width: bool

    @cached_property
    def is_missing(self) -> bool:
        return not self.text.strip() or self.text == UNNAMED or unicodedata.category(self.text[0]) == "Co"

    @cached_property
    def can_be_checked(self) -> bool:
        """Whether its name is compared with its shape.

        Accented and phonetic letters that no old font could name are trusted, as are other scripts.
        """
        is_phonetic = "\u0250" <= self.text <= "\u036f"
        is_known = _LIGATURES.get(self.text, self.text) in INDEX and not is_phonetic
        return self.is_missing or is_known or self.text in _EIGHT_BIT

    @cached_property
    def is_a_known_letter(self) -> bool:
        return len(self.text) == 1 and self.text.isalpha() and _base(self.text) in INDEX

    @property
    def likeness(self) -> Likeness:
        return _likeness_of[self.ink]

    @cached_property
    def distance(self) -> float:
        """How far its shape is from the nearest form in which a sound font may draw its name."""
        if self.is_missing:
            return FAR
        text = self.text
        if self.is_mark:
            return 0 if text in SPACING_ACCENTS and self.nearest(0).text in SPACING_ACCENTS[text] else FAR
        forms = [_LIGATURES.get(text, text), *_ALSO_DRAWN_AS.get(text, "")]
        forms += [table[text] for table in (RAISED, LOWERED, MIRRORED) if text in table]
        forms += [text.upper(), self._small_capital] if text.isalpha() else []
        distances = (self.likeness.distance_to(form) for form in forms)
        return min((distance for distance in distances if distance is not None), default=0)

    @cached_property
    def is_mark(self) -> bool:
        return not self.has_width and self.likeness.alone is not None

    def nearest(self, alphabet: int) -> Match:
        alone = self.likeness.alone
        return alone.nearest if alone and self.is_mark else self.likeness.nearest(alphabet)

    def is_false(self, margin: float) -> bool:
        """Whether some other character fits its shape better than its name does, by this margin."""
        if self.distance < margin:
            return False
        nearest = min(self.nearest(alphabet).distance for alphabet in range(len(ALPHABETS)))
        if self.distance == FAR and not (self.is_missing or self.is_mark or self.likeness.marks):
            return nearest < CLOSE  # Its accent may only touch it.
        return nearest < KNOWN and self.distance - nearest > margin * max(1, nearest / CLOSE * 1.5)

    def is_a_borrowed_sign(self, lies: bool) -> bool:
        """Whether a sign of unknown shape, such as `∂`, has an accent or is in a font that lies."""
        is_sign = self.text in _EIGHT_BIT and self.text not in INDEX and not self.text.isalpha()
        return is_sign and not self.is_missing and (lies or bool(self.likeness.marks))

    def is_a_near_miss(self) -> bool:
        """Whether `t` is surely drawn as `ʈ`, or `?` as `ʔ`, which differ too little for `is_false`."""
        if not self.text.isascii() or self.is_missing or self.is_mark or self.distance < FURTHER_LIE:
            return False
        distance, text = self.nearest(0)
        return text.isalpha() and not text.isascii() and distance < min(SURE, self.distance - FURTHER_LIE)

    def is_its_variant(self, margin: float) -> bool:
        """Whether `v` is drawn as `ʋ`, or `f` as `ƒ`. Within the margin, that is a matter of taste."""
        if not self.text.isalpha() or self.text not in _ALSO_DRAWN_AS or self.likeness.italic > ITALIC:
            return False
        own, variant = (self.likeness.whole[INDEX[each]] for each in (self.text, _ALSO_DRAWN_AS[self.text]))
        return bool(variant + margin < own)

    def is_small_capital(self, limit: float) -> bool:
        """Whether it draws a small capital. `limit` is the height from which a capital is a full one."""
        if not (self.text.isascii() and self.text.isalpha() and len(self.text) == 1):
            return False
        if self.text.isupper():
            return self.ink.top < limit
        distances = self.likeness.whole
        return bool(distances[INDEX[self._small_capital]] + FURTHER_LIE < distances[INDEX[self.text]])

    def as_drawn(self) -> str:
        """Its text, with a bracket facing as it is drawn.

        Right-to-left text may name a bracket by its mirror image.
        """
        pair = [each for each in (self.text, MIRRORED.get(self.text, "")) if each in INDEX]
        return min(pair, key=lambda each: self.likeness.whole[INDEX[each]]) if len(pair) == 2 else self.text

    def as_coded(self) -> str:
        """The letter of a symbol font's code, if it draws that letter."""
        if len(self.text) != 1 or ord(self.text) not in _SYMBOL_CODES:
            return ""
        plain = _Claim(bytes([ord(self.text) & 0xFF]).decode("cp1252", "replace"), self.ink, self.has_width)
        is_true = plain.text.isalnum() and plain.distance < min(CLOSE, self.nearest(0).distance + RARITY)
        own = self.likeness.distance_to(plain.text) if is_true else None
        return plain.text if own is not None and own <= plain.distance else ""

    @property
    def _small_capital(self) -> str:
        return _base(self.text).lower() + SMALL_CAPITAL


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


def check_claims(glyphs: list[Glyph]) -> None:
    """Put right the text and the style of each glyph. A shape is looked at once for the book."""
    uses: dict[Font, dict[tuple[str, Ink, bool], list[Glyph]]] = defaultdict(lambda: defaultdict(list))
    for glyph in glyphs:
        if glyph.ink and not glyph.actual:
            uses[glyph.pen.font][glyph.text, glyph.ink, glyph.has_width].append(glyph)
    claims = {font: [_Claim(*key) for key in own] for font, own in uses.items()}
    new = {
        claim.ink: None
        for font, own in claims.items()
        for claim in own
        if claim.ink not in _likeness_of
        and (claim.can_be_checked or (font.is_nameless and claim.is_a_known_letter))
    }
    _likeness_of.update(zip(new, likenesses(list(new)), strict=True))
    usual = max(uses, key=lambda font: sum(map(len, uses[font].values())), default=None)
    usual_weight = fmean([letter.bold for letter in _letters(claims[usual])] or [0]) if usual else 0
    faces = {font: _face(font, _letters(own), usual_weight) for font, own in claims.items()}
    for font, own in claims.items():
        for verdict, alike in zip(_verdicts(font, own), uses[font].values(), strict=True):
            for glyph in alike if verdict != Verdict(alike[0].text) else ():
                glyph.text, glyph.doubt, glyph.as_mark = verdict.text, verdict.doubt, verdict.as_mark
                glyph.style |= verdict.style
    for glyph in glyphs:
        if glyph.pen.font.is_mathematical and not glyph.text.isalpha():
            glyph.style &= ~Style.ITALIC
        elif face := faces.get(glyph.pen.font):
            glyph.style |= face


def _letters(claims: list[_Claim]) -> list[Likeness]:
    """The shapes of the letters that show whether a font is bold or italic: the ASCII ones, if it has any."""
    known = [c for c in claims if c.is_a_known_letter and c.ink in _likeness_of and c.distance < KNOWN]
    return [claim.likeness for claim in [claim for claim in known if claim.text.isascii()] or known]


def _face(font: Font, letters: list[Likeness], usual_weight: float) -> Style:
    """Bold and italic as the letters show them, where the font's name may not."""
    if len(letters) < (1 if font.is_nameless else FEWEST_FOR_A_FACE):
        return Style.PLAIN
    least = BOLD if font.is_nameless else max(BOLD, usual_weight + BOLDER)
    bold = fmean(letter.bold for letter in letters) > least
    italic = fmean(letter.italic for letter in letters) > ITALIC
    return (Style.BOLD if bold else Style.PLAIN) | (Style.ITALIC if italic else Style.PLAIN)


def _verdicts(font: Font, claims: list[_Claim]) -> list[Verdict]:
    """What each glyph of one font on one page is, in the order of `claims`."""
    checked = [claim for claim in claims if claim.can_be_checked]
    if any(script_of(claim.text) not in _KNOWN_SCRIPTS for claim in claims):
        # Its unnamed glyphs are forms of that script's letters.
        checked = [claim for claim in checked if not claim.is_missing]
    named = [claim for claim in checked if not claim.is_missing]
    lies = font.lies = font.lies or any(claim.is_false(LIE) for claim in named)
    margin = FURTHER_LIE if lies else LIE
    false = [
        each
        for each in checked
        if each.is_false(margin)
        or each.is_a_near_miss()
        or each.is_its_variant(margin)
        or each.is_a_borrowed_sign(lies)
    ]
    strange = [claim for claim in named if claim not in false and claim.distance > STRANGE]
    if not lies and len(strange) < len(named) / 3:
        strange = [
            claim
            for claim in strange
            if claim.distance > ALIEN and not claim.likeness.marks and claim.text.isascii()
        ]
    alphabet = min(
        range(len(ALPHABETS)),
        key=lambda each: OTHER_ALPHABET * bool(each) + sum(claim.nearest(each).distance for claim in false),
    )
    verdicts = _sound([claim for claim in named if claim not in false], lies)
    verdicts |= {claim: Verdict(claim.text, Doubt.UNKNOWN) for claim in strange}
    for claim in false:
        verdicts[claim] = _read(claim, alphabet)
    return [_with_mark(claim, verdicts.get(claim) or _unread(claim)) for claim in claims]


def _read(claim: _Claim, alphabet: int) -> Verdict:
    """What a misnamed glyph is, by its shape."""
    if not alphabet and (coded := claim.as_coded()):
        return Verdict(coded)
    distance, text = claim.nearest(alphabet)
    if claim.ink.top < X_HEIGHT and text.isupper():
        text = _IN_IPA.get(text, text.lower())
    return Verdict(characters(text), Doubt.MISNAMED if distance < KNOWN else Doubt.UNKNOWN)


def _with_mark(claim: _Claim, verdict: Verdict) -> Verdict:
    """The verdict, with the accent that a doubtful glyph would be if it lay over or under a letter.

    TeX's phonetic accents have a width and the name of some sign. Only their place shows what they are.
    """
    if not verdict.doubt or not claim.has_width or claim.ink not in _likeness_of:
        return verdict
    alone = claim.likeness.alone
    return verdict._replace(as_mark=MARKS[alone.shape.text]) if alone else verdict


def _sound(claims: list[_Claim], lies: bool) -> dict[_Claim, Verdict]:
    """The verdicts on glyphs that are rightly named.

    A capital that is drawn small is a small capital, but in a phonetic font it is a letter of its own.
    """
    short = [claim.ink.top for claim in claims if claim.text in _SHORT_LETTERS and claim.distance < KNOWN]
    limit = SMALL * median(short) if short else SMALL_ALONE
    small = [claim for claim in claims if claim.is_small_capital(limit) and claim.distance < KNOWN]
    is_phonetic = sum(claim.text in _IN_IPA for claim in small) >= len(small) * (MOSTLY if lies else 1)
    verdicts = {claim: Verdict(claim.as_drawn()) for claim in claims}
    for claim in small:
        if is_phonetic and claim.text in _IN_IPA:
            verdicts[claim] = Verdict(_IN_IPA[claim.text], Doubt.MISNAMED)
        else:
            verdicts[claim] = Verdict(claim.text, style=Style.SMALL_CAPS)
    return verdicts


def _unread(claim: _Claim) -> Verdict:
    """The verdict on a glyph that was not read from its shape.

    A private character is kept, since a community may have given it a meaning.
    """
    if claim.is_missing or UNNAMED in claim.text:
        return Verdict(claim.text.strip() or UNNAMED, Doubt.UNKNOWN)
    return Verdict(claim.text)
