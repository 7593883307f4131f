from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from converters.scans import left_out, limits, open_source
from converters.scans.ranges import positions
from dictionary.errors import HeadwordError
from dictionary.markup import Style
from tests.sheets import Sheet


def picture(mode="L", shade=0):
    """60 by 40 and white, with a dark top left corner."""
    image = Image.new("L", (60, 40), 255)
    image.paste(shade, (0, 0, 20, 20))
    return image.convert(mode)


def encoded(image, kind="JPEG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def book(path, count=3, **options):
    document = pymupdf.open()
    for number in range(1, count + 1):
        document.new_page(width=200, height=100).insert_text((20, 50), f"leaf {number}")
    document.save(path, **options)
    return path


def ids(*arguments, **options):
    return [page.id for page in open_source(*arguments, **options)]


def only(path):
    (page,) = open_source(path)
    return page.load()


def shown(scan):
    return Image.open(BytesIO(scan.data))


def text(scan):
    return "".join(box.text for box in scan.text_layer)


@pytest.mark.parametrize(
    ("ranges", "chosen"),
    [
        ("2-4", [2, 3, 4]),
        (" 5, 1 – 2,2,", [1, 2, 5]),
        ("8-", [8, 9]),
        ("-2", [1, 2]),
        ("1 3;4..5", [1, 3, 4, 5]),
    ],
)
def test_ranges_as_people_type_them(ranges, chosen):
    assert positions(ranges, 9, "book") == chosen


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ("8-12", "has 9 pages"),
        ("10-", "past the end"),
        ("0-3", "from 1"),
        ("5-2", "backwards"),
        ("iv", "like"),
        ("", "like"),
    ],
)
def test_bad_ranges(ranges, cause):
    with pytest.raises(HeadwordError, match=cause):
        positions(ranges, 9, "book")


@given(st.text("0123456789-, .x", max_size=14))
def test_any_range_gives_pages_of_the_book_or_a_message(ranges):
    try:
        chosen = positions(ranges, 50, "book")
    except HeadwordError:
        return
    assert chosen == sorted(set(chosen) & set(range(1, 51))) != []


def test_ids_of_a_pdf(tmp_path):
    path = book(tmp_path / "Book.PDF", 5)
    assert ids(path, "2,4") == ["page-0002", "page-0004"]
    assert ids(path, "2,4", "vol2", 140) == ["vol2-0140", "vol2-0142"]
    assert [text(page.load()) for page in open_source(path, "4-")] == ["leaf 4", "leaf 5"]


def test_a_folder_is_in_natural_order_without_its_other_files(tmp_path):
    for name in ("p10.PNG", "p2.jpeg", ".p1.png", "p9.Tif"):
        picture().save(tmp_path / name)
    (tmp_path / "._p2.jpeg").write_bytes(b"a resource fork")
    (tmp_path / "Thumbs.db").write_bytes(b"")
    (tmp_path / "old.png").mkdir()
    book(tmp_path / "p11.pdf", 1), book(tmp_path / "p12.pdf", 1), book(tmp_path / "supplement.pdf", 2)
    assert ids(tmp_path) == ["p2", "p9", "p10", "p11", "p12", "supplement-0001", "supplement-0002"]
    assert ids(tmp_path, "2-3", "b") == ["b-p9", "b-p10"]


def test_what_a_folder_holds_besides_scans_is_named(tmp_path):
    for name in ("p10.heic", "p3.djvu", "Thumbs.db", ".DS_Store"):
        (tmp_path / name).write_bytes(b"")
    (tmp_path / "volume 2").mkdir()
    with pytest.raises(HeadwordError, match=r"only p3\.djvu, p10\.heic, volume 2/"):
        open_source(tmp_path)
    picture().save(tmp_path / "p1.webp")
    assert (ids(tmp_path), left_out(tmp_path)) == (["p1"], ["p3.djvu", "p10.heic", "volume 2/"])
    assert left_out(tmp_path / "p1.webp") == []


