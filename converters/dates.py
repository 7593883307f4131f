"""MDF's dates."""

import re
from datetime import date
from functools import lru_cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(r"(\d\d?)[/. -]([A-Za-z]{3})[a-z]{0,6}[/. -](\d{4}|\d\d)")
_FIRST_YEAR = 70


@lru_cache(maxsize=4096)
def iso_date(text: str) -> str:
    """A date as YYYY-MM-DD. Empty for what is no date, or could be two, as 01/02/2017 could."""
    try:
        if not (match := _DATE.fullmatch(text)):
            return date.fromisoformat(text).isoformat()
        year = int(match[3])
        year += 0 if len(match[3]) == 4 else 1900 if year >= _FIRST_YEAR else 2000
        return date(year, _MONTHS.index(match[2].lower()) + 1, int(match[1])).isoformat()
    except ValueError:
        return ""
