"""Phrases that messages share."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """`1 page`, `1,200 pages`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def named(items: Sequence[str], most: int = 20, separator: str = ", ") -> str:
    """`p1, p2 and 7 more`."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest
