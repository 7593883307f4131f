import re
from dataclasses import replace
from io import BytesIO

import bagit
import pymupdf
import pytest
from lxml import etree
from PIL import ExifTags, Image
from PIL.PngImagePlugin import PngInfo

from converters.inputs import read_pages
from converters.page_folder import read_folder
from dictionary import markup
from dictionary.entry import Entry, Field
from dictionary.errors import HeadwordError
from dictionary.geometry import Geometry, PrintedLine
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword import sample
from headword.jobs.convert import convert
from tests.labelled import write_book
from tests.printed_book import PAGES, SECRETS, SIZE, page_folder, shade, shades

PUBLIC = ["html", "tei", "pdf", "alto", "page", "deposit"]
ABOUT = {
    "title": "Words & <Ways>",
    "author": "A. Author",
    "year": 1901,
    "source": "Town library",
    "rights": "CC BY 4.0",
    "access": "Ask the council",
    "credits": [
        {"name": "Willing", "role": "speaker", "agreed": True},
        {"name": "Unasked", "role": "midwife"},
    ],
}
SETTINGS = Settings(about=ABOUT, languages={"vernacular": {"name": "Demo", "tag": "nua"}})
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


def published(tmp_path, restricted="", **changes):
    pages = page_folder(tmp_path / "in", restricted, **changes)
    return convert(pages, tmp_path / "book", SETTINGS, formats=[*PUBLIC, "lift"])


def text_of(path):
    if path.suffix != ".pdf":
        return path.read_bytes().decode(errors="replace")
    with pymupdf.open(path) as document:
        return "".join([*map(str, document.metadata.values()), *(page.get_text() for page in document)])


def images_in(folder):
    yield from map(Image.open, folder.rglob("*.png"))
    for path in folder.rglob("*.pdf"):
        with pymupdf.open(path) as document:
            for page in document:
                yield Image.open(BytesIO(document.extract_image(page.get_images()[0][0])["image"]))


