"""Any picture as a PNG or JPEG that browsers and models read."""

from io import BytesIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

JPEG_QUALITY = 90
JPEG_MAX_SIDE = 65_500


def encode(image: Image.Image, *, lossless: bool = False) -> bytes:
    """A picture as a PNG or JPEG file. Black and white is always PNG, which is both smaller and exact."""
    image = _grey_or_colour(image)
    if image.mode == "L" and not any(image.histogram()[1:255]):
        image = image.convert("1", dither=Image.Dither.NONE)
    file = BytesIO()
    if lossless or image.mode == "1" or max(image.size) > JPEG_MAX_SIDE:
        image.save(file, "PNG", compress_level=3, icc_profile=None)
    else:
        image.save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()


def encode_pixels(pixels: NDArray[np.uint8]) -> bytes:
    """Rows of grey, or of blue, green and red. OpenCV writes colour without first copying it."""
    if pixels.shape[2] == 1:
        return encode(Image.fromarray(pixels[:, :, 0]))
    return cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()


def small_jpeg(image: Image.Image, long_side: int) -> bytes:
    small, file = _grey_or_colour(image), BytesIO()
    small = small.convert("L") if small.mode == "1" else small
    small.thumbnail((long_side, long_side))
    small.save(file, "JPEG")
    return file.getvalue()


def _grey_or_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _eight_bits(image)
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    return image if image.mode in ("1", "L", "RGB") else image.convert("RGB")


def _eight_bits(image: Image.Image) -> Image.Image:
    """A deeper grey image in eight bits.

    Pillow's own conversion clips at 255, which turns a 16-bit scan white. Scanners also store 10, 12 or 14
    bits in 16, so the range comes from the brightest pixel.
    """
    values = np.asarray(image)
    brightest = float(values.max())
    white = 1 if brightest <= 1 else 2 ** max(8, int(brightest).bit_length()) - 1
    return Image.fromarray((values.clip(0) * np.float32(255 / white) + 0.5).astype(np.uint8))
