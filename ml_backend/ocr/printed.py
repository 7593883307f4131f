"""A born-digital page's own words, put in lines and columns."""

import numpy as np

from dictionary import markup
from dictionary.geometry import Geometry
from dictionary.markup import Run, Style
from dictionary.scan import Scan, TextBox
from dictionary.settings import Settings
from ml_backend.ocr.boxes import Boxes
from ml_backend.ocr.layout import find_layout, written_lines
from ml_backend.ocr.line_boxes import geometry_of
from ml_backend.ocr.lines import Line
from ml_backend.ocr.pixels import dimensions
from ml_backend.ocr.words import reading_order


def read_text_layer(scan: Scan, settings: Settings) -> tuple[list[list[str]], Geometry]:
    """The lines of the header, each column and the footer, and where they are printed."""
    words = _whole_words(scan.text_layer)
    left, top, right, bottom = np.array([_corners(word) for word in words]).T
    boxes = Boxes.of(left, top, np.maximum(right - left, 1), np.maximum(bottom - top, 1))
    layout = find_layout(
        boxes, boxes[boxes.ids[:0]], boxes.letter_size(), dimensions(scan)[::-1], settings, exact=True
    )

    def text(line: Line) -> str:
        on_page = sorted((words[index] for index in line.boxes.ids), key=lambda word: word[0].left)
        texts = ["".join(box.text for box in word) for word in on_page]
        return _written(reading_order(on_page, texts, settings.right_to_left))

    parts = [written_lines(part) for part in layout.parts]
    texts = [[" ".join(text(piece) for piece, _ in line) for line in part] for part in parts]
    return texts, geometry_of(scan, [line for part in parts for line in part])


def _corners(word: list[TextBox]) -> tuple[float, float, float, float]:
    """Its largest part gives its height, so that a raised number does not lift it off its line."""
    largest = max(word, key=lambda box: box.bottom - box.top)
    return min(box.left for box in word), largest.top, max(box.right for box in word), largest.bottom


def _whole_words(layer: tuple[TextBox, ...]) -> list[list[TextBox]]:
    words: list[list[TextBox]] = []
    for box in layer:
        last = words[-1][-1] if words else None
        touches = last and max(box.left - last.right, last.left - box.right) < (box.bottom - box.top) / 4
        if (
            last
            and touches
            and not last.text.endswith(" ")
            and box.top < last.bottom
            and last.top < box.bottom
        ):
            words[-1].append(box)
        else:
            words.append([box])
    return words


def _written(words: list[list[TextBox]]) -> str:
    runs: list[Run] = []
    for word in words:
        if runs:
            runs.append(Run(" ", word[0].style if word[0].style == runs[-1].style else Style.PLAIN))
        runs += [Run(box.text.strip(), box.style) for box in word]
    return markup.write(runs)
