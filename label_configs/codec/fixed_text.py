"""Letters that were fixed on the fields screen. The result then holds the page's whole body, as typed."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.transcript import Transcript
from label_configs.codec.boxes import box, texts_of
from label_configs.kinds import Json

_NAME = "fixed_text"


def encode(fixed: Transcript, original: Transcript) -> list[Json]:
    """What a result needs besides its spans, if they lie on `fixed` and the task shows `original`."""
    return [] if fixed.columns == original.columns else [box(_NAME, "text", map("\n".join, fixed.columns))]


def decode(original: Transcript, result: Sequence[Json]) -> tuple[Transcript, Callable[[int], int]]:
    """The text that a result's spans lie on, and what turns one of their offsets into an offset of it.

    The two differ where the typed text has blank lines, spaces at a line's ends, or letters that compose.
    """
    if not (columns := texts_of(result, _NAME)):
        return original, lambda offset: offset
    fixed = replace(original, columns=Transcript.of(columns).columns)
    lines = [markup.plain(line) for column in columns for line in column.split("\n")]
    if sum(bool(line.strip()) for line in lines) != len(fixed.body):
        raise HeadwordError("the fixed text has line ends that the editor does not write")
    offsets, start = [], 0
    for line in lines:
        length = len(_composed(line).rstrip())
        offsets += [start + min(len(_composed(line[:at])), length) for at in range(len(line) + 1)]
        start += length and length + 1
    end = len(fixed.text)
    # An offset outside the typed text stays outside, for the caller to refuse.
    return fixed, lambda offset: min(offsets[offset], end) if 0 <= offset < len(offsets) else -1


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).lstrip()
