"""Training lines drawn in the machine's fonts, for the letters that corrected pages show too seldom."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from random import Random

import numpy as np
import regex

from dictionary.scripts import dominant_script, graphemes, has_right_to_left, script_of
from evaluation.probe.drawing.font_files import SIZE, Font
from evaluation.probe.drawing.fonts import Fonts, covers, shapes
from evaluation.probe.drawing.glyphs import shape, stamp
from evaluation.probe.text.letters import alphabet_letters, random_sentences, script_letters
from ml_backend.ocr.book.symbols import is_ideograph
from ml_backend.ocr.boxes import Array

SHORTEST_LINE = 10
"""Characters. Short lines fill the room that real ones leave in a batch."""
LEAST_WORDS = 5
"""A script with so many words on the corrected pages gets all of its everyday letters."""
NAMED_WORDS = 100
"""A script's share of the lines goes by its words. Being in the alphabet counts as so many."""
JOINED = 0.15
"""The share of single consonants that become conjuncts, in a script that has them."""
REAL_WORDS, REMIXED_WORDS = 0.2, 0.5
"""Shares of the words: the book's own, and new ones of its letters. The rest are of the listed letters."""
NUMBERS = 0.08
"""The share of those that give way to a number."""
FONT_TRIES = 6
MOST_FAILURES = 200
"""With so many lines in a row that no font draws, the machine has none for the book."""
_NOT_BOOK_TYPE = regex.compile(r"Mono|Courier|Consol|Kufi|Nastaliq|Rashi|Quran|Display|Light|Thin|Black")
_SANS = regex.compile(r"Sans|Arial|Helvet|Segoe|Verdana|Tahoma|Calibri")
_SYLLABLE = regex.compile(r"(\X*?\P{M}\p{InSC=Nukta}?)(\p{M}*)")
_CONSONANT = regex.compile(r"\p{InSC=Consonant}")
_FIRST = regex.compile(r"\p{InSC=Consonant}[\p{InSC=Virama}\p{InSC=Invisible_Stacker}](?=\p{L})")
"""The first part of a conjunct."""
_MARGIN = SIZE // 4
_LETTER_SPACING = (-0.02, 0.05)
"""In ems."""


class Words:
    """Invents words like the book's. Rare letters come more often than in the book."""

    def __init__(self, text: str, alphabet: str, random: Random) -> None:
        self._random = random
        self._real: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(set(text.split())):
            if (script := dominant_script(word)) and not any(map(is_ideograph, word)):
                self._real[script].append(word)
        listed = alphabet_letters(alphabet)
        named = set(listed)
        # A dictionary's other languages are rarely in its alphabet, and three pages lack some of any letters.
        for script, words in self._real.items():
            if len(words) >= LEAST_WORDS and (script == "Latn" or script not in named):
                listed[script] = [*listed.get(script, []), *script_letters(script)]
        if not text:
            listed["Latn"] = [*listed.get("Latn", []), *script_letters("Latn"), *"éèàêç"]
        listed = {script: letters for script, letters in listed.items() if not is_ideograph(letters[0][0])}
        self._listed = {script: random_sentences(letters, random) for script, letters in listed.items()}
        self._pieces = {script: _Pieces(words) for script, words in self._real.items()}
        self.scripts = sorted({*self._real, *listed})
        # The stock model helps with Latin, so that needs fewer lines.
        self._shares = [
            (len(self._real.get(script, ())) + NAMED_WORDS * (script in named or not text)) ** 0.5
            / (2 if script == "Latn" else 1)
            for script in self.scripts
        ]

    def line(self) -> tuple[str, str]:
        """A few words of one script, and that script."""
        script = self._random.choices(self.scripts, self._shares)[0]
        words: list[str] = []
        while len(" ".join(words)) < SHORTEST_LINE:
            words.append(self._word(script))
        return unicodedata.normalize("NFC", " ".join(words)), script

    def _word(self, script: str) -> str:
        random, luck = self._random, self._random.random()
        if script in self._pieces and luck < REAL_WORDS:
            return random.choice(self._real[script])
        if script in self._pieces and (luck < REAL_WORDS + REMIXED_WORDS or script not in self._listed):
            return self._pieces[script].word(random)
        word = next(self._listed[script], "-").split()[0]
        word = random.choices([word, word.capitalize(), word.upper()], [12, 5, 1])[0]
        if has_right_to_left(word):
            return word + random.choice(["", "", "", "", ".", ",", ":"])
        if random.random() < NUMBERS:
            word = str(random.randrange(300)) + random.choice(["", "", random.choice("⁰¹²³⁴⁵⁶⁷⁸⁹")])
        shapes = ["{}"] * 14 + ["{},", "{},", "{}.", "{}.", "{}-", "{}-", "-{}", "{};", "{}:", "({})", "[{}]"]
        return random.choice(
            [*shapes, random.choice(["{}?", "{}!", "{}/", "{}’", "{} =", "‘{}", "{} +", "*{}"])]
        ).format(word)