def assert_nothing_restricted(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        assert not [word for word in SECRETS if word in text_of(path).lower()], path
    seen = set().union(*map(shades, images_in(folder)))
    assert not seen & {shade("p1", 0), shade("p1", 4), shade("p2", 0), shade("p2", 1)}
    return seen


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return published(tmp_path_factory.mktemp("public")).out


@pytest.mark.parametrize("marked", ["zumbu", "initiation"])
def test_a_restricted_entry_and_its_print_are_in_no_public_file(tmp_path, marked):
    published(tmp_path)
    result = published(tmp_path, marked)
    assert (result.withheld.entries, result.withheld.scans) == (1, [])
    seen = assert_nothing_restricted(result.out / "public")
    assert seen == {shade("p1", 1), shade("p1", 2), shade("p1", 3), shade("p2", 2), shade("p2", 3)}
    assert {path.name for path in result.out.iterdir() if path.is_dir() or path.suffix == ".html"} == {
        ".headword",
        "public",
    }
    assert "\\lx zumbu\n\\st restricted\n\\ge sacred rite of initiation" in text_of(result.out / "book.mdf")
    assert "canoe" in text_of(result.out / "public/book.pdf")


@pytest.mark.parametrize(
    ("marked", "changes", "withheld"),
    [
        ("zumbu", {"p2": {"spans": None}}, ["p2"]),
        ("initiation", {"p1": {"spans": None}}, ["p1"]),
        ("zumbu", {"p1": {"geometry": Geometry(*SIZE, (None,) * 5)}}, ["p1"]),
    ],
    ids=["runs onto an unlabelled page", "starts on an unlabelled page", "no line has a box"],
)
def test_a_scan_is_withheld_where_the_restricted_print_cannot_be_found(tmp_path, marked, changes, withheld):
    result = published(tmp_path, marked, **changes)
    assert result.withheld.scans == withheld
    assert_nothing_restricted(result.out / "public")


def test_an_entry_restricted_by_hand_in_mdf_is_left_out(tmp_path):
    folder = page_folder(tmp_path / "in")
    (folder / "p1.mdf").write_text(text_of(folder / "p1.mdf") + "\\st Restricted\n", encoding="utf-8")
    convert(folder, tmp_path / "one/a.html")
    assert_nothing_restricted(tmp_path / "one")
    convert(folder / "p1.mdf", tmp_path / "two/a.tei.xml")
    assert_nothing_restricted(tmp_path / "two")
    (folder / "p1.json").unlink()
    assert convert(folder, tmp_path / "one/a.html").withheld.scans == ["p1", "p2"]
    assert not (tmp_path / "one/a_images").exists()


def test_no_public_file_has_a_local_address_or_an_unwilling_name(book):
    for path in [*book.glob("book.[hpt][tde]*"), *book.glob("[ap]*/*.xml"), *book.glob("deposit/**/*.*")]:
        assert not re.search(
            f"localhost|{re.escape(str(book.parent))}|/in/|Unasked|midwife", text_of(path)
        ), path


@pytest.mark.parametrize(
    "name",
    [
        *(f"book.{suffix}" for suffix in ("mdf", "lift", "html", "tei.xml", "pdf")),
        *("alto/p1.xml", "page/p1.xml", "deposit/data/olac.xml", "deposit/data/README.txt"),
        "deposit/bag-info.txt",
    ],
)
def test_the_facts_about_the_book_reach_each_format(book, name):
    text = text_of(book / name)
    assert [fact for fact in ("Ways", *list(ABOUT.values())[1:-1], "Willing") if str(fact) not in text] == []
    assert "Unasked" not in text


def test_tei_gives_each_entry_its_page(book):
    root = etree.parse(book / "book.tei.xml")
    assert root.xpath("//t:entry/t:form/t:orth/text()", namespaces=TEI) == [
        "abá",
        "ŋulu",
        "zumbu",
        "zɛ",
        "zo",
    ]
    assert root.xpath("//t:entry//t:biblScope[@unit='page']/text()", namespaces=TEI) == [*"77788"]


def test_tei_nests_senses_and_subentries_and_links_references(tmp_path):
    text = (
        "lx a|lx_m A|hm 2|ph x|ps n|sn 1|ge b|xv c|xe d|sn 2|de e|sy ab|ps v|ge f|et g|eg h|zz i|se ab|ge j"
    )
    (tmp_path / "a.mdf").write_text("\\" + text.replace("|", "\n\\"), encoding="utf-8")
    convert(tmp_path / "a.mdf", tmp_path / "a.tei.xml", SETTINGS)

    def found(path):
        return etree.parse(tmp_path / "a.tei.xml").xpath(
            re.sub(r"/(?!text\()(?=[a-z])", "/t:", path), namespaces=TEI
        )

    assert found("//body/entry/form/orth/@xml:lang") == ["nua", "nua-x-modern"]
    assert found("//body/entry/sense/gramGrp/gram/text()") == ["n", "v"]
    assert found("//sense/sense[@n='1']/cit[@type='example']/cit/quote/text()") == ["d"]
    assert found("//sense[@n='2']/xr[@type='synonymy']/ref/@target") == [
        "#" + found("//entry/entry/@xml:id")[0]
    ]
    assert found("//etym/cit/gloss/text()") + found("//note[@n='zz']/text()") == ["h", "i"]


def test_tei_alto_and_page_are_valid(book, data, tei_schema):
    class Offline(etree.Resolver):
        def resolve(self, url, identity, context):
            return self.resolve_filename(str(data / "schemas/xlink.xsd"), context) if "xlink" in url else None

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Offline())
    tei_schema.assertValid(etree.parse(book / "book.tei.xml"))
    for folder, schema in (("alto", "alto-4-4.xsd"), ("page", "page-2019-07-15.xsd")):
        etree.XMLSchema(etree.parse(data / "schemas" / schema, parser)).assertValid(
            etree.parse(book / folder / "p1.xml")
        )


@pytest.mark.parametrize("name", ["alto", "page"])
def test_alto_and_page_read_back_as_the_transcript_and_name_their_scans(book, name):
    for folder in (book / name, book / "deposit/data" / name):
        assert [page.transcript for page in read_pages(folder)] == [
            page.transcript for page in read_folder(book)
        ]
        root = etree.parse(folder / "p1.xml")
        assert (folder / root.xpath("string(//*[local-name()='fileName'] | //@imageFilename)")).is_file()
        assert re.findall(r"\d+", root.xpath("//@POINTS | //*[@custom]/*/@points")[0]) == [
            "200",
            "10",
            "400",
            "10",
            "400",
            "30",
            "200",
            "30",
        ]


def test_the_pdf_has_each_line_over_its_print(book):
    with pymupdf.open(book / "book.pdf") as document:
        assert not document.is_repaired
        assert [page.get_label() for page in document] == ["7", "8"]
        header, columns = PAGES["p1"]
        assert document[0].get_text().splitlines() == [header, *map(markup.plain, columns[0] + columns[1])]
        (place,) = document[0].search_for("ŋulu to swim")
        assert [round(side * 300 / 72) for side in place] == pytest.approx([20, 90, 270, 110], abs=2)
        drawn = document[0].get_pixmap(dpi=300, colorspace=pymupdf.csGRAY)
        assert drawn.samples == Image.open(book / "images/p1.png").tobytes()


