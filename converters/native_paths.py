"""Paths for the libraries in C that open files themselves."""

import locale
import sys
from pathlib import Path


def for_c(path: Path) -> str:
    """A path as text that such a library can open.

    Their bindings pass it on as UTF-8, which Windows reads in its old code page until told otherwise.
    """
    if sys.platform == "win32":
        locale.setlocale(locale.LC_CTYPE, ".UTF-8")
    return str(path)
