"""Taking a camera's and an editor's notes out of an image file: places, paths, names and thumbnails.

Pillow can do that only by compressing the pixels again, which is slow and, for a JPEG, loses detail.
"""

import struct
from collections.abc import Iterator

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_NOTES = (b"tEXt", b"zTXt", b"iTXt", b"eXIf")
_JPEG_NOTES = (0xE1, *range(0xE3, 0xEE), 0xEF, 0xFE)
"""Comments, and the application segments other than JFIF's and the two that say what the colours are."""
_JPEG_FILL, _JPEG_START_OF_SCAN = 0xFF, 0xDA


def without_metadata(file: bytes) -> bytes:
    """A PNG or JPEG with the same pixels."""
    if file.startswith(PNG_SIGNATURE):
        return PNG_SIGNATURE + b"".join(chunk for kind, chunk in png_chunks(file) if kind not in _PNG_NOTES)
    return b"".join(_jpeg_parts(file))


def png_chunks(file: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's type, and the whole chunk: its length, type, data and checksum."""
    position, kind = len(PNG_SIGNATURE), b""
    while kind != b"IEND" and position + 8 <= len(file):
        length, kind = struct.unpack_from(">I4s", file, position)
        yield kind, file[position : (position := position + length + 12)]


def _jpeg_parts(file: bytes) -> Iterator[bytes]:
    yield file[: (position := 2)]
    while position + 4 <= len(file):
        fill, kind, length = struct.unpack_from(">BBH", file, position)
        if fill != _JPEG_FILL or kind == _JPEG_FILL:  # Padding between segments.
            position += 1
        elif kind == _JPEG_START_OF_SCAN:
            break
        else:
            segment = file[position : (position := position + length + 2)]
            yield b"" if kind in _JPEG_NOTES else segment
    yield file[position:]
