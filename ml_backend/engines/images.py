"""Images as services take them."""

import base64
import io
import math
import threading
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from dictionary.scan import Scan
from ml_backend.engines.base import Part, Request

MAX_PIXELS = 10_000_000
"""About OpenAI's 10,000 patches. A page of A4 at 300 dpi is below it."""
MAX_SIDE = 6000
MAX_BYTES = 3_700_000
"""Five megabytes in base64, the lowest limit among the hosted models."""
FEW_IMAGES = 20


class ImageLimits(NamedTuple):
    """What a service takes in one request. Bytes are counted before base64, which adds a third."""

    image_bytes: int = MAX_BYTES
    total_bytes: int = 34_000_000
    """Leaves room for the text within OpenAI's 50 MB."""
    images: int = 500
    side_among_many: int = MAX_SIDE
    """The longest side of each image, where there are more than `FEW_IMAGES`."""


ROUTED = ImageLimits(total_bytes=14_000_000)
"""Within the 20 MB of Bedrock and Vertex, to which a router may pass the request."""
CLAUDE = ROUTED._replace(images=100, side_among_many=2000)


class Fitter:
    """Cuts the margins off a request's images and brings them within the limits.

    Those that all pages share are worked on only once.
    """

    def __init__(self, limits: ImageLimits) -> None:
        self.limits = limits
        self._lock = threading.Lock()
        self._given: tuple[tuple[Part, ...], int] = ((), MAX_SIDE)
        self._shared: tuple[Part, ...] = ()

    def fitted(self, request: Request) -> Request:
        limits = self.limits
        side = limits.side_among_many if len(request.scans) > FEW_IMAGES else MAX_SIDE
        with self._lock:
            if (request.shared, side) != self._given:
                shared = printed_parts(request.shared)
                self._given, self._shared = (request.shared, side), _each(shared, self._share(shared), side)
            shared = self._shared
        parts = request.parts if request.is_probe else printed_parts(request.parts)
        return replace(request, shared=shared, parts=_each(parts, limits.image_bytes, side))

    def _share(self, parts: tuple[Part, ...]) -> int:
        """The most bytes for each image, such that all of them fit beside the page's own."""
        most, room = self.limits.image_bytes, self.limits.total_bytes - self.limits.image_bytes
        sizes = [min(len(part.data), most) for part in parts if isinstance(part, Scan)]
        return most if sum(sizes) <= room else room // len(sizes)


def printed_parts(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """With each image cut down to its print."""
    if not any(isinstance(part, Scan) for part in parts):
        return parts
    from ml_backend.ocr.cropping import without_margins  # It loads OpenCV.

    return tuple(without_margins(part) if isinstance(part, Scan) else part for part in parts)


def _each(parts: tuple[Part, ...], max_bytes: int, max_side: int) -> tuple[Part, ...]:
    return tuple(fitted(part, max_bytes, max_side) if isinstance(part, Scan) else part for part in parts)


def fitted(scan: Scan, max_bytes: int = MAX_BYTES, max_side: int = MAX_SIDE) -> Scan:
    """The scan itself where it is within every limit, else a smaller copy."""
    with Image.open(io.BytesIO(scan.data)) as image:
        width, height = image.size
        scale = min(1, math.sqrt(MAX_PIXELS / (width * height)), max_side / max(width, height))
        if scale == 1 and len(scan.data) <= max_bytes:
            return scan
        whole = image.convert("L" if image.mode in ("1", "L") else "RGB")
    while True:
        size = max(int(width * scale), 1), max(int(height * scale), 1)
        file = io.BytesIO()
        whole.resize(size, Image.Resampling.LANCZOS).save(file, "JPEG", quality=90)
        if file.tell() <= max_bytes:
            return Scan(scan.id, file.getvalue())
        scale *= 0.9 * math.sqrt(max_bytes / file.tell())


def data_url(scan: Scan) -> str:
    return f"data:{scan.media_type};base64,{base64.b64encode(scan.data).decode('ascii')}"
