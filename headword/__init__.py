"""Headword's Python API. Each name loads on first use, so that importing the package is instant."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "HeadwordError": "dictionary.errors",
    "Settings": "dictionary.settings",
}

__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'headword' has no attribute {name!r}")
    return getattr(import_module(_HOME_OF[name]), name)
