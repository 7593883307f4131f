"""Pages typeset for tests, in the fonts that PyMuPDF carries. Lengths are in points."""

import json
import random
from io import BytesIO

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

from dictionary import markup
from dictionary.markup import Style
from dictionary.scan import Scan
from ml_backend.engines.base import Request

FONTS = {Style.PLAIN: "tiro", Style.BOLD: "tibo", Style.ITALIC: "tiit"}
WORDS = (
    "river stone carry garden small house water bird night sing path old green fish moon rain to of a the in "
    "basket mother yam island quickly bring light young tree fire"
)


class Sheet:
    def __init__(self, width=420, height=595, size=10, leading=12.5, seed=0, font=None):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)
        self.size, self.leading, self.random, self.font = size, leading, random.Random(seed), font

    def width(self, text, size=None):
        return pymupdf.get_text_length(text, self.font or "tiro", size or self.size)

    def write(self, x, y, line, size=None):
        for text, style in markup.runs(line):
            font = self.font or FONTS[style]
            self.page.insert_text((x, y), text, fontname=font, fontsize=size or self.size)
            x += pymupdf.get_text_length(text, font, size or self.size)
        return self

    def centre(self, y, line, size=None):
        return self.write((self.page.rect.width - self.width(line, size)) / 2, y, line, size)

    def prose(self, width):
        line = self.random.choice(WORDS.split())
        while self.width(longer := f"{line} {self.random.choice(WORDS.split())}") < width:
            line = longer
        return line

    def column(self, x, y, width, count):
        """Entries with a hanging indent. Returns their lines."""
        lines, first = [], True
        for row in range(count):
            last = self.random.random() < 0.35
            indent = 0 if first else self.size
            lines.append(self.prose((width - indent) * (self.random.uniform(0.2, 0.9) if last else 1)))
            self.write(x + indent, y + row * self.leading, lines[-1])
            first = last
        return lines

    def columns(self, counts, y=70, left=40, right=None, gutter=14):
        right = right or self.page.rect.width - left
        step = (right - left + gutter) / len(counts)
        return [self.column(left + n * step, y, step - gutter, count) for n, count in enumerate(counts)]

    def rule(self, *corners):
        self.page.draw_line(corners[:2], corners[2:], width=0.6)
        return self

    def image(self, dpi=200, skew=0.0):
        pixels = self.page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
        image = Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)
        return image.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255) if skew else image

    def scan(self, dpi=200, skew=0.0):
        return scanned(self.image(dpi, skew))

    def save(self, path, **options):
        self.document.save(path, **options)
        return path


def scanned(image):
    """On grey paper, soft and noisy, as a JPEG."""
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5)), np.float32) * 0.8 + 25
    grey += 4 * np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    file = BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=80)
    return Scan("page", file.getvalue())


def read(engine, scan):
    return json.loads(engine.complete(Request("transcript", scan.id, "", (scan,))).text)
