import json
import random

import pytest

from converters.inputs import read_pages
from converters.page_folder import page_to_json
from converters.readers import markdown
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.page import Page, Span
from dictionary.transcript import Transcript
from headword.jobs.check import check
from headword.jobs.convert import convert

EXPECTED = Transcript.of(["<b>kʰa˥˩</b> dog", "ʔǎ` cat"], "7")
BLOCKS = [("7", [45, 0, 55, 5]), ("**kʰa˥˩** dog", [0, 10, 45, 90]), ("ʔǎ` cat", [55, 10, 99, 90])]
KINDS = ["header", "text", "text"]
MIDDLE = [
    {"type": kind, "bbox": box, "lines": [{"spans": [{"type": "text", "content": text}]}]}
    for kind, (text, box) in zip(KINDS, BLOCKS, strict=True)
]
LABELLED = Page("p1", Transcript.of(["aba dog"]), spans=(Span(0, 3, "lx", "a"), Span(4, 7, "ge", "b")))
SAMPLES = {
    "p1.hocr": """<html><div class='ocr_page'><span class='ocr_pageno' title='bbox 45 0 55 5'>7</span>
        <span class='ocr_line' title='bbox 0 10 45 90'><span class='ocrx_word'><strong>kʰa˥˩</strong></span>
        <span class='ocrx_word'>dog</span></span>
        <span class='ocr_line' title='bbox 55 10 99 90'>ʔǎ` cat</span></div></html>""",
    "p1.alto.xml": """<alto xmlns="urn:alto"><Page><TopMargin><TextLine><String CONTENT="7"/></TextLine>
        </TopMargin><TextLine HPOS="0" VPOS="10" WIDTH="45" HEIGHT="80"><String CONTENT="kʰa˥˩" STYLE="bold"/>
        <SP/><String CONTENT="dog"/></TextLine><TextLine HPOS="55" VPOS="10" WIDTH="45" HEIGHT="80">
        <String CONTENT="ʔǎ`"/><String CONTENT="cat"/></TextLine></Page></alto>""",
    "p1.page.xml": """<PcGts xmlns="urn:page"><Page><ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="2" regionRef="b"/><RegionRefIndexed index="1" regionRef="a"/>
        </OrderedGroup></ReadingOrder><TextRegion id="b"><Coords points="55,10 99,90"/>
        <TextEquiv><Unicode>ʔǎ` cat</Unicode></TextEquiv></TextRegion><TextRegion id="a">
        <Coords points="0,10 45,90"/><TextLine custom="textStyle {offset:0; length:5; bold:true;}">
        <TextEquiv><Unicode>kʰa˥˩ dog</Unicode></TextEquiv></TextLine></TextRegion>
        <TextRegion type="page-number"><Coords points="45,0 55,5"/><TextEquiv><Unicode>7</Unicode></TextEquiv>
        </TextRegion></Page></PcGts>""",
    "p1.tsv": "column_id\tline_number\ttext\nright\t1\tʔǎ` cat\nheader\t\t7\nleft\t1\t<b>kʰa˥˩</b> dog\n",
    "p1_content_list.json": json.dumps(
        [
            {"type": kind, "bbox": box, "content": text}
            for kind, (text, box) in zip(KINDS, BLOCKS, strict=True)
        ]
    ),
    "p1_middle.json": json.dumps(
        {"pdf_info": [{"preproc_blocks": MIDDLE[1:], "discarded_blocks": MIDDLE[:1]}]}
    ),
    "p1_res.json": json.dumps(
        {
            "parsing_res_list": [
                {"block_label": kind, "block_bbox": box, "block_content": text}
                for kind, (text, box) in zip(KINDS, BLOCKS, strict=True)
            ]
        }
    ),
}
FUZZED = SAMPLES | {
    "p1.md": "# A\n**a** *b* $\\bar{a}^{h}$ \\textbf{c}\n| a | b |\n|--|--|\n<td>x &amp; y</td>",
    "p1.mdf": "\\_sh v3\n\\lx a\n\\hm 1\n\\sn 1\n\\ps n\n\\ge |fv{b}\n\\xe t\n\\se c\n\\cf a1\n\\dt 1",
    "p1.json": page_to_json(join([LABELLED])[0]),
}
NOISE = [
    *'<>{}[]"\\\n\t\0&*$^',
    "null",
    "-1",
    "1e999",
    "9" * 5000,
    "\\ud800",
    "&x;",
    "[" * 3000,
    "<a>" * 400,
    "",
]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_header_columns_and_bold_as_a_file_and_in_a_folder(tmp_path, name):
    (tmp_path / name).write_text(SAMPLES[name], encoding="utf-16", newline="\r\n")
    for path in (tmp_path / name, tmp_path):
        assert [(page.id, page.transcript) for page in read_pages(path)] == [("p1", EXPECTED)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("kʰa˥˩ ˈmaˀ `a ma` ma^ ~a a_b ma³⁵ 'a' ˊ ˋ", None),
        ("from *kan, *ken; *kan/*ken < *k(e)n", None),
        ("- a | b > c, 5$ or 6$ <k>", None),
        ("## **aba** *n.* \\*x", "<b>aba</b> <i>n.</i> *x"),
        ("t$^{h}$a\\(^{35}\\) ma<sup>2</sup> $\\bar{a}$ $\\foo$", "tʰa³⁵ ma² ā \\foo"),
        ("```markdown\n| a | b |\n|---|---|\n| c | d |\n```", "a b\nc d"),
        ("**one\ntwo** ![](x.png)", "<b>one</b>\n<b>two</b>"),
    ],
)
def test_markdown_loses_its_syntax_and_nothing_else(source, expected):
    assert "\n".join(markdown.to_transcript(source).lines) == (expected or source)


