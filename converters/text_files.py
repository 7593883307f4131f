"""The one place where bytes become text, and where files are written so that a crash leaves no half."""

import codecs
import json
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import webencodings

from dictionary.errors import HeadwordError

MAX_BYTES = 2**27
MAX_JSON_BYTES = 2**30
"""Label Studio's export of a long book is larger than any other text."""
_BUSY_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)

Content = str | bytes | Iterable[str] | Iterable[bytes]
"""A file's content, whole or piece by piece."""


def _unassigned_as_control(error: UnicodeError) -> tuple[str, int]:
    """The Encoding Standard reads a byte from 0x80 to 0x9F that a code page leaves out as that code point."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        byte = error.object[error.start]
        if 0x80 <= byte <= 0x9F:
            return chr(byte), error.start + 1
    raise error


codecs.register_error("whatwg", _unassigned_as_control)


def read_text(path: Path, encoding: str = "utf-8", *, max_bytes: int = MAX_BYTES) -> str:
    """A file's text, decoded as a browser would, with every kind of line end as a newline.

    A byte-order mark wins over `encoding`.
    """
    try:
        if path.stat().st_size > max_bytes:
            raise HeadwordError(
                f"{path} is larger than {max_bytes // 2**20:,} MB, the limit. Split the file."
            )
        text: str = webencodings.decode(path.read_bytes(), encoding, errors="whatwg")[0]
    except OSError as error:
        raise HeadwordError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = encoding if error.encoding == "charmap" else error.encoding
        raise HeadwordError(
            f"{path}, line {line}: byte 0x{error.object[error.start]:02X} is not {name} text. "
            "Save the file as UTF-8 or, for `convert` and `check`, name its encoding with --encoding."
        ) from error
    except LookupError as error:
        raise HeadwordError(f"Unknown encoding {encoding!r}. Use a name such as windows-1252.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path, max_bytes=MAX_JSON_BYTES))
    except json.JSONDecodeError as error:
        raise HeadwordError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise HeadwordError(f"{path}: the JSON is nested too deeply, or holds too long a number.") from error


def chunks(content: Content) -> Iterator[bytes]:
    """The content's bytes, text as UTF-8."""
    for piece in (content,) if isinstance(content, str | bytes) else content:
        yield piece.encode() if isinstance(piece, str) else piece


def require_writable(folder: Path) -> None:
    """The folder, or else the nearest one above it that exists, must take new files."""
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    if not nearest.is_dir():
        kind = "a file" if nearest.exists() else "a link that leads nowhere"
        raise HeadwordError(f"{nearest} is {kind}, so nothing can be written in it. Name a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise HeadwordError(f"You may not write in {nearest.absolute()}. Name another folder.")


def write_file(path: Path, content: Content, *, private: bool = False) -> None:
    """Write whole or not at all, text as UTF-8. A private file is readable by its owner alone."""
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    mode = 0o600 if private else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines(chunks(content))
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise HeadwordError(f"Cannot write {path}: {error.strerror}.") from error
    except UnicodeEncodeError as error:
        before = error.object[max(0, error.start - 30) : error.start]
        raise HeadwordError(
            f"Cannot write {path}: the text after {before!r} is not valid Unicode."
        ) from error


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while anything has either file open, be it our own backend or a virus scanner."""
    if sys.platform == "win32":
        for pause in _BUSY_PAUSES_SECONDS:
            with suppress(PermissionError):
                partial.replace(path)
                return
            time.sleep(pause)
        raise HeadwordError(f"Cannot write {path}: it is read-only, or open in another program.")
    partial.replace(path)
