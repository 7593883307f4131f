"""The lines of one side of a page, prepared for comparison."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from dictionary import markup
from dictionary.errors import HeadwordError
from evaluation.clusters import Coder
from evaluation.method import Method, Rule

PUNCTUATION = ",.:;!?'\"()[]"
MAX_CHARACTERS = 5_000_000
MATCH = 0.7
"""Two lines match up to this normalised edit distance."""

_ANY_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)>")
_SPACE_BEFORE_PUNCTUATION = re.compile(f" (?=[{re.escape(PUNCTUATION)}])")


class Unit(NamedTuple):
    """Gold lines and the predicted lines that stand for them. Either side may be empty."""

    gold: tuple[int, ...]
    pred: tuple[int, ...]


def tag_pattern(method: Method) -> re.Pattern[str]:
    return markup.TAG if Rule.STYLE_TAGS in method else _ANY_TAG


def tidy(line: str) -> str:
    return _SPACE_BEFORE_PUNCTUATION.sub("", " ".join(unicodedata.normalize("NFC", line).split()))


class Lines:
    def __init__(self, text: str, coder: Coder, method: Method) -> None:
        if len(text) > MAX_CHARACTERS:
            raise HeadwordError(
                f"A transcript has over {MAX_CHARACTERS:,} characters. Score it page by page."
            )
        raw = text.removeprefix("\ufeff").splitlines()
        untagged = tag_pattern(method).sub("", "\n".join(raw)).split("\n") if raw else []
        cleaned = list(map(tidy, untagged))
        self.numbers = [
            number for number, line in enumerate(cleaned) if line or Rule.FREE_BREAKS not in method
        ]
        """Where each line is in the file, from 0."""
        self.raw = [raw[number] for number in self.numbers]
        self.texts = [cleaned[number] for number in self.numbers]
        self.codes = coder.code_lines(self.texts)
        self.coder = coder

    def __len__(self) -> int:
        return len(self.numbers)

    def by_length(self, indices: Sequence[int]) -> dict[int, list[int]]:
        """These lines in groups of about one length, each under a length that none of them exceeds."""
        groups: dict[int, list[int]] = {}
        for index in indices:
            length = len(self.texts[index])
            step = max(16, 2 ** (length.bit_length() - 2))
            groups.setdefault(length // step * step + step, []).append(index)
        return groups

    def joined(self, indices: Sequence[int], separator: str = " ") -> str:
        return separator.join([self.texts[index] for index in indices])

    def text(self, indices: Sequence[int]) -> str:
        """What is scored of a unit's side."""
        return self.texts[indices[0]] if len(indices) == 1 else tidy(self.joined(indices))

    def code(self, indices: Sequence[int]) -> str:
        return self.codes[indices[0]] if len(indices) == 1 else self.coder.code(self.text(indices))
