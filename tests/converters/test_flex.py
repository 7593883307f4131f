"""What FLEx's importers need, beyond the LIFT schema and MDF's own rules."""

import pytest
from lxml import etree

from converters import mdf
from converters.check import check_pages
from dictionary.entry import Entry, Field, Place
from dictionary.page import Origin, Page
from dictionary.settings import Settings
from headword.jobs.check import check
from headword.jobs.convert import convert
from tests.labelled import write_book

SPANISH = Settings(languages={"vernacular": {"tag": "qaa"}, "national": {"tag": "es"}})


def fields(short):
    return tuple(Field(*part.strip().partition(" ")[::2]) for part in short.split("|"))


@pytest.fixture
def lift(tmp_path):
    def written(short, settings=None):
        (tmp_path / "in.mdf").write_text(mdf.format_fields(fields(short)), encoding="utf-8")
        convert(tmp_path / "in.mdf", tmp_path / "out.lift", settings)
        return etree.parse(tmp_path / "out.lift")

    return written


@pytest.fixture
def whole_book_mdf(tmp_path):
    def written(short):
        pages = [Page("p1", entries=(Entry(fields(short), place=Place("p1")),))]
        write_book(pages, tmp_path / "book.mdf", Settings(), "book")
        for findings in (check_pages(pages, Settings()), check(tmp_path / "book.mdf").findings):
            assert "hierarchy" not in {finding.kind for finding in findings}
        (entry,) = mdf.parse((tmp_path / "book.mdf").read_text(encoding="utf-8")).entries
        return "|".join(f"{code} {value}".strip() for code, value, _ in entry.fields)

    return written


def test_the_header_holds_only_fields_and_the_title_is_a_comment(lift):
    root = lift("lx a|zz b", Settings(about={"title": "A -- B & C --- D-"}))
    assert [element.tag for element in root.find("header")] == ["fields"]
    assert "Title: A - - B & C" in root.getroot().getprevious().text


def test_an_entry_gets_only_the_notes_that_flex_has_there(lift):
    root = lift("lx a|nt one|ng two|ge x|lx b|bb three|ng four|sn 1|ge y|sn 2|ge z|ps v|ge w")
    assert root.xpath("entry[1]/note//text/text()") == ["one"]
    assert root.xpath("entry[1]/sense/note[@type='grammar']//text/text()") == ["two"]
    assert root.xpath("entry[2]/note/@type") == ["bibliography"]
    assert root.xpath("entry[2]/field[@type='grammar note']//text/text()") == ["four"]


def test_usage_and_questions_are_fields_but_a_short_label_is_a_trait(lift):
    root = lift("lx a|ge x|ue rare|ue said only by the old|un raro|uv ka|nq really?")
    assert root.xpath("//note") == []
    assert root.xpath("//sense/trait[@name='usage-type']/@value") == ["rare"]
    assert root.xpath("//sense/field//text/text()") == ["said only by the old", "raro", "ka", "really?"]


def test_a_references_gloss_stands_beside_its_relation(lift):
    root = lift("lx a|ge x|cf b|ce dog|lf Syn|lv b|le hound|lx b|ge y")
    assert root.xpath("//relation/field") == []
    assert len(root.xpath("//relation")) == 2
    assert ["".join(text.itertext()) for text in root.xpath("entry//field//text")] == ["Syn b hound", "b dog"]


def test_relations_have_flexs_names_and_levels(lift):
    root = lift("lx a|sy b|ps n|ge x|an b|cf b|cf a|lf ant.|lv b|lx b")
    entry, sense = root.xpath("entry[2]/@id"), root.xpath("entry[2]/sense/@id")
    assert root.xpath("entry[1]/sense/relation/@type") == ["Synonyms", "Antonym", "Antonym"]
    assert root.xpath("entry[1]/sense/relation/@ref") == sense * 3
    assert root.xpath("entry[1]/relation[@type='Compare']/@ref") == entry


def test_subentries_and_derivatives_show_under_their_main_entry(lift):
    root = lift("lx a|ge old|lx a|se ab|ge y|lx ac|rt a|ge z|lx a|ge later")
    main = root.xpath("entry[2]/@id")
    assert root.xpath("//relation[trait[@name='is-primary' and @value='true']]/@ref") == main * 2
    kinds = root.xpath("//relation/trait[@name='complex-form-type']/@value")
    assert kinds == ["Unspecified Complex Form", "Derivative"]


