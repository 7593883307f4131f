"""The one place where bytes become text, and where files are written so that a crash leaves no half."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import webencodings

from dictionary.errors import HeadwordError

MAX_BYTES = 2**30
_BUSY_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """A byte-order mark wins over `encoding`. Every kind of line end becomes a newline."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise HeadwordError(f"{path} is larger than {MAX_BYTES // 2**20} MB, the limit for a text file.")
        data = path.read_bytes()
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HeadwordError(
            f"{path}, line {line}: byte 0x{error.object[error.start]:02X} is not {error.encoding} text. "
            "Save the file as UTF-8 or, for `convert` and `check`, name its encoding with --encoding."
        ) from error
    except LookupError as error:
        raise HeadwordError(f"Unknown encoding {encoding!r}. Use a name such as windows-1252.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise HeadwordError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise HeadwordError(f"{path}: the JSON is nested too deeply, or holds too long a number.") from error


def require_writable(folder: Path) -> None:
    """The folder, or else the nearest one above it that exists, must take new files."""
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    if not nearest.is_dir():
        kind = "a file" if nearest.exists() else "a link that leads nowhere"
        raise HeadwordError(f"{nearest} is {kind}, so nothing can be written in it. Name a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise HeadwordError(f"You may not write in {nearest.absolute()}. Name another folder.")


def write_file(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write whole or not at all, text as UTF-8. A private file is readable by its owner alone."""
    data = content.encode() if isinstance(content, str) else content
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    mode = 0o600 if private else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise HeadwordError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while anything has either file open, be it our own backend or a virus scanner."""
    if sys.platform == "win32":
        for pause in _BUSY_PAUSES:
            with suppress(PermissionError):
                partial.replace(path)
                return
            time.sleep(pause)
        raise HeadwordError(f"Cannot write {path}: it is read-only, or open in another program.")
    partial.replace(path)
