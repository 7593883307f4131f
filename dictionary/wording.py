"""Phrases that messages share."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """A number with its noun: `1 page`, `1,200 pages`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def named(items: Sequence[str], most: int = 20, separator: str = ", ") -> str:
    """A list in words, cut short after `most` items: `p1, p2 and 7 more`."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest


def dollars(amount: float) -> str:
    """An amount in US dollars: `$1,200.50`, `$0.0125`."""
    return f"${amount:,.2f}" if amount >= 0.1 or round(amount, 2) == amount else f"${amount:.4f}"
