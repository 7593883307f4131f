"""From the order of a line's pieces on the page to the order in which they are typed.

This is Unicode's bidirectional algorithm run backwards. Where two texts look alike, the likelier is taken.
"""

import re
import unicodedata
from itertools import accumulate, groupby

from dictionary.scan import TextBox
from dictionary.scripts import MIRRORED, has_right_to_left
from ml_backend.ocr.words import runs_right_to_left

_ARABIC_DIGIT = re.compile("[\u0660-\u0669\u06f0-\u06f9]")
_OPENERS = "([{«‹"
_STOPS = frozenset(",;:.،؛")
_QUOTES = frozenset("\"'“”„‘’‚")


def in_typed_order(boxes: list[TextBox], right_to_left: bool) -> list[TextBox]:
    """Puts a line's boxes, which lie from left to right, in the order in which they are typed.

    A space is a box of its own, and so is a sign that may turn.
    """
    if not right_to_left and not has_right_to_left("".join(box.text for box in boxes)):
        return boxes
    boxes = boxes[::-1] if right_to_left else boxes
    texts = [MIRRORED.get(box.text, box.text) if right_to_left else box.text for box in boxes]
    typed: list[TextBox] = []
    for is_against, run in groupby(
        zip(boxes, _against(texts, right_to_left), strict=True), lambda one: one[1]
    ):
        own = [box for box, _ in run][:: -1 if is_against else 1]
        is_turned = is_against != right_to_left
        typed += [box._replace(text=MIRRORED.get(box.text, box.text)) for box in own] if is_turned else own
    return typed


def _against(texts: list[str], right_to_left: bool) -> list[bool]:
    """Which of them run against the book's direction. `texts` are in that direction, and so are brackets."""
    sides = [_direction(text) for text in texts]
    lettered = [at for at, side in enumerate(sides) if side is not None]
    against = [False] * len(texts)
    clauses = list(accumulate(_ends_a_clause(texts, at) for at in range(len(texts))))
    for (side, _), members in groupby(lettered, lambda at: (sides[at], clauses[at])):
        if side != right_to_left:
            own = list(members)
            start, end = _with_signs(texts, sides, own[0], own[-1] + 1, right_to_left)
            against[start:end] = [True] * (end - start)
    return against


def _ends_a_clause(texts: list[str], at: int) -> bool:
    """A comma or the like with its space after it in the book's direction was typed in that direction."""
    return texts[at] in _STOPS and texts[at + 1 : at + 2] == [" "] and texts[at - 1] != " "


def _with_signs(
    texts: list[str], sides: list[bool | None], start: int, end: int, right_to_left: bool
) -> tuple[int, int]:
    """A run of foreign words, with the signs that are typed within it. Its last word is at `start`."""
    while start and sides[start - 1] is None and _ends_a_word(texts[start - 1], right_to_left):
        start -= 1
    inner = texts[start:end]
    for opener in _OPENERS:
        depth = lowest = 0
        for text in inner:
            depth += (text == opener) - (text == MIRRORED[opener])
            lowest = min(lowest, depth)
        start -= _reach(texts[:start][::-1], sides[:start][::-1], opener, -lowest)
        end += _reach(texts[end:], sides[end:], MIRRORED[opener], depth - lowest)
    return start, end


def _ends_a_word(text: str, right_to_left: bool) -> bool:
    """A sign that touches the end of a foreign word can only have been typed after it."""
    is_dash = unicodedata.category(text[0]) == "Pd"
    return text != " " and text not in MIRRORED and text not in _QUOTES and not (is_dash and right_to_left)


def _reach(texts: list[str], sides: list[bool | None], bracket: str, count: int) -> int:
    """How many signs and numbers it takes to find `count` of this bracket; 0 if letters come first."""
    for taken, (text, side) in enumerate(zip(texts, sides, strict=True), 1):
        if not count or side is not None:
            break
        count -= text == bracket
        if not count:
            return taken
    return 0


def _direction(text: str) -> bool | None:
    """A text's direction, if it has one. Arabic's own digits go with its letters."""
    return True if _ARABIC_DIGIT.match(text) else runs_right_to_left(text)