class _Pieces:
    """The letters of a script's words, and the marks that go with them, to be put together anew."""

    def __init__(self, words: Sequence[str]) -> None:
        clusters = [cluster for word in words for cluster in graphemes(unicodedata.normalize("NFD", word))]
        self._clusters = Counter(
            cluster for cluster in clusters if not cluster[0].isdigit() or script_of(cluster) is None
        )
        parts = [found.groups() for cluster in clusters if (found := _SYLLABLE.fullmatch(cluster))]
        self._marks = [marks for base, marks in parts if script_of(base)]
        self._firsts = [found[0] for cluster in self._clusters if (found := _FIRST.match(cluster))]
        self._choices = list(self._clusters)
        self._weights = list(accumulate(count**0.5 for count in self._clusters.values()))

    def word(self, random: Random) -> str:
        clusters = random.choices(self._choices, cum_weights=self._weights, k=random.randint(2, 6))
        return "".join(self._varied(cluster, random) for cluster in clusters)

    def _varied(self, cluster: str, random: Random) -> str:
        """Half of the letters that may bear marks get another letter's. Some consonants join another."""
        if (
            self._firsts
            and _CONSONANT.match(cluster)
            and random.random() < JOINED
            and not _FIRST.match(cluster)
        ):
            cluster = random.choice(self._firsts) + cluster
        found = _SYLLABLE.fullmatch(cluster)
        if not found or not script_of(cluster) or random.random() < 0.5:
            return cluster
        if not found[2] and not _CONSONANT.match(cluster):
            return cluster
        return str(found[1]) + random.choice(self._marks)


def drawn_lines(words: Words, random: Random) -> Iterator[tuple[str, Array]]:
    """Each line's text and its image, in which paper is 0. Ends if no font can draw them."""
    fonts = Fonts()
    by_script = {
        script: [font for font in fonts.declaring(script) if not _NOT_BOOK_TYPE.search(font.name)]
        for script in words.scripts
    }
    failures = 0
    while words.scripts and failures < MOST_FAILURES:
        text, script = words.line()
        able = [font for font in by_script[script] if covers(font, text)]
        tried = random.choices(able, list(map(_liking, able)), k=FONT_TRIES) if able else []
        font = next((font for font in tried if shapes(font, text, script, has_right_to_left(text))), None)
        failures = 0 if font else failures + 1
        if font and not (has_right_to_left(text) and regex.search(r"\d", text)):  # One direction a line.
            yield text, _drawn(text, script, font, random)


def _liking(font: Font) -> float:
    """Dictionaries are mostly set in upright faces with serifs."""
    return (1 if _SANS.search(font.name) else 3) * (5 if font.regular else 1)


def _drawn(text: str, script: str, font: Font, random: Random) -> Array:
    stamps, pen = [], 0.0
    spacing = 0 if has_right_to_left(text) or script != "Latn" else random.uniform(*_LETTER_SPACING) * SIZE
    glyphs = shape(font, text, script, has_right_to_left(text))
    for _, cluster in groupby(glyphs, key=lambda glyph: glyph.cluster):
        for glyph in cluster:
            placed = stamp(glyph, pen)
            stamps += [placed] if placed.ink.size else []
            pen += glyph.advance * (1 if placed.ink.size else random.uniform(1, 2))
        pen += spacing
    left, top = (min(each[axis] for each in stamps) - _MARGIN for axis in (1, 2))
    width = max(x + ink.shape[1] for ink, x, _ in stamps) - left + _MARGIN
    image = np.zeros((max(y + len(ink) for ink, _, y in stamps) - top + _MARGIN, width), np.uint8)
    for ink, x, y in stamps:
        place = image[y - top :, x - left :][: ink.shape[0], : ink.shape[1]]
        np.maximum(place, ink, out=place)
    return image
