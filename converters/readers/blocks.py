"""Blocks of text with their places on the page, as header, columns and footer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dictionary.transcript import Transcript

Box = tuple[float, float, float, float]
"""Left, top, right, bottom, in any unit."""

_MARGINAL = re.compile(
    r"header|footer|discarded|(page[-_ ]?)?(number|no)|catch-word|signature-mark|(top|bottom)margin"
)


@dataclass(frozen=True)
class Block:
    text: str
    box: Box | None = None
    kind: str = ""
    """The tool's name for it, such as `header` or `page_number`."""


def around(boxes: Iterable[Box]) -> Box | None:
    sides = list(zip(*boxes, strict=True))
    return (min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else None


def arrange(blocks: Iterable[Block]) -> Transcript:
    """Keeps the tool's reading order. A column starts where that order jumps up and to the side."""
    inked = [block for block in blocks if block.text.strip()]
    body = [block for block in inked if not _MARGINAL.fullmatch(block.kind.lower())]
    extent = around(block.box for block in body if block.box)
    header: list[str] = []
    footer: list[str] = []
    columns: list[list[str]] = []
    last: Box | None = None
    for block in inked:
        if _MARGINAL.fullmatch(block.kind.lower()):
            (footer if _is_below(block, extent, bool(columns)) else header).append(block.text)
            continue
        if not columns or (last and block.box and _starts_column(last, block.box, extent or last)):
            columns.append([])
        columns[-1].append(block.text)
        last = block.box or last
    return Transcript.of(map("\n".join, columns), "\n".join(header), "\n".join(footer))


def _is_below(block: Block, body: Box | None, after_body: bool) -> bool:
    if block.box and body:
        return block.box[1] + block.box[3] > body[1] + body[3]
    kind = block.kind.lower()
    return kind not in ("header", "topmargin") and (after_body or kind in ("footer", "bottommargin"))


def _starts_column(last: Box, box: Box, body: Box) -> bool:
    beside = (
        not last[0] <= (box[0] + box[2]) / 2 <= last[2] and not box[0] <= (last[0] + last[2]) / 2 <= box[2]
    )
    return beside and last[3] - box[1] > (body[3] - body[1]) / 4