def test_a_stray_text_file_does_not_hide_a_tools_pages(tmp_path):
    (tmp_path / "p1_res.json").write_text(SAMPLES["p1_res.json"], encoding="utf-8")
    convert(tmp_path, tmp_path / "book.txt")
    assert [(page.id, page.transcript) for page in read_pages(tmp_path)] == [("p1", EXPECTED)]


def test_real_ocr_files_agree_across_formats(data):
    folder = data / "ocr-outputs"
    for hocr, alto in (("lanman-p140.tesseract",) * 2, ("wetzel-1901",) * 2):
        (other,) = folder.glob(f"{alto}.alto*.xml")
        assert read_pages(folder / f"{hocr}.hocr")[0].transcript == read_pages(other)[0].transcript
    gold, alto = (read_pages(data / "scans/chulkov" / name)[0] for name in ("p070.gold.txt", "p070.alto.xml"))
    assert alto.transcript.lines == gold.transcript.lines


@pytest.mark.parametrize("declared", ['[<!ENTITY x SYSTEM "{}">]', '[<!ENTITY x "secret">]', 'SYSTEM "{}"'])
def test_entities_are_never_expanded(tmp_path, declared):
    (tmp_path / "own.dtd").write_text('<!ENTITY x "secret">', encoding="utf-8")
    doctype = f"<!DOCTYPE alto {declared.format((tmp_path / 'own.dtd').as_uri())}>"
    (tmp_path / "p.xml").write_text(doctype + SAMPLES["p1.alto.xml"].replace("dog", "&x;"), encoding="utf-8")
    with pytest.raises(HeadwordError, match="never expanded"):
        read_pages(tmp_path / "p.xml")


@pytest.mark.parametrize("name", FUZZED)
def test_damaged_files_give_only_clear_errors(tmp_path, name):
    chance, path, read = random.Random(name), tmp_path / name, 0
    for _ in range(80):
        text = FUZZED[name]
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(text))
            text = text[:start] + chance.choice(NOISE) + text[start + chance.choice((0, 1, 4)) :]
        path.write_text(text, encoding="utf-8")
        try:
            result = convert(path, tmp_path / "out" / "pages", overwrite=True)
            read += 1
            if result.entries:
                check(path)
                convert(path, tmp_path / "out.lift")
        except HeadwordError as error:
            assert str(tmp_path) in str(error)
    assert read


def test_a_tsv_loses_a_spreadsheets_quotes_but_not_printed_ones(tmp_path):
    text = 'column_id\tline_number\ttext\nleft\t1\t"say ""x"""\nleft\t2\t"printed"\n'
    (tmp_path / "p1.tsv").write_text(text, encoding="utf-8")
    assert read_pages(tmp_path / "p1.tsv")[0].transcript.lines == ('say "x"', '"printed"')


def test_a_tsv_may_have_its_columns_in_another_order_and_more_of_them(tmp_path):
    (tmp_path / "p1.tsv").write_text("Text\tnote\tline_number\tcolumn_id\nb\t\t2\tleft\na\tx\t1\tleft\n")
    assert read_pages(tmp_path / "p1.tsv")[0].transcript.lines == ("a", "b")
