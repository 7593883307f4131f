"""Print that is blotted or torn away."""

from collections.abc import Sequence

from dictionary.settings import Order, Settings
from ml_backend.ocr.boxes import Array
from ml_backend.ocr.damage.blots import find_blots
from ml_backend.ocr.damage.places import Damage
from ml_backend.ocr.damage.tears import Tears
from ml_backend.ocr.layout import Block
from ml_backend.ocr.marks import Marks
from ml_backend.ocr.survey import Survey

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


def damage_of(survey: Survey) -> list[Damage]:
    """The damage that a reduced scan shows, in pixels of the scan."""
    blocks, scale = [block for part in survey.layout.parts for block in part], survey.scale
    return [
        one._replace(left=one.left * scale, right=one.right * scale, middle=one.middle * scale)
        for one in find_damage(survey.grey, survey.marks, blocks, survey.settings)
    ]
