from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from converters.scans import open_source
from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.boxes import Boxes
from ml_backend.ocr.cropping import column_scans
from ml_backend.ocr.gutters import column_gutters
from ml_backend.ocr.layout import written_lines
from ml_backend.ocr.line_boxes import find_print
from ml_backend.ocr.lines import find_lines
from ml_backend.ocr.survey import Survey
from tests.sheets import Sheet, scanned


def inked_lines(scan):
    return len(find_print(scan, Settings()).unpaired)


def counts(scan, **settings):
    """Lines of the header, each column and the footer."""
    return [len(written_lines(part)) for part in Survey(scan, Settings(**settings)).layout.parts]


def headed(**options):
    return Sheet(**options).write(40, 45, "abeng").write(360, 45, "dolu").centre(560, "12")


@pytest.mark.parametrize(
    ("columns", "skew", "font"),
    [
        ([36], 0, None),
        ([36], 1, "cour"),
        ([36, 36], -3, None),
        ([36, 4], 0.5, "helv"),
        ([30, 30, 30], 2, None),
    ],
)
def test_columns_header_and_footer(columns, skew, font):
    sheet = headed(size=8, font=font)
    sheet.columns(columns)
    assert counts(sheet.scan(skew=skew)) == [1, *columns, 1]


def test_a_rule_in_a_narrow_gutter_and_a_blot_on_it():
    sheet = headed().rule(210, 60, 210, 520)
    sheet.columns([36, 36], gutter=7)
    sheet.page.draw_circle((210, 291), 4, fill=(0, 0, 0))
    assert counts(sheet.scan(skew=1)) == [1, 36, 36, 1]


@pytest.mark.parametrize(("above", "count"), [(12, 2), (2, 2), (8, 3)])
def test_a_section_letter_starts_new_columns(above, count):
    sheet = headed(size=8, leading=10).centre(90 + 10 * above, "B", 16)
    sheet.columns([above] * count)
    sheet.columns([20] * count, y=115 + 10 * above)
    assert counts(sheet.scan()) == [1, *[above] * count, 21, *[20] * (count - 1), 1]


def test_a_librarys_stamps_stay_out_of_the_body():
    sheet = Sheet().centre(32, "A Dictionary of the Language of the Island, third edition, 1920", 11)
    sheet.write(60, 48, "ABE").centre(48, "12").write(330, 48, "DOL").rule(40, 56, 380, 56)
    sheet.columns([36, 36])
    sheet.centre(535, "Scanned for the Institute of Island Studies at the University in 2007", 11)
    assert counts(sheet.scan()) == [2, 36, 36, 1]


@pytest.mark.parametrize(("left", "expected"), [(40, [1, 32, 36, 4]), (100, [1, 35, 36, 1])])
def test_footnotes_go_to_the_footer_but_not_what_follows_a_centred_rule(left, expected):
    sheet = headed().rule(left, 466, left + 45, 466)
    sheet.columns([32, 36])
    sheet.column(40, 482.5, 160, 3)
    assert counts(sheet.scan()) == expected


def test_a_section_letter_beside_a_first_line_is_no_second_header():
    sheet = (
        Sheet().write(10, 25, "abeng").write(385, 25, "dolu").rule(10, 30, 410, 30).write(115, 70, "a", 14)
    )
    sheet.column(40, 95, 160, 30)
    sheet.write(217, 70, "<b>dolu</b>     n     a river     stone").column(217, 82.5, 160, 31)
    assert counts(sheet.scan()) == [1, 31, 32, 0]


def test_a_paragraph_above_the_columns():
    sheet = Sheet()
    sheet.column(40, 70, 340, 6)
    sheet.columns([25, 25], y=160)
    assert counts(sheet.scan()) == [0, 6, 25, 25, 0]


def test_the_end_of_an_entry_is_not_a_header():
    sheet = Sheet().write(50, 70, "of the garden.")
    for entry in range(8):
        sheet.column(40, 90 + entry * 45, 340, 3)
    assert counts(sheet.scan()) == [0, 25, 0]


