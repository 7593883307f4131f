"""Environment variables, as people set them."""

import os


def variable(name: str) -> str:
    """A variable's value without the spaces or the line end that copying leaves; empty if it is not set."""
    return os.environ.get(name, "").strip()
