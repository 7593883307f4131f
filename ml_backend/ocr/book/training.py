"""Trains a book's recogniser, and keeps it only if it reads the book better than the current one.

The amounts are in frames, of which a dense page has about 15,000, so that time and memory do not depend on
how a book is set.
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean

import numpy as np

from dictionary import markup
from dictionary.scripts import has_right_to_left
from dictionary.settings import Settings
from ml_backend.ocr.book import head, judging
from ml_backend.ocr.book.codec import SPACE, Codec
from ml_backend.ocr.book.decoding import decode
from ml_backend.ocr.book.drawn import Words, drawn_lines
from ml_backend.ocr.book.fitting import Fitter, Pool
from ml_backend.ocr.book.frames import Sample
from ml_backend.ocr.book.images import LineImage, line_image, usual_spread, worn
from ml_backend.ocr.book.language import MOST_SYMBOLS
from ml_backend.ocr.book.model import BookModel, Facts, Trained
from ml_backend.ocr.book.pages import (
    LEAST_JUDGES,
    Line,
    PairedPage,
    TrainingPage,
    is_held_out,
    without_careless,
)
from ml_backend.ocr.book.recogniser import BookRecogniser, predict
from ml_backend.ocr.book.samples import Sampler
from ml_backend.ocr.book.symbols import ANY_IDEOGRAPH, is_ideograph, to_print, to_spelling
from ml_backend.ocr.network import FRAME
from ml_backend.ocr.rapid import RapidRecogniser

USUAL_FRAMES = 45_000
"""Three dense pages. The amounts below are for these, and grow with the square root of what there is."""
STEPS = 800
DISTORTED_FRAMES = 130_000
DRAWN_LINES = 1200
LEAST_EFFORT, ALPHABET_EFFORT = 0.6, 0.8
MOST_FRAMES = 330_000
"""Pages beyond these are not learned from."""
DRAWN_SHARE = 0.4
"""Of what the head is shown, at the usual amount. It shrinks as real lines grow."""
DRAFT_WEIGHT = 0.5
"""An LLM's line is shown this often beside a corrected one."""
OTHER_LETTERS_SHARE = 0.08
FIRST_PART = 0.35
"""After this share of the steps, the head's own reading pairs the lines again, or labels unread ones."""
SELF_TAUGHT = 0.7
"""The share of unread lines, the surest, that teach their own reading."""
SYMBOL_WIDTH, IDEOGRAPH_WIDTH = 14, 35
"""Pixels of the trunk's input. More cost time and read no better."""
STRETCHES = (0.6, 1.4)
MOST_JUDGES = 150
MOST_DOUBT = 0.25
"""For each symbol. A model that knows only drawn lines and doubts more than this cannot read the book."""
MOST_ROW_FRAMES = 960