def spread():
    left, right = headed(seed=1), headed(seed=2)
    left.columns([36, 35]), right.columns([34, 33])
    both = np.hstack([left.image(150, skew=1.5), right.image(150, skew=-1)])
    both[:, both.shape[1] // 2 - 4 : both.shape[1] // 2 + 4] = 40
    return scanned(Image.fromarray(both))


def test_two_book_pages_in_either_direction():
    assert counts(spread()) == [2, 36, 35, 34, 33, 2]
    assert counts(spread(), right_to_left=True) == [2, 33, 34, 35, 36, 2]


def test_column_scans_hold_every_line_once():
    sheet = headed()
    sheet.columns([30, 20])
    scan = sheet.scan(skew=2)
    assert [inked_lines(each) for each in column_scans(Survey(scan, Settings()))] == [31, 21]
    assert [inked_lines(each) for each in column_scans(Survey(scan, Settings(right_to_left=True)))] == [
        21,
        31,
    ]
    assert column_scans(Survey(scan, Settings(order="rows"))) == []
    assert [inked_lines(each) for each in column_scans(Survey(spread(), Settings()))] == [37, 36, 35, 34]


def dirty(image):
    """With specks, the back showing through, a shadow and a dark surround."""
    back = Sheet()
    back.columns([36, 36])
    through = np.asarray(ImageOps.mirror(back.image()).filter(ImageFilter.GaussianBlur(1.5))) / 255
    shadow = np.minimum(1, 0.55 + np.arange(image.width) / 300)
    image = Image.fromarray((np.asarray(image) * (0.75 + 0.25 * through) * shadow).astype(np.uint8))
    for x, y, radius in np.random.default_rng(1).uniform((0, 0, 0.5), (*image.size, 4), (60, 3)):
        ImageDraw.Draw(image).circle((x, y), radius, fill=30)
    return ImageOps.expand(image, 70, fill=15).rotate(1, fillcolor=15)


def test_a_dirty_leaf_is_blank():
    assert inked_lines(scanned(dirty(Sheet().image()))) == 0


@pytest.mark.parametrize("line", ["the end.", "12", "A", "<b>oo</b>"])
def test_one_short_line_is_not_blank(line):
    image = Sheet().write(150, 200, line).image()
    assert inked_lines(scanned(image)) == 1
    assert inked_lines(scanned(dirty(image))) > 0


def test_faded_print_and_negatives_are_not_blank():
    sheet = Sheet()
    sheet.columns([20, 20])
    assert inked_lines(scanned(sheet.image().point(lambda grey: 170 + grey // 3))) == 40
    assert inked_lines(scanned(ImageOps.invert(sheet.image()))) == 40


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 2), (300, 300)])
@pytest.mark.parametrize("shade", [0, 255])
def test_empty_images_of_any_shape(size, shade):
    file = BytesIO()
    Image.new("L", size, shade).save(file, "PNG")
    assert inked_lines(Scan("page", file.getvalue())) == 0


def test_a_damaged_image_is_named():
    with pytest.raises(HeadwordError, match="page p7 is damaged"):
        inked_lines(Scan("p7", b"\x89PNG and no more"))


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("lanman/p141.png", [50, 50]),
        ("apte/p120.png", [55, 55]),
        ("bopp/p118.png", [36, 36]),
        ("chulkov/p070.jpg", [32]),
        ("macdonell/p120.jpg", [68, 77, 66]),
        ("burnouf/spread-p232-233.pdf", [45, 43, 45, 44]),
    ],
)
def test_real_books(data, name, columns):
    header, *found, _ = counts(open_source(data / "scans" / name)[0].load())
    assert header
    assert found == pytest.approx(columns, abs=1)


def test_a_ruled_table_and_a_framed_page():
    table = Sheet()
    for row in range(21):
        table.rule(40, 60 + 18 * row, 380, 60 + 18 * row)
    for x in (40, 120, 380):
        table.rule(x, 60, x, 420)
    for row in range(20):
        table.write(43, 73 + 18 * row, table.prose(60)).write(123, 73 + 18 * row, table.prose(200))
    assert counts(table.scan(skew=1), order="rows") == counts(table.scan()) == [0, 20, 0]
    framed = headed().rule(210, 57, 210, 515)
    framed.page.draw_rect((35, 57, 385, 515))
    framed.columns([36, 36])
    assert counts(framed.scan(skew=-1.5)) == [1, 36, 36, 1]


def halftone(size, period):
    """A screen at 45 degrees, from light at the left to dark at the right."""
    y, x = np.mgrid[: size[1], : size[0]] * 2 * np.pi / (period * 2**0.5)
    screen = (np.cos(x + y) + np.cos(x - y)) / 4 + 0.5
    return Image.fromarray(screen > np.linspace(0.05, 0.6, size[0])).convert("L")


def speckled(image, count, radius):
    chance, draw = np.random.default_rng(1), ImageDraw.Draw(image)
    for x, y, share in chance.random((count, 3)):
        draw.circle((x * image.width, y * image.height), radius * (0.3 + 0.7 * share), fill=0)
    return image


def test_a_page_of_halftone_or_speckle_has_no_lines():
    paper = Sheet().image()
    for image in (halftone(paper.size, 5), halftone(paper.size, 9), speckled(paper, 25_000, 2.5)):
        assert inked_lines(scanned(image)) == 0


def test_text_is_found_beside_a_halftone_and_among_specks():
    sheet = Sheet()
    sheet.columns([15, 15])
    plate = sheet.image()
    plate.paste(halftone((950, 750), 8), (100, 850))
    assert 30 <= inked_lines(scanned(plate)) <= 33
    assert 30 <= inked_lines(scanned(speckled(sheet.image(), 5000, 1.5))) <= 33
    dusty = scanned(speckled(Sheet().write(60, 90, "<b>zoo</b> the end.").image(), 4000, 1.2))
    printed = [line for _, line in find_print(dusty, Settings()).unpaired]
    assert any(line.left < 170 and line.right > 280 and line.top < 245 < line.bottom for line in printed)


def test_a_ragged_edge_is_no_gutter():
    ink = np.zeros((36, 9, 280), np.uint8)
    ink[:, :4, :90] = ink[:, :4, 140:250] = ink[0, :4, 140:] = 1
    ink[:3, :4, 90:126] = ink[:5, :4, 118:126] = ink[0, :4, 90:132] = 1
    assert column_gutters(ink.reshape(-1, 280), partial=False) == [(132, 140)]


def test_rings_scattered_over_a_line_are_part_of_it():
    """As in Burmese. They are two thirds of a letter high."""
    letters = [(22 * place, 70 * row + 30, 20, 20) for row in range(8) for place in range(36)]
    rings = [(22 * place, 70 * row + 11, 14, 14) for row in range(8) for place in range(36) if place % 12 < 3]
    boxes = Boxes.of(*np.array(letters + rings, float).T)
    assert [len(line.boxes) for line in find_lines(boxes, 20)] == [45] * 8
