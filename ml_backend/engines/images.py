"""Images as services take them."""

import base64
import io
import math
import threading
from dataclasses import replace

from PIL import Image

from dictionary.scan import Scan
from ml_backend.engines.base import Part, Request

MAX_PIXELS = 10_000_000
"""About OpenAI's 10,000 patches. A page of A4 at 300 dpi is below it."""
MAX_SIDE = 6000
MAX_BYTES = 3_700_000
"""Five megabytes in base64, the lowest limit among the hosted models."""
MAX_SHARED_BYTES = 30_000_000
"""For all pages of an introduction. With the page itself, and in base64, a request stays under 50 MB."""


class Fitter:
    """Brings a request's images within the limits. Those that all pages share are shrunk only once."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._given: tuple[Part, ...] = ()
        self._shared: tuple[Part, ...] = ()

    def fitted(self, request: Request) -> Request:
        with self._lock:
            if request.shared != self._given:
                self._given, self._shared = request.shared, _each(request.shared, self._share(request.shared))
            shared = self._shared
        return replace(request, shared=shared, parts=_each(request.parts, self._max_bytes))

    def _share(self, parts: tuple[Part, ...]) -> int:
        """The most bytes for each image, such that all of them fit."""
        sizes = [min(len(part.data), self._max_bytes) for part in parts if isinstance(part, Scan)]
        return self._max_bytes if sum(sizes) <= MAX_SHARED_BYTES else MAX_SHARED_BYTES // len(sizes)


def _each(parts: tuple[Part, ...], max_bytes: int) -> tuple[Part, ...]:
    return tuple(fitted(part, max_bytes) if isinstance(part, Scan) else part for part in parts)


def fitted(scan: Scan, max_bytes: int = MAX_BYTES) -> Scan:
    """The scan itself where it is within every limit, else a smaller copy."""
    with Image.open(io.BytesIO(scan.data)) as image:
        width, height = image.size
        scale = min(1, math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / max(width, height))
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
