"""Trains a book's recogniser, and keeps it only if it reads the book better than the current one.

The amounts are in frames, of which a dense page has about 15,000, so that time and memory do not depend on
how a book is set.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random
from statistics import fmean

import numpy as np

from dictionary import markup
from dictionary.markup import Style
from dictionary.scripts import has_right_to_left
from dictionary.settings import Settings
from ml_backend.ocr.book import head, judging
from ml_backend.ocr.book.alphabet import recogniser_of
from ml_backend.ocr.book.codec import SPACE, Codec
from ml_backend.ocr.book.decoding import decode
from ml_backend.ocr.book.drawn import Words, drawn_lines
from ml_backend.ocr.book.fitting import Fitter, Pool
from ml_backend.ocr.book.frames import Sample
from ml_backend.ocr.book.images import LineImage, line_image, room_for, usual_spread, worn
from ml_backend.ocr.book.language import MOST_SYMBOLS
from ml_backend.ocr.book.model import BookModel, Facts, Trained
from ml_backend.ocr.book.pages import (
    Line,
    PairedPage,
    TrainingPage,
    is_held_out,
)
from ml_backend.ocr.book.recogniser import predict
from ml_backend.ocr.book.samples import Sampler
from ml_backend.ocr.book.symbols import ANY_IDEOGRAPH, to_print, to_spelling
from ml_backend.ocr.network import FRAME
from ml_backend.ocr.rapid import RapidRecogniser
from ml_backend.ocr.reading import line_words, read_line

USUAL_FRAMES, GROWTH = 45_000, 0.75
"""Three dense pages. The amounts below are for these, and grow with this power of what there is."""
ROUNDS = 3
"""Each has distorted copies and drawn lines of its own, so that few are in memory at once."""
STEPS = 480
DISTORTED_FRAMES = 55_000
DRAWN_LINES = 550
"""In a round."""
ALPHABET_LINES = 1600
"""Drawn lines in all, where there are no others."""
LEAST_EFFORT, ALPHABET_EFFORT, MOST_DRAWING_EFFORT = 0.6, 0.7, 1.5
RARE, MOST_COPIES = 8, 3
"""A line gets one more share of the copies for each symbol that fewer lines than this have, up to a limit."""
MOST_FRAMES = 330_000
"""Pages beyond these are not learned from."""
DRAWN_SHARE = 0.4
"""Of what the head is shown, at the usual amount. It shrinks as real lines grow."""
DRAFT_WEIGHT = 0.5
"""An LLM's line is shown this often beside a corrected one."""
OTHER_LETTERS_SHARE = 0.08
"""With only an alphabet: how much Han is shown, beside the drawn lines."""
SELF_TAUGHT = 0.7
"""The share of unread lines, the surest, that teach their own reading."""
STRETCHES = (0.6, 1.4)
"""The least and the most by which a line is widened for the trunk."""
MOST_DOUBT = 0.25
"""For each symbol. A model that knows only drawn lines and doubts more than this cannot read the book."""
ROW_FRAMES, ROW_SLACK, LONG_LINES = (128, 960), 1.15, 95
"""A batch's rows are within these limits, and this much wider than this percentile of the lines."""


def train(pages: Iterable[TrainingPage], settings: Settings, current: BookModel | None) -> Trained:
    """Give the pages that matter most first: either pages with a text, or unread ones."""
    chosen, unchanged = _cut(pages, settings), Trained(keeps_current=current is not None)
    if not chosen:
        return unchanged
    training = _Training(chosen, settings)
    if not chosen[0].texts:
        model = training.from_alphabet()
        return Trained(model.to_bytes()) if model else unchanged
    right_to_left = settings.right_to_left
    if not current and (stock := judging.if_well_read(training.pages, right_to_left)):
        return stock
    return judging.best_of(training.from_texts(), current, training.pages, right_to_left)


def _cut(pages: Iterable[TrainingPage], settings: Settings) -> list[PairedPage]:
    chosen: list[PairedPage] = []
    frames = 0.0
    for page in pages:
        chosen.append(PairedPage.of(page, settings))
        if (frames := frames + sum(line.width for line in chosen[-1].lines) / FRAME) > MOST_FRAMES:
            break
    return [page for page in chosen if page.lines]


