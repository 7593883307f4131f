import csv
import json
import uuid
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from nltk.toolbox import StandardFormat

from converters import mdf
from converters.book import Book
from converters.public.publication import publish
from converters.writers import lift, spreadsheet, tei, toolbox, web_page
from dictionary import hierarchy
from dictionary.entry import Entry, Field, Place
from dictionary.markers import MARKERS
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from headword.jobs.convert import convert

UTF8_FILES = (
    "bambara.db bena.lex hdi.sfm kalamang.sfm khaling.txt mwotlap.lex palula.sfm solid-double-encoded.txt "
    "solid-kamsem.db teanu.sfm teop.sfm"
)
CODES = st.sampled_from(
    [*(code for code in MARKERS if code != "lx"), "zz", *["ps", "sn", "ge", "se", "xv", "xe"] * 9]
)
RECORDS = st.lists(st.tuples(CODES, st.booleans()), max_size=25).map(
    lambda pairs: (
        Field("lx", "w"),
        *(Field(code, f"<{n}&>" * full, 1) for n, (code, full) in enumerate(pairs)),
    )
)


def fields(short):
    return tuple(Field(*part.strip().partition(" ")[::2]) for part in short.split("|"))


def by_nltk(path):
    reader = StandardFormat()
    reader.open_string(path.read_text(encoding="utf-8-sig").lstrip("\n"))
    return list(reader.fields())


def all_text(root):
    return "\n".join([*root.xpath("//@*"), *("".join(text.itertext()) for text in root.iter("text"))])


def assert_schematron_rules_hold(root):
    for name, key in (("form", "lang"), ("note", "type"), ("field", "type"), ("translation", "type")):
        used = Counter((one.getparent(), one.get(key), one.get("tag")) for one in root.iter(name))
        assert max(used.values(), default=1) == 1
    ids = root.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(root.xpath("//relation/@ref")) <= set(ids)


def as_lift(tmp_path, text, **options):
    (tmp_path / "in.mdf").write_text(text, encoding="utf-8")
    convert(tmp_path / "in.mdf", tmp_path / "out.lift", **options)
    return etree.parse(tmp_path / "out.lift")


def test_toolbox_habits_are_read():
    file = mdf.parse(
        "note\r\n\\_sh v3\r\n\\ge lost\r\n\\lx a\r\n\\de one\r\ntwo\r\n\r\n\\x_y\r\n\\lx\tb\u0301 \r\n"
    )
    assert (file.preamble, file.header, file.leading) == ("note", (("_sh", "v3", 2),), (("ge", "lost", 3),))
    assert [entry.fields for entry in file.entries] == [
        (("lx", "a", 4), ("de", "one two", 5), ("x_y", "", 8)),
        (("lx", "b\u0301", 9),),
    ]


@given(
    st.sampled_from(["ge", "tb"]),
    st.lists(st.sampled_from([*"\n\r\x85\u2028\ufeff a\\", "\\lx b"])).map("".join),
)
def test_no_value_forges_a_field(code, value):
    text = mdf.format_entries([Entry((Field("lx", "a"), Field(code, value)))])
    assert [[field.marker for field in entry.fields] for entry in mdf.parse(text).entries] == [["lx", code]]
    assert sum(line.startswith("\\") for line in text.splitlines()) == 2


@pytest.mark.parametrize("name", UTF8_FILES.split())
@pytest.mark.slow
def test_real_files_lose_nothing_as_mdf_or_lift(data, tmp_path, tei_schema, name):
    source = data / "mdf" / name
    convert(source, tmp_path / "out.mdf")
    assert by_nltk(tmp_path / "out.mdf") == by_nltk(source)
    convert(source, tmp_path / "out.lift")
    root = etree.parse(tmp_path / "out.lift")
    etree.RelaxNG(etree.parse(data / "schemas/lift-0.13.rng")).assertValid(root)
    assert_schematron_rules_hold(root)
    convert(source, tmp_path / "out.tei.xml")
    tei_schema.assertValid(etree.parse(tmp_path / "out.tei.xml"))
    text = all_text(root)
    whole = set(text.split("\n"))
    entries = mdf.parse(source.read_text(encoding="utf-8-sig")).entries
    values = {field.value for entry in entries for field in entry.fields}
    assert [value for value in values - whole if value not in text] == []