@pytest.mark.parametrize(
    ("mode", "suffix"), [("1", ".png"), ("P", ".png"), ("RGB", ".jpg"), ("RGBA", ".tif")]
)
def test_the_pdf_takes_any_scan_and_any_script(tmp_path, mode, suffix):
    lines = ["kṛṣṇa n̄ 𐐀 汉字 शिक्षा", "שלום עולם", "with no box"]
    image = Image.new("L", SIZE, 255)
    image.paste(0, (0, 0, 300, 300))
    image.convert(mode).save(scan := tmp_path / f"p1{suffix}")
    geometry = Geometry(*SIZE, (PrintedLine(20, 20, 500, 60), PrintedLine(20, 100, 300, 140), None))
    write_book(
        [Page("p1", Transcript.of(["\n".join(lines)]), image=str(scan), geometry=geometry)],
        tmp_path / "a.pdf",
        SETTINGS,
        "a",
    )
    with pymupdf.open(tmp_path / "a.pdf") as document:
        assert document[0].get_text().splitlines() == lines
        drawn = document[0].get_pixmap(colorspace=pymupdf.csGRAY)
        assert (drawn.pixel(10, 10), drawn.pixel(120, 10)) == ((0,), (255,))


def test_the_deposit_is_a_valid_bag_that_names_what_nobody_reviewed(tmp_path):
    result = published(tmp_path, p2={"stage1": Origin("compatible:/home/me/models/qwen")})
    bag = bagit.Bag(str(result.out / "deposit"))
    bag.validate()
    names = {name.split("/")[1] for name in bag.payload_files()}
    suffixes = ("mdf", "lift", "tei.xml", "txt", "pdf", "html")
    assert names == {"README.txt", "olac.xml", "alto", "page", "images", *(f"book.{one}" for one in suffixes)}
    readme = text_of(result.out / "deposit/data/README.txt")
    assert "Pages with a model's draft of the transcript: p2." in readme
    assert "compatible:qwen" in readme
    olac = etree.parse(result.out / "deposit/data/olac.xml")
    assert {"nua", "en", "lexicon", "speaker"} <= set(olac.xpath("//@*[local-name()='code']"))


def test_lines_with_no_box_are_named_and_a_book_with_no_scan_is_refused(tmp_path):
    (page, _) = read_folder(page_folder(tmp_path / "in"))
    geometry = replace(page.geometry, lines=(None, *page.geometry.lines[1:]))
    assert published(tmp_path, p1={"geometry": geometry}).withheld.lines == ["p1"]
    with pytest.raises(HeadwordError, match="No page has a scan"):
        convert(sample.FOLDER / "gold", tmp_path / "a.pdf")


def test_the_lines_of_a_typed_page_are_found_on_its_scan(tmp_path):
    page = sample.FOLDER / "gold/page-0003.txt"
    result = convert(page, tmp_path / "out", formats=["alto"], scans=sample.FOLDER / "pages")
    assert result.withheld.lines == []
    assert read_pages(result.out / "alto")[0].transcript.lines == read_pages(page)[0].transcript.lines
    assert read_folder(result.out)[0].image == ""
    with pytest.raises(HeadwordError, match="No scan has a page's number"):
        convert(page, tmp_path / "a.pdf", scans=sample.FOLDER / "pages", first_number=20)


def test_a_cover_allows_for_lines_that_were_paired_with_their_neighbours_print(tmp_path):
    (page, _) = read_folder(page_folder(tmp_path / "in"))
    head, first, second, third, last = page.geometry.lines
    shifted = replace(page.geometry, lines=(head, second, third, last, None), unpaired=((1, first),))
    result = published(tmp_path, "swim", p1={"geometry": shifted})
    assert shade("p1", 2) not in set().union(*map(shades, images_in(result.out / "public")))
    assert "dog & hound" in text_of(result.out / "public/book.pdf")
    assert result.withheld.lines == ["p1"]


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize(("orientation", "size"), [(1, SIZE), (6, SIZE[::-1])])
def test_a_public_scan_is_upright_and_has_no_notes_from_a_camera(tmp_path, suffix, orientation, size):
    exif, notes = Image.Exif(), PngInfo()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.DocumentName: "/home/me/p1.tif"})
    notes.add_text("Source", "/home/me/p1.tif")
    image = Image.linear_gradient("L").resize(SIZE)
    image.save(scan := tmp_path / f"p1{suffix}", exif=exif, pnginfo=notes, comment="/home/me/p1.tif")
    page = Page("p1", entries=(Entry((Field("lx", "aba"),)),), image=str(scan))
    write_book([page], tmp_path / "web/a.html", SETTINGS, "a")
    (copy,) = (tmp_path / "web/a_images").iterdir()
    assert b"/home/me" not in copy.read_bytes()
    assert Image.open(copy).size == size
    assert orientation != 1 or Image.open(copy).tobytes() == Image.open(scan).tobytes()


