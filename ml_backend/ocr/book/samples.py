"""Lines as the head is trained on them: run through the trunk once, and kept in memory."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from dictionary.markup import Style
from ml_backend.ocr.book.codec import OTHER, Codec
from ml_backend.ocr.book.frames import Sample, Standardiser
from ml_backend.ocr.book.images import LineImage, distorted, fitted, room_for
from ml_backend.ocr.book.pages import Line
from ml_backend.ocr.book.symbols import to_print
from ml_backend.ocr.boxes import Array, stretches
from ml_backend.ocr.network import FRAME, STEP, network
from ml_backend.ocr.rapid import likeliest_letters

LINES_FOR_MEANS = 24
WIDENING = 1.3
"""The most by which a drawn line is stretched beyond a printed one."""
SURE = 0.9
"""The stock model's letters of this chance are taken as true."""
HALF_A_LETTER = 3
"""Frames, for a letter of Han."""


class Sampler:
    """Holds the features of each printed line: as it is, and in distorted copies."""

    def __init__(
        self, lines: Sequence[Line], codec: Codec, stretch: float, right_to_left: bool, random: Generator
    ) -> None:
        self._codec, self._stretch, self._right_to_left, self._random = codec, stretch, right_to_left, random
        some = lines[:: max(1, len(lines) // LINES_FOR_MEANS)]
        self.standardiser = Standardiser.of([network().features(self._image(line)) for line in some])
        self._copies: dict[Line, list[tuple[Array, Array]]] = {}
        self.other_letters: list[Sample] = []
        """Runs of the letters that only the stock model knows, where it is sure of them."""
        for line in lines:
            self._add(line)

    def plain(self, line: Line) -> tuple[Array, Array]:
        """Its features and hints."""
        return self._copies[line][0]

    def distort(self, lines: Sequence[Line], frames: int) -> None:
        """Replaces all copies with new ones of these lines, to about so many frames.

        A line that is given twice gets twice as many. A copy borrows its line's hints.
        """
        for copies in self._copies.values():
            del copies[1:]
        while lines and frames > 0:
            for at in self._random.permutation(len(lines)):
                image = np.hstack([distorted(each, self._stretch, self._random) for each in lines[at].images])
                features, hints = self.standardiser(network().features(image)), self.plain(lines[at])[1]
                places = ((np.arange(len(features)) + 0.5) * len(hints) / len(features)).astype(int)
                self._copies[lines[at]].append((features, hints[places]))
                if (frames := frames - len(features)) <= 0:
                    break

    def of_text(self, line: Line) -> list[Sample]:
        symbols, styles = to_print(line.text, self._right_to_left)
        known = [
            -1 if symbol == " " else int(style & (Style.BOLD | Style.ITALIC))
            for symbol, style in zip(symbols, styles, strict=True)
        ]
        labels = self._codec.encode(symbols)
        return [Sample(*copy, labels, known) for copy in self._copies[line]]

    def of_drawing(self, symbols: Sequence[str], image: LineImage, *, with_hints: bool) -> Sample:
        """A font may be narrower than the book's type, and leave its symbols too few frames."""
        stretch = self._stretch * float(np.clip(room_for(symbols) / image.width / self._stretch, 1, WIDENING))
        features = network().features(distorted(image, stretch, self._random))
        hints = np.zeros((features.late.shape[1], len(self._codec)), np.uint8)
        if with_hints:
            hints = self._codec.hints(network().chances(features))
        return Sample(self.standardiser(features), hints, self._codec.encode(symbols), [-1] * len(symbols))

    def _image(self, line: Line) -> Array:
        return np.hstack([fitted(image, self._stretch) for image in line.images])

    def _add(self, line: Line) -> None:
        raw = network().features(self._image(line))
        stock = network().chances(raw)
        features, hints = self.standardiser(raw), self._codec.hints(stock)
        self._copies[line] = [(features, hints)]
        letters = likeliest_letters(stock)
        line.stock_reading = "".join(" " * (letter.space > 0.5) + letter.text for letter in letters)
        sure = [each.confidence > SURE and self._codec.of_letter(each.text) == [OTHER] for each in letters]
        for start, end in (run for run in stretches(np.array(sure, bool)) if run[1] - run[0] > 1):
            first, last = (round(letters[at].x * STEP / FRAME) for at in (start, end - 1))
            frames = slice(max(first - HALF_A_LETTER, 0), last + HALF_A_LETTER + 2)
            labels = [OTHER] * (end - start)
            self.other_letters.append(Sample(features[frames], hints[frames], labels, [-1] * len(labels)))
