"""A PDF's objects, written as they come.

PyMuPDF keeps a new document in memory and decodes every PNG. A book of scans may be larger than the memory.
"""

import struct
import zlib
from io import BytesIO

from PIL import Image

from converters.public.image_metadata import png_chunks

_PNG_COLOURS = {0: 1, 2: 3, 3: 1}
"""The channels of the PNG colour types that PDF reads as they are: grey, RGB and a palette."""
_PNG_PALETTE = 3


class PdfFile:
    """Writes a PDF from start to end. Each method returns the next bytes of the file."""

    def __init__(self) -> None:
        self._offsets: list[int] = []
        self._size = 0

    def reserve(self) -> int:
        """The number of an object that will be written later."""
        self._offsets.append(0)
        return len(self._offsets)

    def start(self) -> bytes:
        return self._counted(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def value(self, number: int, value: str) -> bytes:
        return self._object(number, value.encode("ascii"))

    def stream(self, number: int, data: bytes, entries: str = "") -> bytes:
        """A stream, which is compressed unless `entries` name its filter."""
        if "/Filter" not in entries:
            data, entries = zlib.compress(data), f"{entries}/Filter/FlateDecode"
        return self._object(
            number, f"<<{entries}/Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"
        )

    def image(self, number: int, file: bytes) -> bytes:
        """A PNG or JPEG, with its compressed pixels as they are wherever PDF can read them."""
        with Image.open(BytesIO(file)) as image:
            head = f"/Subtype/Image/Width {image.width}/Height {image.height}"
            if image.format == "JPEG":
                return self.stream(
                    number, file, f"{head}{_colour(len(image.getbands()), 8)}/Filter/DCTDecode"
                )
            depth, colour_type, _, _, interlaced = struct.unpack(">5B", file[24:29])
            if colour_type not in _PNG_COLOURS or interlaced:
                return self.stream(number, image.convert("RGB").tobytes(), head + _colour(3, 8))
            channels = _PNG_COLOURS[colour_type]
            layout = f"/Predictor 15/Colors {channels}/BitsPerComponent {depth}/Columns {image.width}"
            is_indexed = colour_type == _PNG_PALETTE
            colour = _indexed(_png_data(file, b"PLTE"), depth) if is_indexed else _colour(channels, depth)
            entries = f"{head}{colour}/Filter/FlateDecode/DecodeParms<<{layout}>>"
            return self.stream(number, _png_data(file, b"IDAT"), entries)

    def end(self, catalog: int, info: int) -> bytes:
        size = len(self._offsets) + 1
        rows = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        trailer = (
            f"trailer\n<</Size {size}/Root {catalog} 0 R/Info {info} 0 R>>\nstartxref\n{self._size}\n%%EOF\n"
        )
        return f"xref\n0 {size}\n0000000000 65535 f \n{rows}{trailer}".encode()

    def _object(self, number: int, body: bytes) -> bytes:
        self._offsets[number - 1] = self._size
        return self._counted(b"%d 0 obj\n%b\nendobj\n" % (number, body))

    def _counted(self, data: bytes) -> bytes:
        self._size += len(data)
        return data


def text_string(text: str) -> str:
    """Any text as a PDF string."""
    return f"<FEFF{text.encode('utf-16-be', errors='replace').hex()}>"


def _colour(channels: int, depth: int) -> str:
    return f"/ColorSpace/Device{'Gray' if channels == 1 else 'RGB'}/BitsPerComponent {depth}"


def _indexed(palette: bytes, depth: int) -> str:
    return (
        f"/ColorSpace[/Indexed/DeviceRGB {len(palette) // 3 - 1}<{palette.hex()}>]/BitsPerComponent {depth}"
    )


def _png_data(file: bytes, wanted: bytes) -> bytes:
    return b"".join(chunk[8:-4] for kind, chunk in png_chunks(file) if kind == wanted)