def test_ids_are_safe_and_unique(tmp_path):
    picture().save(tmp_path / "e\u0301 1.png")
    assert ids(tmp_path) == ["é 1"]
    with pytest.raises(HeadwordError, match="prefix"):
        open_source(tmp_path, prefix="../up")
    picture().save(tmp_path / "É 1.jpg")
    with pytest.raises(HeadwordError, match="would both be page"):
        open_source(tmp_path)


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.jpg", "L"), ("a.png", "1"), ("a.png", "P")])
def test_plain_images_are_not_encoded_again(tmp_path, name, mode):
    picture(mode).save(tmp_path / name)
    assert only(tmp_path / name).data == (tmp_path / name).read_bytes()


def sixteen_bits(white):
    return Image.fromarray((np.asarray(picture(shade=40)) / 255 * white).astype(np.uint16))


def see_through():
    image = Image.new("RGBA", (60, 40))
    image.paste((0, 0, 0, 255), (0, 0, 20, 20))
    return image


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("a.tif", picture("1"), {"compression": "group4"}),
        ("a.tif", picture("CMYK"), {"compression": "tiff_lzw"}),
        ("a.jpg", picture("CMYK"), {}),
        ("a.tif", sixteen_bits(65535), {}),
        ("a.png", sixteen_bits(4095), {}),
        ("a.png", see_through(), {}),
        ("a.tiff", see_through(), {}),
        ("a.webp", see_through(), {}),
        ("a.jp2", sixteen_bits(65535), {}),
        *(
            (f"a.{suffix}", picture("RGB"), {})
            for suffix in ("webp", "jp2", "j2k", "avif", "bmp", "gif", "ppm")
        ),
        ("a.tif", picture("1").resize((60, 20)), {"dpi": (200, 100)}),
    ],
)
def test_every_kind_of_image_is_dark_on_white(tmp_path, name, image, options):
    image.save(tmp_path / name, **options)
    result = shown(only(tmp_path / name))
    assert result.size == (60, 40)
    assert result.mode in ("1", "L", "RGB")
    assert result.convert("L").getpixel((5, 5)) < 60 < 240 < result.convert("L").getpixel((50, 30))


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.webp"])
def test_exif_rotation(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture().transpose(Image.Transpose.ROTATE_90).save(tmp_path / name, exif=exif)
    result = shown(only(tmp_path / name))
    assert np.abs(np.asarray(result.convert("L"), int) - np.asarray(picture())).mean() < 3
    assert 0x0112 not in result.getexif()


def test_a_tiff_of_several_pages(tmp_path):
    picture().save(tmp_path / "a.tif", save_all=True, append_images=[picture(shade=50), picture(shade=100)])
    pages = open_source(tmp_path / "a.tif", "2-3")
    assert [(page.id, shown(page.load()).getpixel((5, 5))) for page in pages] == [
        ("page-0002", 50),
        ("page-0003", 100),
    ]
    assert pages[0].fingerprint() != pages[1].fingerprint()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.pdf", "a.webp", "a.jp2"])
@pytest.mark.parametrize("share", [0, 0.02, 0.7])
def test_a_file_cut_short_is_refused_before_any_work(tmp_path, capfd, name, share):
    path = tmp_path / name
    Image.effect_noise((200, 200), 60).save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(HeadwordError, match=f"{name}.*damaged"):
        open_source(tmp_path)
    assert capfd.readouterr() == ("", "")


def test_missing_sources(tmp_path):
    with pytest.raises(HeadwordError, match="Cannot read"):
        open_source(tmp_path / "none.pdf")
    with pytest.raises(HeadwordError, match="holds no PDF"):
        open_source(tmp_path)


def test_only_a_password_for_reading_is_refused(tmp_path):
    locked = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"}
    assert text(only(book(tmp_path / "a.pdf", 1, **locked))) == "leaf 1"
    with pytest.raises(HeadwordError, match=r"encrypted.*qpdf"):
        open_source(book(tmp_path / "b.pdf", user_pw="secret", **locked))


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    with pytest.raises(HeadwordError, match="more than 2 pages"):
        open_source(book(tmp_path / "a.pdf"))
    Image.new("1", (9500, 9500)).save(tmp_path / "a.png")
    with pytest.raises(HeadwordError, match="80 million pixels"):
        open_source(tmp_path / "a.png")
    assert max(shown(only(Sheet(14000, 700).save(tmp_path / "poster.pdf"))).size) <= 5001


def test_fingerprints_follow_the_picture(tmp_path):
    short, long = open_source(book(tmp_path / "a.pdf", 2)), open_source(book(tmp_path / "b.pdf", 3))
    assert [page.fingerprint() for page in short] == [page.fingerprint() for page in long[:2]]
    assert len({page.fingerprint() for page in long}) == 3
    for shade in (0, 9):
        picture(shade=shade).save(tmp_path / f"scan{shade}.pdf")
    assert len({open_source(tmp_path / f"scan{shade}.pdf")[0].fingerprint() for shade in (0, 9)}) == 2


def test_pages_of_several_files_load_side_by_side(tmp_path):
    book(tmp_path / "a.pdf", 4), book(tmp_path / "b.pdf", 4)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda page: text(page.load())[-1], open_source(tmp_path))) == list("12341234")