def test_a_pictures_or_recordings_local_path_is_cut_to_its_name(tmp_path):
    fields = [r"pc C:\Users\me\dog.JPG", "sf /home/me/aba.wav", r"pc Pictures\cat.png", "ph /a/b.a/"]
    (tmp_path / "a.mdf").write_text("\n\\".join(["\\lx aba", *fields]), encoding="utf-8")
    convert(tmp_path / "a.mdf", tmp_path / "out", formats=["deposit"])
    (page,) = read_pages(tmp_path / "out/deposit/data/out.mdf")
    values = [field.value for field in page.entries[0].fields]
    assert values == ["aba", "dog.JPG", "aba.wav", r"Pictures\cat.png", "/a/b.a/"]


def test_the_facts_stay_with_a_book_that_is_converted_again(book, tmp_path):
    for source in (book, book / "book.mdf"):
        convert(source, tmp_path / "a.tei.xml", Settings(about={"year": 1902}))
        text = text_of(tmp_path / "a.tei.xml")
        assert [word in text for word in ("Ask the council", "1902", "1901")] == [True, True, False]
    convert(book / "book.mdf", tmp_path / "a.mdf", Settings(about={"year": 1902}))
    assert text_of(tmp_path / "a.mdf") == text_of(book / "book.mdf").replace("1901", "1902")


@pytest.mark.parametrize("status", ["\\ST restricted", "  \\st restricted", "\t\\st draft, Restricted"])
def test_a_mistyped_status_field_still_restricts(tmp_path, status):
    (tmp_path / "a.mdf").write_text(
        f"\\lx tabu\n\\ge rite\n{status}\n\\lx noa\n\\ue restricted\n", encoding="utf-8"
    )
    assert convert(tmp_path / "a.mdf", tmp_path / "a.html").withheld.entries == 1
    assert "tabu" not in text_of(tmp_path / "a.html")


@pytest.mark.parametrize(
    ("out", "scans"), [("book/book.pdf", "book/book.pdf"), ("book", "book/book.pdf"), ("book", "book")]
)
def test_the_searchable_pdf_never_replaces_the_scans(tmp_path, out, scans):
    (tmp_path / "book").mkdir()
    Image.new("L", (200, 200), 255).save(pdf := tmp_path / "book" / "book.pdf")
    before, formats = pdf.read_bytes(), ["pdf"] if out == "book" else []
    with pytest.raises(HeadwordError, match="part of the scans"):
        convert(
            sample.FOLDER / "gold", tmp_path / out, formats=formats, scans=tmp_path / scans, overwrite=True
        )
    assert pdf.read_bytes() == before


def test_scans_that_a_page_was_not_read_from_are_refused(tmp_path):
    scans = sample.FOLDER / "pages"
    convert(sample.FOLDER / "gold" / "page-0002.txt", tmp_path / "placed", formats=["alto"], scans=scans)
    with pytest.raises(HeadwordError, match="page-0002 was read from another scan"):
        convert(tmp_path / "placed", tmp_path / "a.pdf", scans=scans, first_number=2)

    with Image.open(scans / "page-0002.png") as scan:
        scan.convert("L").resize((scan.width * 2 // 3, scan.height * 2 // 3)).save(tmp_path / "page-0002.jpg")
    assert convert(tmp_path / "placed", tmp_path / "a.pdf", scans=tmp_path / "page-0002.jpg").files == [
        "a.pdf"
    ]


def test_pages_that_the_pdf_lacks_are_named(tmp_path):
    result = convert(sample.FOLDER / "gold", tmp_path / "a.pdf", scans=sample.FOLDER / "pages", pages="3")
    assert result.withheld.pages == ["page-0001", "page-0002"]


@pytest.mark.parametrize(
    "records",
    [
        "\\lx ŋulu\n\\ge to swim far away\n\\st restricted\n\\se zumbu\n\\ge sacred rite of initiation\n",
        "\\lx ŋulu\n\\st restricted\n\\ge to swim far away\n\\nt sacred rite of initiation\n\\lx zumbu\n",
    ],
    ids=["two entries are merged", "a field is moved"],
)
def test_print_that_an_edit_gave_to_a_restricted_entry_is_covered(tmp_path, records):
    folder = page_folder(tmp_path / "in")
    (folder / "p1.mdf").write_text("\\lx abá\n\\ge dog & hound\n" + records, encoding="utf-8")
    convert(folder, pdf := tmp_path / "out" / "a.pdf")
    assert not re.search("swim|sacred|initiation", public := text_of(pdf))
    assert "hound" in public and "canoe" in public
    seen = set().union(*map(shades, images_in(pdf.parent)))
    assert seen == {shade("p1", 1), shade("p2", 2), shade("p2", 3)}
