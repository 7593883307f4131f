"""How much one source may hold."""

from dictionary.errors import HeadwordError

MAX_PAGES = 10_000
MAX_PIXELS = 80_000_000
"""An A3 sheet at 600 dpi has 70 million."""


def check_pixels(width: int, height: int, place: str) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels(place)


def too_many_pixels(place: str) -> HeadwordError:
    return HeadwordError(
        f"{place} has more than {MAX_PIXELS // 10**6} million pixels, the limit for a page. "
        "Save it at a lower resolution; 300 to 400 dpi is enough."
    )


def check_page_count(count: int, place: str) -> None:
    if count > MAX_PAGES:
        raise HeadwordError(
            f"{place} has more than {MAX_PAGES:,} pages, the limit for one source. Split it into volumes."
        )
