"""How long work says where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the items done and the items in all."""


def silent(step: str, done: int, total: int) -> None:
    """The default: tell nobody."""