class _Training:
    def __init__(self, pages: list[PairedPage], settings: Settings) -> None:
        self._right_to_left, self._random = settings.right_to_left, np.random.default_rng(0)
        self._alphabet = settings.alphabet
        texts = [text for page in pages for text in page.texts]
        printed = [self._symbols(text) for text in texts]
        self._effort = ALPHABET_EFFORT
        if texts:
            frames = sum(map(room_for, printed)) / FRAME
            self._effort = max((frames / USUAL_FRAMES) ** GROWTH, LEAST_EFFORT)
        learned = " ".join(markup.plain(text) for text in texts if not is_held_out(text))
        self._drawings = self._draw(learned, settings.alphabet)
        drawn = [symbols for symbols, _ in self._drawings]
        self._codec = Codec(symbol for symbols in (*printed, *drawn) for symbol in symbols)
        lines = [line for page in pages for line in page.lines]
        shown = [line.width for line in lines] if texts else [image.width for _, image in self._drawings]
        wanted = sum(map(room_for, printed or drawn))
        self._stretch = float(np.clip(wanted / sum(shown), *STRETCHES)) if wanted else 1.0
        self._sampler = Sampler(lines, self._codec, self._stretch, self._right_to_left, self._random)
        for page in pages:
            page.pair([line.stock_reading for line in page.lines])
        self.pages = judging.without_careless(pages, RapidRecogniser(self._right_to_left)) if texts else pages

    def from_texts(self) -> BookModel:
        fitter, steps = self._fitter()
        share = DRAWN_SHARE / max(self._effort, 1)
        for number in range(ROUNDS):
            if number == 1:  # By now the head's own reading pairs the lines better.
                self._pair_again(fitter.weights)
            self._sampler.distort(self._rare_ones_repeated(), int(DISTORTED_FRAMES * self._effort))
            drawings = self._drawings[number::ROUNDS]
            fitter.run(
                [*self._text_pools(1 - share), Pool(self._drawn(drawings, with_hints=False), share)], steps
            )
        lines = (self._codec.encode(self._symbols(line.text)) for line in self._taught())
        text = [label for labels in lines for label in (*labels, SPACE)][:MOST_SYMBOLS]
        return self._model(fitter.weights, text)

    def from_alphabet(self) -> BookModel | None:
        """Drawn lines teach the letters, and then the model's surest readings teach it the book's type.

        None where no font draws the letters, or the book's are too unlike the fonts'.
        """
        if not (drawn := self._drawn(self._drawings, with_hints=True)):
            return None
        others = Pool(self._sampler.other_letters, OTHER_LETTERS_SHARE)
        fitter, steps = self._fitter()
        fitter.run([Pool(drawn, 1), others], (ROUNDS - 1) * steps)
        weights, lines = fitter.weights, [line for page in self.pages for line in page.lines]
        if fmean(self._read(weights, line)[1] for line in lines) > MOST_DOUBT:
            return None
        teacher = recogniser_of(self._model(weights, []), self._right_to_left)
        read = {line: words for line in lines if (words := line_words(read_line(line.strips, teacher)))}
        ranked = sorted(read, key=lambda line: -fmean(word.confidence for word in read[line]))
        for line in ranked[: int(SELF_TAUGHT * len(ranked))]:
            line.text = markup.styled(
                text := " ".join(word.text for word in read[line]), [Style.PLAIN] * len(text)
            )
        self._sampler.distort(self._taught(), int(DISTORTED_FRAMES * self._effort / 2))
        fitter.run([Pool(drawn, 1), *self._text_pools(1), others], steps)
        return self._model(fitter.weights, [])

    def _symbols(self, text: str) -> list[str]:
        return to_print(text, self._right_to_left)[0]

    def _draw(self, text: str, alphabet: str) -> list[tuple[list[str], LineImage]]:
        random = Random(0)
        count = int(ROUNDS * DRAWN_LINES * min(self._effort, MOST_DRAWING_EFFORT) if text else ALPHABET_LINES)
        lines = list(islice(drawn_lines(Words(text, alphabet, random), random), count))
        images = [worn(image, self._random) for _, image in lines]
        spread = usual_spread(images)
        return [
            (to_print(text, has_right_to_left(text))[0], line_image(image, spread))
            for (text, _), image in zip(lines, images, strict=True)
        ]

    def _drawn(self, drawings: Sequence[tuple[list[str], LineImage]], *, with_hints: bool) -> list[Sample]:
        return [self._sampler.of_drawing(*drawing, with_hints=with_hints) for drawing in drawings]

    def _pair_again(self, weights: head.Weights) -> None:
        for page in self.pages:
            page.pair([self._spelled(self._read(weights, line)[0]) for line in page.lines], strict=True)

    def _rare_ones_repeated(self) -> list[Line]:
        symbols = {line: set(self._codec.encode(self._symbols(line.text))) for line in self._taught()}
        counts = Counter(symbol for own in symbols.values() for symbol in own)
        rare = {symbol for symbol, count in counts.items() if count < RARE}
        return [line for line, own in symbols.items() for _ in range(min(1 + len(own & rare), MOST_COPIES))]

    def _taught(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines if line.text and not line.is_held_out]

    def _text_pools(self, share: float) -> list[Pool]:
        corrected, drafted = (
            [
                each
                for line in self._taught()
                if line.is_corrected == kind
                for each in self._sampler.of_text(line)
            ]
            for kind in (True, False)
        )
        total = max(len(corrected) + DRAFT_WEIGHT * len(drafted), 1)
        return [
            Pool(corrected, share * len(corrected) / total),
            Pool(drafted, share * DRAFT_WEIGHT * len(drafted) / total),
        ]

    def _fitter(self) -> tuple[Fitter, int]:
        """Also the steps of a round."""
        frames = [len(self._sampler.plain(line)[0]) for page in self.pages for line in page.lines]
        row = int(np.clip(ROW_SLACK * np.percentile(frames, LONG_LINES), *ROW_FRAMES))
        weights = head.initial_weights(self._sampler.standardiser.offset.size, len(self._codec), self._random)
        steps = int(STEPS * self._effort)
        return Fitter(weights, ROUNDS * steps, row, self._random), steps

    def _read(self, weights: head.Weights, line: Line) -> tuple[list[int], float]:
        """Its labels, and their mean doubt."""
        found = decode(predict(weights, *self._sampler.plain(line))[0], None)
        return [each.label for each in found], fmean([each.doubt for each in found] or [1])

    def _spelled(self, labels: Sequence[int]) -> str:
        symbols = [self._codec.symbols[label] or ANY_IDEOGRAPH for label in labels]
        return unicodedata.normalize(
            "NFC", "".join(text for _, text in to_spelling(symbols, self._right_to_left))
        )

    def _model(self, weights: head.Weights, text: Sequence[int]) -> BookModel:
        facts = Facts(
            symbols=self._codec.symbols,
            stretch=self._stretch,
            reads_styles=bool(text),
            alphabet="" if text else self._alphabet,
        )
        return BookModel(facts, weights, self._sampler.standardiser, np.array(text, np.int32))
