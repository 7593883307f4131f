"""Sense and homograph numbers, written plainly."""

import re
import unicodedata
from functools import cache

NUMBER_MARKERS = frozenset({"sn", "hm"})

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {str(number): "x" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)}
_FROM_ROMAN = {roman: number for number, roman in ROMAN.items()}
_DECORATED = re.compile(r"[\W_]*(.*?)[\W_]*", re.DOTALL)


@cache
def digits(character: str) -> str:
    """A numeral of any script or shape in ASCII digits; any other character as it is."""
    value = unicodedata.numeric(character, None)
    return str(int(value)) if value is not None and value.is_integer() else character


def plain_number(printed: str) -> str:
    """A printed number in plain digits: `②`, `II.` and `(2)` are 2. `1a` and `b` stay."""
    core = _DECORATED.fullmatch(unicodedata.normalize("NFKC", printed))
    if not core or not core[1] or any(map(unicodedata.combining, printed)):
        return printed
    number = core[1]
    if len(number) == 1 or number.isdigit():
        number = "".join(map(digits, number))
    return _FROM_ROMAN.get(number.lower(), number) if number.isascii() or len(number) == 1 else number