def scanned_sheet():
    sheet = Sheet(300, 200)
    sheet.page.insert_image(sheet.page.rect, stream=encoded(picture()))
    return sheet


def test_a_scans_jpeg_is_passed_through_unless_the_page_changes_it(tmp_path):
    sheet = scanned_sheet()
    assert only(sheet.save(tmp_path / "a.pdf")).data == encoded(picture())
    sheet.page.set_rotation(180)
    turned = shown(only(sheet.save(tmp_path / "b.pdf"))).convert("L")
    assert turned.getpixel((turned.width - 9, turned.height - 9)) < 30


def test_text_layer_with_its_styles(tmp_path):
    scan = only(Sheet(300, 200).write(20, 50, "<b>alo</b> (<i>n.</i>) mat").save(tmp_path / "a.pdf"))
    assert [(box.text, box.style) for box in scan.text_layer] == [
        *(
            ("alo ", Style.BOLD),
            ("(", Style.PLAIN),
            ("n.", Style.ITALIC),
            (") ", Style.PLAIN),
            ("mat", Style.PLAIN),
        )
    ]
    first = scan.text_layer[0]
    assert (
        shown(scan).convert("L").crop((first.left, first.top, first.right, first.bottom)).getextrema()[0] < 50
    )


def test_an_accent_drawn_over_its_letter_joins_it(tmp_path):
    sheet = Sheet(300, 200).write(20, 50, "´").write(19.5, 50, "et")
    assert text(only(sheet.save(tmp_path / "a.pdf"))) == "e\u0301t"


def test_a_scans_own_ocr_is_never_trusted(tmp_path):
    invisible = scanned_sheet()
    invisible.page.insert_text((20, 50), "rnisread words", render_mode=3)
    beneath = Sheet(300, 200)
    beneath.column(20, 30, 260, 12)
    beneath.page.insert_image(beneath.page.rect, stream=encoded(picture()))
    stamped = scanned_sheet().write(20, 190, "Digitised by a library")
    for name, sheet in {"invisible": invisible, "beneath": beneath, "stamped": stamped}.items():
        assert only(sheet.save(tmp_path / f"{name}.pdf")).text_layer == (), name


def test_a_font_that_does_not_name_its_letters_is_not_trusted(tmp_path):
    sheet = Sheet(300, 200)
    xref = sheet.page.insert_font("own", fontbuffer=pymupdf.Font("tiro").buffer)
    sheet.page.insert_text((20, 50), "river mouth", fontname="own")
    assert text(only(sheet.save(tmp_path / "named.pdf"))) == "river mouth"
    sheet.document.xref_set_key(xref, "ToUnicode", "null")
    unnamed = only(sheet.save(tmp_path / "unnamed.pdf"))
    assert text(unnamed) == "river mouth"
    assert all(box.doubt for box in unnamed.text_layer)


@pytest.mark.parametrize("name", ["a.pdf", "a.jpg", "a.tif"])
def test_a_thumbnail_is_a_small_jpeg(tmp_path, name):
    Image.new("1" if name == "a.tif" else "L", (900, 1200), "white").save(tmp_path / name)
    small = Image.open(BytesIO(open_source(tmp_path / name)[0].thumbnail(200)))
    assert (small.format, small.size) == ("JPEG", (150, 200))
