"""What tests of model calls share: small scans, a running stand-in, and callers that do not wait."""

import io
import json
import random
from collections import Counter
from functools import cache

import pytest
from PIL import Image, ImageDraw, ImageFont

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.calls import Caller, pacing
from ml_backend.engines.base import Request
from ml_backend.ocr.cropping import column_scans, without_margins
from ml_backend.ocr.survey import Survey
from studio.store.database import Database
from tests.standin import Fault, StandIn, transcript_json

WIRES = ["gemini", "openai", "openrouter:anthropic/claude-opus-4.7", "compatible:qwen"]
LINES_PER_COLUMN = 12
PAGE_WIDTH = 900
QUICK = pacing.Patience(first_wait=0.001, longest_wait=0.01)


def columns_of(number):
    """The text of the page that `picture(number)` shows."""
    pick = random.Random(number)

    def word():
        return "".join(pick.choice("bdgklmnprst") + pick.choice("aeiou") for _ in range(3))

    return [[f"{word()} n. {word()} {word()}" for _ in range(LINES_PER_COLUMN)] for _ in range(2)]


def reading_of(number):
    return transcript_json(*columns_of(number))


@cache
def picture(number):
    """A two-column page as a JPEG file, which carries its number as a comment."""
    image = Image.new("L", (PAGE_WIDTH, 1000), 255)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(24)
    for left, column in zip((60, 500), columns_of(number), strict=True):
        for row, line in enumerate(column):
            draw.text((left, 80 + 36 * row), line, font=font, fill=0)
    return jpeg(image, comment=f"<page {number}>")


def jpeg(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", **options)
    return file.getvalue()


def as_sent(data):
    """An image file as a model gets it."""
    return without_margins(Scan("", data)).data


def number_in(seen):
    """The number of the page that a request shows; None for a column of it."""
    _, found, rest = seen.images[-1].partition(b"<page ")
    return int(rest.partition(b">")[0]) if found else None


def faithful(seen):
    return reading_of(number_in(seen))


def unreliable(share):
    """Fails that share of calls, by a draw that depends only on the image and how often it was sent."""
    kinds = ["rate limit", "server error", "error in 200", "html", "drop", "bad request"]
    kinds += ["cut off", "blocked", "prompt blocked", "refused", "empty"]
    faults = [*map(Fault, kinds), transcript_json(["kara"] * 99), "I'm sorry, I can't help with that."]
    sent, crops = Counter(), {}

    def answer(seen):
        image, number = seen.images[-1], number_in(seen)
        sent[hash(image)] += 1
        pick = random.Random(image + bytes([sent[hash(image)]]))
        if pick.random() < share:
            fault = pick.choice(faults)
            if number:
                cut = column_scans(Survey(scan(number), Settings()))
                crops.update(zip((as_sent(crop.data) for crop in cut), columns_of(number), strict=True))
            return fault
        return reading_of(number) if number else transcript_json(crops[image])

    return answer


def in_turn(*answers):
    """Gives these answers one after another, and the last one from then on."""
    left = list(answers)
    return lambda seen: left.pop(0) if len(left) > 1 else left[0]


def raw(body, status=200, **headers):
    """Exactly this JSON."""
    return Fault("raw", json.dumps(body), status=status, headers=headers)


def scan(number=1):
    return Scan(f"p{number}", picture(number))


def request(text="Copy it.", **changes):
    return Request("transcript", "p1", "Be exact.", (text,), **changes)


@pytest.fixture
def server(monkeypatch):
    """Reads every page right, until a test sets another `answer`."""
    monkeypatch.setattr(pacing, "STANDARD", QUICK)
    monkeypatch.setattr(pacing, "FLEX", QUICK)
    with StandIn(faithful) as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.delenv("COMPATIBLE_API_KEY", raising=False)
        yield running


@pytest.fixture
def database(tmp_path):
    store = Database(tmp_path / "store" / "store.sqlite")
    yield store
    store.close()


@pytest.fixture
def caller(server, database):
    """Makes a caller with the given settings."""
    return lambda **changes: Caller(database, "book", Settings(**{"base_url": server.base_url} | changes))
