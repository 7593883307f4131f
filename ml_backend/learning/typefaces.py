"""Bold and italic for the OCR engines, fitted to a book from its corrected pages.

The engines measure each word's strokes. How much heavier a book's bold is, and which words it is used for,
differs from book to book, so a logistic regression learns that. It replaces the engine's own guess only for a
face that it tells better on words it did not learn from.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from statistics import mode

import numpy as np
from pydantic import BaseModel, ValidationError
from rapidfuzz.distance import Levenshtein

from dictionary import markup
from dictionary.markup import Style
from dictionary.page import Page
from dictionary.transcript import Transcript
from ml_backend.learning.regression import fit_logistic
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.faces import default_styles, styles_of, tagged, weigh
from ml_backend.ocr.measures import Strokes

MOST_WORDS = 5000
"""More corrected words than these cost time and teach little more."""
FOLDS = 3
_FACES = (Style.BOLD, Style.ITALIC)
_CLUES = 150
_PULL = 1.0


class _Reply(BaseModel):
    words: list[list[tuple[str, float, float, float, float, float, float]]]


@dataclass(frozen=True)
class _Words:
    """The words of a page, or of several."""

    texts: list[str]
    measures: Array
    clues: list[set[str]]
    guessed: Array
    """The engine's own styles."""

    def rows(self, clues: Sequence[str]) -> Array:
        places = {clue: index for index, clue in enumerate(clues)}
        present = np.zeros((len(self.texts), len(clues)))
        for row, own in zip(present, self.clues, strict=True):
            row[[places[clue] for clue in own if clue in places]] = 1
        return np.hstack([self.measures, present])


@dataclass(frozen=True)
class Typefaces:
    clues: tuple[str, ...] = ()
    weights: dict[Style, Array] = field(default_factory=dict)
    """For each face in which the fit beat the engine."""

    def apply(self, draft: Page) -> Page:
        """Changes only tags. A page that no OCR engine measured comes back as it is."""
        lines = _measured_lines(draft) if self.weights else []
        if not any(lines):
            return draft
        words = _words(lines)
        rows, guessed = words.rows(self.clues), words.guessed
        bold, italic = (
            rows @ self.weights[face] > 0 if face in self.weights else guessed & face > 0 for face in _FACES
        )
        styles = iter(styles_of(bold, italic))
        restyled: defaultdict[str, list[str]] = defaultdict(list)
        for line in lines:
            new = markup.clean(tagged([text for text, _ in line], list(islice(styles, len(line)))))
            restyled[markup.plain(new)].append(new)

        def again(old: tuple[str, ...]) -> tuple[str, ...]:
            return tuple((restyled[markup.plain(line)] or [line]).pop(0) for line in old)

        old = draft.transcript
        return replace(
            draft, transcript=Transcript(again(old.header), tuple(map(again, old.columns)), again(old.footer))
        )


def fit(pairs: Sequence[tuple[Page, Transcript]]) -> Typefaces:
    """From OCR drafts and their corrections. Other engines' drafts are passed over."""
    pages: list[tuple[_Words, Array]] = []
    for draft, corrected in reversed(pairs):
        if sum(len(styles) for _, styles in pages) < MOST_WORDS and any(lines := _measured_lines(draft)):
            words = _words(lines)
            pages.append((words, _true_styles(words.texts, corrected)))
    if not pages:
        return Typefaces()
    counts = Counter(clue for words, _ in pages for own in words.clues for clue in sorted(own))
    clues = tuple(clue for clue, count in counts.most_common(_CLUES) if count >= 3)
    true = np.concatenate([styles for _, styles in pages])
    rows = np.vstack([words.rows(clues) for words, _ in pages])[true >= 0]
    guessed = np.concatenate([words.guessed for words, _ in pages])[true >= 0]
    found = {face: _fit_face(rows, true[true >= 0] & face > 0, guessed & face > 0) for face in _FACES}
    return Typefaces(clues, {face: weights for face, weights in found.items() if weights is not None})


def _fit_face(rows: Array, true: Array, guessed: Array) -> Array | None:
    """None unless it makes fewer mistakes than the engine, with each stretch of words held out in turn."""
    if len(rows) < 10 * FOLDS:
        return None

    def learned(chosen: Array) -> Array:
        return fit_logistic(rows[chosen], true[chosen].tolist(), np.zeros(rows.shape[1]), _PULL)

    fold = np.arange(len(rows)) * FOLDS // len(rows)
    wrong = sum(
        ((rows[fold == each] @ learned(fold != each) > 0) != true[fold == each]).sum()
        for each in range(FOLDS)
    )
    return learned(fold >= 0) if wrong < (guessed != true).sum() else None


def _measured_lines(draft: Page) -> list[list[tuple[str, Strokes]]]:
    try:
        reply = _Reply.model_validate_json(draft.stage1.reply if draft.stage1 else "")
    except ValidationError:
        return []
    return [[(word[0], Strokes(*word[1:])) for word in line] for line in reply.words]


def _words(lines: list[list[tuple[str, Strokes]]]) -> _Words:
    texts = [unicodedata.normalize("NFC", text) for line in lines for text, _ in line]
    strokes = [each for line in lines for _, each in line]
    evidence = weigh(texts, strokes)
    guessed = np.array(default_styles(evidence), int)
    sure = np.minimum(evidence.letters, 4) / 4
    looks = np.column_stack([10 * evidence.relative, evidence.slanted]).clip(-4, 4)
    spacing = np.log(
        [max(each.width, 0.1) / max(count, 1) for each, count in zip(strokes, evidence.letters, strict=True)]
    )
    outdented = np.array([each.left < 1 for each in strokes])
    trusted = np.pad(looks * sure[:, None], ((1, 1), (0, 0)))
    own = [np.full(len(texts), 3), sure, 3 * sure * (spacing - np.median(spacing)), outdented]
    own += [guessed & face > 0 for face in _FACES]
    measures = np.column_stack([*own, looks, trusted[1:-1], trusted[:-2] / 2, trusted[2:] / 2])
    clues = [_clues(*around) for around in zip([" ", *texts], texts, [*texts[1:], " "], strict=False)]
    return _Words(texts, measures, clues, guessed)


def _clues(before: str, text: str, after: str) -> set[str]:
    """Letters differ in weight and slant, and a book keeps its faces for certain words and languages."""
    letters = {f"has {letter}" for letter in unicodedata.normalize("NFD", text)}
    signs = {f"after {before[-1:]}"} if not before[-1:].isalpha() else set()
    signs |= {f"before {after[:1]}"} if not after[:1].isalpha() else set()
    return letters | signs | {f"is {text.strip('()[],;:')}"}


def _true_styles(texts: list[str], corrected: Transcript) -> Array:
    """The style that most of each word's letters have in the correction, or -1 where it lacks the word."""
    printed = " ".join(map(markup.plain, corrected.lines))
    styles = [style for line in corrected.lines for style in (*markup.styles(line), Style.PLAIN)]
    read = " ".join(texts)
    of_letter: dict[int, Style] = {}
    for tag, start, end, other, _ in Levenshtein.opcodes(read, printed, score_hint=64).as_list():
        if tag == "equal":
            of_letter |= {at: styles[other + at - start] for at in range(start, end)}
    true = []
    for start, text in zip(accumulate((len(text) + 1 for text in texts), initial=0), texts, strict=False):
        places = [at for at, letter in enumerate(text, start) if letter.isalnum()] or range(
            start, start + len(text)
        )
        found = [of_letter[at] for at in places if at in of_letter]
        true.append(int(mode(found)) if found and 2 * len(found) >= len(places) else -1)
    return np.array(true, int)
