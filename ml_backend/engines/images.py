"""Images as services take them."""

import base64
import io
import math

from PIL import Image

from dictionary.scan import Scan

MAX_PIXELS = 10_000_000
"""About OpenAI's 10,000 patches. A page of A4 at 300 dpi is below it."""
MAX_SIDE = 6000
MAX_BYTES = 3_700_000
"""Five megabytes in base64, the lowest limit among the hosted models."""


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


def data_url(scan: Scan, max_bytes: int = MAX_BYTES) -> str:
    sent = fitted(scan, max_bytes)
    return f"data:{sent.media_type};base64,{base64.b64encode(sent.data).decode('ascii')}"
