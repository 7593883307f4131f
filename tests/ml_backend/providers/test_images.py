"""What a model is shown of a scan, and how much of it fits in one request."""

import io
import json
import random
from dataclasses import replace
from functools import cache
from unittest.mock import Mock

import pytest
from PIL import Image

from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Caller
from ml_backend.engines import images
from ml_backend.engines.base import Request, Stop
from ml_backend.engines.gemini import Gemini
from ml_backend.ocr.cropping import column_scans, without_margins
from ml_backend.ocr.line_boxes import find_print
from ml_backend.ocr.survey import Survey
from ml_backend.transcription import Transcriber
from tests.ml_backend.ocr.test_layout import spread
from tests.providers import WIRES, as_sent, columns_of, in_turn, jpeg, scan
from tests.sheets import Sheet
from tests.standin import Fault, transcript_json

CLAUDE = WIRES[2]
LEFT, RIGHT = columns_of(1)


def size(data):
    return Image.open(io.BytesIO(data)).size


def lines_in(data):
    return len(find_print(Scan("", data), Settings()).unpaired)


def with_introduction(*pages):
    return Request("rules", "parse", "Be exact.", (scan(1),), ("Introduction:", *pages))


@cache
def dense():
    sheet = Sheet(size=6, leading=7).write(40, 50, "aba").centre(50, "17").write(370, 50, "ado")
    sheet.columns([70, 70])
    return sheet.scan()


@pytest.fixture
def read(server, database):
    def run(page, **changes):
        settings = Settings(**{"model": "gemini"} | changes)
        return Transcriber(settings, Caller(database, "book", settings)).read(page)[0]

    return run


def test_the_margins_are_cut_off_and_no_print(server, read):
    sheet = Sheet().centre(180, "17")
    sheet.columns([10, 10], y=210, left=90)
    sheet.page.insert_text((90, 380), "a pale line below the black ones", color=(0.66,) * 3)
    server.answer = lambda seen: transcript_json(LEFT)
    read(page := sheet.scan())
    [sent] = server.seen[0].images
    (width, height), points = size(sent), 200 / 72
    assert width < 270 * points and 205 * points < height < 240 * points
    assert lines_in(sent) >= 21 and without_margins(Scan("", sent)).data == sent != page.data


def test_a_dense_page_is_sent_column_by_column_from_the_start(server, read, caller):
    server.answer = in_turn(transcript_json(LEFT, header=["aba 17 ado"]), transcript_json(RIGHT))
    page = read(dense())
    assert page.transcript == Transcript(("aba 17 ado",), (tuple(LEFT), tuple(RIGHT)))
    first, second = (seen.images[0] for seen in server.seen)
    assert [lines_in(first), lines_in(second)] == [71, 70]
    assert size(first)[0] < size(dense().data)[0] / 2 and "one column" in server.seen[0].text
    assert caller().estimate("gemini", "transcript", 10) == pytest.approx(10 * page.stage1.cost)


def test_both_running_heads_of_a_spread_stay_out_of_its_columns(server, read):
    parts = [{"header": ["16"]}, {"footer": ["A"]}, {"header": ["17"]}, {"footer": ["B"]}]
    replies = [transcript_json(LEFT, **part) for part in parts]
    server.answer = lambda seen: replies.pop(0) if "one column" in seen.text else Fault("cut off")
    assert read(spread()).transcript == Transcript(("16", "17"), (tuple(LEFT),) * 4, ("A", "B"))


def test_a_dense_page_is_sent_whole_where_a_column_fails_or_it_is_a_table(server, read):
    server.answer = in_turn(Fault("blocked"), transcript_json(LEFT, RIGHT))
    assert len(read(dense()).transcript.columns) == 2
    read(dense(), order="rows")
    assert [lines_in(seen.images[0]) for seen in server.seen] == [71, 141, 141]


def test_a_person_gets_the_columns_of_a_dense_page_in_one_request(read, tmp_path):
    read(dense(), model=f"manual:{tmp_path / 'chat'}")
    [folder] = (tmp_path / "chat").iterdir()
    assert [lines_in(path.read_bytes()) for path in sorted(folder.glob("image-*"))] == [71, 70]
    assert (folder / "prompt.txt").read_text(encoding="utf-8").count('"footer"') == 1


def test_real_books_are_split_only_where_they_are_dense(data):
    files = ["lanman/p140.png", "macdonell/p120.jpg"]
    scans = [Scan(name, (data / "scans" / name).read_bytes()) for name in files]
    assert [len(column_scans(Survey(each, Settings()), if_dense=True)) for each in scans] == [0, 3]


def test_a_large_scan_is_shrunk_and_a_usual_one_goes_as_it_is():
    assert images.fitted(scan()) == scan()
    large = images.fitted(Scan("p", jpeg(Image.new("L", (7000, 2000), 255))))
    width, height = Image.open(io.BytesIO(large.data)).size
    assert width * height <= images.MAX_PIXELS and width <= images.MAX_SIDE
    assert width / height == pytest.approx(3.5, abs=0.01)
    noise = Image.frombytes("L", (600, 600), random.Random(1).randbytes(360_000))
    assert len(images.fitted(Scan("p", jpeg(noise, quality=95)), 50_000).data) <= 50_000


def test_an_introduction_is_shrunk_once_to_fit_one_request(server, caller, monkeypatch):
    pages = tuple(map(scan, range(2, 8)))
    limits = images.ImageLimits(image_bytes=len(scan().data) * 2, total_bytes=len(scan().data) * 4)
    monkeypatch.setattr(Gemini, "image_limits", limits)
    monkeypatch.setattr(images, "fitted", fitted := Mock(wraps=images.fitted))
    asker = caller()
    for number in (1, 8):
        asker.ask("gemini", replace(with_introduction(*pages), parts=(scan(number),)))
    (*first, page), (*second, _) = (seen.images for seen in server.seen)
    assert first == second and len(first) == 6 and sum(map(len, [*first, page])) <= limits.total_bytes
    assert page == as_sent(scan(1).data) and fitted.call_count == 6 + 2


def test_claude_gets_smaller_images_where_there_are_many(server, caller):
    page = Scan("intro", jpeg(Image.new("L", (2400, 100), 255)))
    for spec, count in ((CLAUDE, 19), (CLAUDE, 20), ("openai", 20)):
        caller().ask(spec, with_introduction(*[page] * count))
    assert [size(seen.images[0])[0] for seen in server.seen] == [2400, 2000, 2400]
    refused = caller().ask(CLAUDE, with_introduction(*[page] * 100))
    assert refused.stop is Stop.ERROR and "100 images at once, not 101" in refused.detail
    assert len(server.seen) == 3


@pytest.mark.slow
def test_a_long_introduction_stays_within_a_routers_20_megabytes(server, caller):
    noise = Image.frombytes("L", (500, 500), random.Random(1).randbytes(250_000))
    page = Scan("intro", jpeg(noise, quality=100) + bytes(2_000_000))
    caller().ask(CLAUDE, with_introduction(*[page] * 12))
    assert len(json.dumps(server.seen[0].body)) < 20_000_000