def test_a_legacy_encoding_is_named_with_its_place(data, tmp_path, headword):
    result = headword("convert", data / "mdf/solid-legacy-thai.db", "--out", tmp_path / "a.mdf")
    assert result.code == 2
    assert "line 9" in result.err
    assert "--encoding" in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("sn 1|ps n|ge a|sn 2|ps v|ge b|sn 3|ge c", "ps n|sn 1|ge a|ps v|sn 2|ge b|sn 3|ge c"),
        ("ge a|ps n|ge b|ps v", "ps n|ge a|ps v|ge b"),
        ("sn 1|ge a|ps n|sn 2|ge b|ps v", "ps n|sn 1|ge a|ps v|sn 2|ge b"),
        ("ge a|ps v|ge b", None),
        ("ps n|sn 1|zz a|ps v|sn 1|zz b", None),
        ("ps n|sn 1|ge a|se s|ge b|sn 2|ge c", "ps n|sn 1|ge a|sn 2|ge c|se s|ge b"),
        ("sn 1|ge a|se s|sn 1|ge b|sn 2|ge c", None),
        ("ge a|xe t1|xv e1|xe t2|xv e2", "ge a|xv e1|xe t1|xv e2|xe t2"),
        ("ge a|xv e1|rf r1|xv e2|rf r2", "ge a|rf r1|xv e1|rf r2|xv e2"),
        ("ge a|xv e|nt n|xe t", "ge a|xv e|xe t|nt n"),
        ("sn 1|xv e|sn 2|xe t", "sn 1|xv e|sn 2|xv|xe t"),
        ("va v|zz z|ve BO|sd fish|ps n|ge a|hm 2", "hm 2|va v|zz z|ve BO|ps n|sd fish|ge a"),
        ("ge a|cf b|hm 2", None),
    ],
)
def test_printed_order_becomes_the_standard_hierarchy(printed, expected):
    ordered = hierarchy.standard(fields("lx w|" + printed))
    assert ordered == fields("lx w|" + (expected or printed))
    assert hierarchy.tree(ordered).faults == []


@given(RECORDS)
def test_any_record_keeps_every_field_in_every_format(record):
    book = Book([Page("p", entries=(Entry(record, place=Place("p")),))], Settings(), "t", None)
    values = [field.value for field in record if field.value]
    assert Counter(field.value for field in hierarchy.standard(record) if field.value) == Counter(values)
    root = etree.fromstring("".join(lift.write(book)).encode())
    assert_schematron_rules_hold(root)
    page = "".join(web_page.write(publish(book), {})).replace("\\u003c", "<")
    in_tei = etree.fromstring("".join(tei.write(publish(book))).encode())
    for text in (
        all_text(root),
        "\n".join([*in_tei.itertext(), *in_tei.xpath("//@n")]),
        "".join(spreadsheet.write(book)),
        "".join(toolbox.write(book)),
        page,
    ):
        assert [value for value in values if value not in text] == []


def test_lift_has_languages_senses_subentries_and_links(tmp_path):
    text = (
        "lx a|hm 1|ge x|lx a|hm 2|ps n|sn 1|ge big_dog|gn chien|xv e|xn t|sn 1a|de see fv:bo|se ab|ge z|"
        "lx bo|cf a2|cf a|cf ab|lf Part = a1|nt one|nt two|zz own"
    )
    languages = {"vernacular": {"tag": "nua"}, "national": {"tag": "fr"}}
    root = as_lift(tmp_path, mdf.format_fields(fields(text)), settings=Settings(languages=languages))
    first, second, subentry, last = root.findall("entry")
    assert second.xpath("sense/gloss[@lang='en']/text/text()") == ["big dog"]
    assert second.xpath("sense/example/translation/form/@lang") == ["fr"]
    assert second.xpath("sense/subsense/definition//span[@lang='nua']/text()") == ["bo"]
    assert subentry.xpath("relation/@ref") == [second.get("id")]
    assert last.xpath("relation/@ref") == [second.get("id"), subentry.get("id")]
    assert last.xpath("sense/relation/@ref") == first.xpath("sense/@id")
    assert last.xpath(".//field[@type='cross-reference' or @type='zz']//text/text()") == ["a", "own"]
    assert last.xpath(".//note//text/text()") == ["one; two"]


def test_ids_survive_a_corrected_headword_and_an_inserted_entry(tmp_path):
    before = as_lift(tmp_path, "\\lx a\n\\ge dog\n\\lx b\n\\ge cat\n").xpath("//entry/@guid")
    after = as_lift(tmp_path, "\\lx new\n\\ge eel\n\\lx á\n\\ge dog\n\\lx b\n\\ge cat\n").xpath(
        "//entry/@guid"
    )
    assert after[1:] == before == [str(uuid.UUID(one)) for one in before]


def test_the_spreadsheet_has_a_row_per_sense_and_no_formula(tmp_path):
    source = tmp_path / "in.mdf"
    source.write_text(mdf.format_fields(fields("lx =ka|ps n|sn 1|ge a|xv e1|xv e2|xe t2|sn 2|ge b")), "utf-8")
    convert(source, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["headword"], row["part of speech"], row["gloss"]) for row in rows] == [
        ("'=ka", "n", "a"),
        ("'=ka", "n", "b"),
    ]
    assert (rows[0]["example"], rows[0]["example translation"]) == ("e1\ne2", "\nt2")


@pytest.mark.parametrize("suffix", [".mdf", ".lift", ".csv", ".jsonl", ".html", ".tei.xml"])
def test_drafts_and_incomplete_entries_are_marked(tmp_path, suffix):
    from tests.labelled import write_book

    entry = Entry(fields("lx a|ge b"), place=Place("p1"), incomplete=True)
    write_book(
        [Page("p1", entries=(entry,), stage2=Origin("local"))], tmp_path / f"a{suffix}", Settings(), "t"
    )
    text = (tmp_path / f"a{suffix}").read_text(encoding="utf-8")
    if suffix == ".jsonl":
        assert json.loads(text)["draft"] is json.loads(text)["incomplete"] is True
    else:
        assert "draft, incomplete" in text
