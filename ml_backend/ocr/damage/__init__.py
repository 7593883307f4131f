"""Print that is blotted or torn away."""

from collections.abc import Sequence

from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.damage.blots import find_blots
from ml_backend.ocr.damage.places import Damage
from ml_backend.ocr.damage.tears import Tears
from ml_backend.ocr.layout import SURVEY_PIXELS, Block, find_layout
from ml_backend.ocr.marks import Marks, find_marks
from ml_backend.ocr.pixels import darkness, decode, dimensions

__all__ = ["Damage", "damage_of", "find_damage"]


def find_damage(grey: Array, marks: Marks, blocks: Sequence[Block], settings: Settings) -> list[Damage]:
    """In a book that is read by rows, blank paper within a line says nothing."""
    found = list(find_blots(grey, marks, [(line, block) for block in blocks for line in block.lines]))
    tears = Tears(marks)
    torn = [one for block in blocks if settings.order is Order.COLUMNS for one in tears.within(block)]
    return found + [
        one
        for one in torn
        if not any(
            blot.line is one.line and blot.left < one.right and one.left < blot.right for blot in found
        )
    ]


def damage_of(scan: Scan, settings: Settings) -> list[Damage]:
    """From a quick look, and in pixels of the scan."""
    marks = find_marks(darkness(grey := decode(scan, SURVEY_PIXELS)))
    parts = find_layout(marks.boxes, marks.rules, marks.size, grey.shape, settings).parts
    scale = dimensions(scan)[0] / grey.shape[1]
    return [
        one._replace(left=one.left * scale, right=one.right * scale, middle=one.middle * scale)
        for one in find_damage(grey, marks, [block for part in parts for block in part], settings)
    ]