def test_lists_in_one_field_are_split(lift):
    root = lift("lx tavo|va tafo; tabo|ps v|ge cut down|re fell ; chop|sd trees ; work")
    assert root.xpath("//reversal//text/text()") == ["fell", "chop"]
    assert root.xpath("//variant//text/text()") == ["tafo", "tabo"]
    assert root.xpath("//trait/@value") == ["trees", "work"]


def test_what_stands_above_two_senses_is_in_the_entry_once(lift):
    root = lift("lx kamiona|ps s.|et camión|ph k|va v|lt l|cf b|sn 1|gn camión|sn 2|gn autobús|lx b", SPANISH)
    assert [
        len(root.xpath(f"//{name}")) for name in ("etymology", "pronunciation", "variant", "relation")
    ] == [1] * 4
    assert root.xpath("//field[@type='literal-meaning']//text/text()") == ["l"]


@pytest.mark.parametrize(("gloss", "tag"), [("gn", "es"), ("ge", "en")])
def test_a_note_is_in_the_gloss_language_of_a_book_without_english(lift, gloss, tag):
    assert lift(f"lx a|{gloss} b|nt c", SPANISH).xpath("//note/form/@lang") == [tag]


def test_a_loans_language_and_an_etymologys_source_are_in_fields_that_flex_reads(lift):
    root = lift("lx a|bw Malay|et *ka|es Blust")
    assert root.xpath("//etymology/field[@type='languagenotes']//text/text()") == ["Malay"]
    assert root.xpath("//etymology/field[@type='bibliography']//text/text()") == ["Blust"]


def test_a_sense_has_one_status(tmp_path):
    page = Page("p1", entries=(Entry(fields("lx a|st restricted|ge b|st checked")),), stage2=Origin("local"))
    write_book([page], tmp_path / "a.lift", Settings(), "t")
    root = etree.parse(tmp_path / "a.lift")
    assert root.xpath("//trait[@name='status']/@value") == ["restricted, checked, draft"]
    assert root.xpath("entry/trait[@name='do-not-publish-in']/@value") == ["Main Dictionary"]


def test_a_modern_spelling_has_its_own_language_tag(lift, whole_book_mdf):
    short = "lx TCHA|lx_m ca|hm 2|ge x|xe t|xv tcha kk|xv_m ca hk|se tchi|se_m ci"
    assert whole_book_mdf(short) == "lx TCHA|lx_m ca|hm 2|ge x|xv tcha kk|xv_m ca hk|xe t|se tchi|se_m ci"
    root = lift(short, Settings(languages={"vernacular": {"tag": "crk"}}))
    assert root.xpath("//form[@lang='crk-x-modern']/text/text()") == ["ca", "ca hk", "ci"]
    assert root.xpath("//lexical-unit/form/@lang") == ["crk", "crk-x-modern"] * 2


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("ps n|ge a|gn x|ge b|xv e|se s|ge c", "ps n|ge a ; b|gn x|xv e|se s|ge c"),
        ("ps n|sn 1|ge a|sn 2|ge b|ps v|ge c", "ps n|sn 1|ge a|ps n|sn 2|ge b|ps v|ge c"),
        ("ps n|sn 1|ge a|sn 2|ge b", "ps n|sn 1|ge a|sn 2|ge b"),
        ("ge a|xv e|ps v|ge b", "ps|ge a|xv e|ps v|ge b"),
        ("ps n|gn a|sn 2|gn b", "ps n|sn|gn a|sn 2|gn b"),
    ],
)
def test_flex_finds_the_same_senses_in_the_whole_books_mdf(whole_book_mdf, printed, expected):
    assert whole_book_mdf(f"lx w|{printed}") == f"lx w|{expected}"


@pytest.mark.parametrize(
    ("short", "kinds"),
    [
        ("lc b|lc c|ge x|xv e|xe t|nt n|xe u", []),
        ("sn 1|ge x|ge y", ["hierarchy"]),
        ("ge x|ge y|xv e", ["hierarchy"]),
        ("ps n|sn 1|ge a|sn 2|ge b|ps v|ge c", ["hierarchy"]),
        ("ps n|de a|sn 2|de b", ["hierarchy"]),
    ],
)
def test_check_reports_the_senses_that_flex_would_misread_and_not_the_repeats_it_keeps(
    tmp_path, short, kinds
):
    (tmp_path / "a.mdf").write_text(mdf.format_fields(fields(f"lx w|{short}")), encoding="utf-8")
    assert [finding.kind for finding in check(tmp_path / "a.mdf").findings] == kinds