def train(pages: Iterable[TrainingPage], settings: Settings, current: BookModel | None) -> Trained:
    """Give the pages that matter most first: either pages with a text, or unread ones."""
    chosen, unchanged = _cut(pages, settings), Trained(keeps_current=current is not None)
    if not chosen:
        return unchanged
    training = _Training(chosen, settings)
    if not chosen[0].texts:
        model = training.from_alphabet()
        return Trained(model.to_bytes()) if model else unchanged
    model = training.from_texts()
    held_out = [line for page in training.pages for line in page.lines if line.is_held_out]
    corrected = [line for line in held_out if line.is_corrected]
    judges = (corrected if len(corrected) >= LEAST_JUDGES else held_out)[:MOST_JUDGES]
    if len(judges) < LEAST_JUDGES:
        return unchanged
    stock = old = judging.judge(RapidRecogniser(settings.right_to_left), judges).errors
    if current:
        own = judging.judge(BookRecogniser(current, settings.right_to_left), judges).errors
        old = own if own.cost <= stock.cost else stock
    new = judging.judge(BookRecogniser(model, settings.right_to_left), judges)
    result = Trained(
        keeps_current=old is not stock, error=old.rate, stock_error=stock.rate, judges=len(judges)
    )
    if new.errors.cost >= old.cost or new.errors.letters > old.letters:
        return result
    facts = model.facts.model_copy(update={"calibration": judging.calibrated(model.facts.calibration, new)})
    by_people = sum(page.is_corrected for page in training.pages)
    return result._replace(
        model=replace(model, facts=facts).to_bytes(),
        keeps_current=False,
        corrected=by_people,
        drafted=len(training.pages) - by_people,
        error=new.errors.rate,
    )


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
        texts = [text for page in pages for text in page.texts]
        printed = [self._symbols(text) for text in texts]
        self._effort = ALPHABET_EFFORT
        if texts:
            frames = sum(map(_width, printed)) / FRAME
            self._effort = max(math.sqrt(frames / USUAL_FRAMES), LEAST_EFFORT)
        learned = " ".join(markup.plain(text) for text in texts if not is_held_out(text))
        self._drawings = self._draw(learned, settings.alphabet)
        drawn = [symbols for symbols, _ in self._drawings]
        self._codec = Codec(symbol for symbols in (*printed, *drawn) for symbol in symbols)
        lines = [line for page in pages for line in page.lines]
        shown = [line.width for line in lines] if texts else [image.width for _, image in self._drawings]
        wanted = sum(map(_width, printed or drawn))
        self._stretch = float(np.clip(wanted / sum(shown), *STRETCHES)) if wanted else 1.0
        self._sampler = Sampler(lines, self._codec, self._stretch, self._right_to_left, self._random)
        self.pages = without_careless(pages) if texts else pages

    def from_texts(self) -> BookModel:
        for page in self.pages:
            page.pair([line.stock_reading for line in page.lines])
        self._sampler.distort(self._taught(), int(DISTORTED_FRAMES * self._effort))
        share = DRAWN_SHARE / max(self._effort, 1)
        drawn = Pool(self._drawn_samples(with_hints=False), share)
        fitter, first, rest = self._fitter()
        fitter.run([*self._text_pools(1 - share), drawn], first)
        weights = fitter.weights
        for page in self.pages:
            page.pair([self._spelled(self._read(weights, line)[0]) for line in page.lines], strict=True)
        fitter.run([*self._text_pools(1 - share), drawn], rest)
        lines = (self._codec.encode(self._symbols(line.text)) for line in self._taught())
        text = [label for labels in lines for label in (*labels, SPACE)][:MOST_SYMBOLS]
        return self._model(fitter.weights, text)

    def from_alphabet(self) -> BookModel | None:
        """Drawn lines teach the letters, and then the model's surest readings teach it the book's type.

        None where no font draws the letters, or the book's are too unlike the fonts'.
        """
        if not (drawn := self._drawn_samples(with_hints=True)):
            return None
        others = Pool(self._sampler.other_letters, OTHER_LETTERS_SHARE)
        fitter, first, rest = self._fitter()
        fitter.run([Pool(drawn, 1), others], rest)
        weights, lines = fitter.weights, [line for page in self.pages for line in page.lines]
        read = {line: self._read(weights, line) for line in lines}
        if fmean(doubt for _, doubt in read.values()) > MOST_DOUBT:
            return None
        surest = sorted(lines, key=lambda line: read[line][1])[: int(SELF_TAUGHT * len(lines))]
        self._sampler.distort(surest, int(DISTORTED_FRAMES * self._effort / 4))
        own = [sample for line in surest for sample in self._sampler.of_labels(line, read[line][0])]
        fitter.run([Pool(drawn, 1), Pool(own, 1), others], first)
        return self._model(fitter.weights, [])

    def _symbols(self, text: str) -> list[str]:
        return to_print(text, self._right_to_left)[0]

    def _draw(self, text: str, alphabet: str) -> list[tuple[list[str], LineImage]]:
        random = Random(0)
        count = int(DRAWN_LINES * min(self._effort, 1.5) * (1 if text else 1.6))
        lines = list(islice(drawn_lines(Words(text, alphabet, random), random), count))
        images = [worn(image, self._random) for _, image in lines]
        spread = usual_spread(images)
        return [
            (to_print(text, has_right_to_left(text))[0], line_image(image, spread))
            for (text, _), image in zip(lines, images, strict=True)
        ]

    def _drawn_samples(self, *, with_hints: bool) -> list[Sample]:
        return [self._sampler.of_drawing(*drawing, with_hints=with_hints) for drawing in self._drawings]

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

    def _fitter(self) -> tuple[Fitter, int, int]:
        """Also the steps of the training's shorter and longer part."""
        frames = [len(self._sampler.plain(line)[0]) for page in self.pages for line in page.lines]
        row = int(np.clip(1.15 * np.percentile(frames, 95), 128, MOST_ROW_FRAMES))
        weights = head.initial_weights(self._sampler.standardiser.mean.size, len(self._codec), self._random)
        steps = int(STEPS * self._effort)
        return Fitter(weights, steps, row, self._random), (first := int(FIRST_PART * steps)), steps - first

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
        facts = Facts(symbols=self._codec.symbols, stretch=self._stretch, reads_styles=bool(text))
        return BookModel(facts, weights, self._sampler.standardiser, np.array(text, np.int32))


def _width(symbols: Sequence[str]) -> int:
    return sum(IDEOGRAPH_WIDTH if is_ideograph(symbol) else SYMBOL_WIDTH for symbol in symbols)
