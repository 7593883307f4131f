"""What real tools write, beyond their documentation."""

import json

import pytest

from converters import mdf
from converters.inputs import read_pages
from converters.readers import markdown
from converters.readers.markdown_latex import without_latex
from converters.text_files import read_text
from dictionary.errors import HeadwordError

HEADING = "column_id\tline_number\ttext\n"


@pytest.fixture
def lines(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return [line for page in read_pages(tmp_path / name) for line in page.transcript.lines]

    return read


@pytest.mark.parametrize(
    ("encoding", "data", "expected"),
    [
        ("windows-1252", b"\x81\x8d\x8f\x90\x9d\xe9", "\x81\x8d\x8f\x90\x9dé"),
        ("windows-874", b"\x81\xa1", "\x81ก"),
    ],
)
def test_a_code_page_is_read_as_a_browser_reads_it(tmp_path, encoding, data, expected):
    (tmp_path / "a.db").write_bytes(data)
    assert read_text(tmp_path / "a.db", encoding) == expected


@pytest.mark.parametrize(("encoding", "data"), [("utf-8", b"\n\x8d"), ("windows-874", b"\n\xdb")])
def test_a_byte_that_a_browser_refuses_is_named(tmp_path, encoding, data):
    (tmp_path / "a.db").write_bytes(data)
    with pytest.raises(HeadwordError, match=f"line 2: byte 0x{data[1]:X} is not {encoding}"):
        read_text(tmp_path / "a.db", encoding)


@pytest.mark.parametrize(
    ("limit", "text"),
    [
        ("MAX_FIELDS", "\\a\n" * 4),
        ("MAX_ENTRIES", "\\lx\n" * 4),
        ("MAX_FIELDS_IN_ENTRY", "\\lx\n\\a\n\\a\n\\a"),
    ],
)
def test_mdf_past_a_limit_is_refused(monkeypatch, limit, text):
    monkeypatch.setattr(mdf, limit, 3)
    with pytest.raises(HeadwordError, match="more than 3"):
        mdf.parse(text, "a.mdf")


@pytest.mark.parametrize(
    ("word", "hyphen"), [("gar-", "-"), ("gar", "-"), ("gar-", "¬"), ("gar", "\xad"), ("gar", "173")]
)
def test_an_alto_line_ends_in_one_hyphen(lines, word, hyphen):
    line = f'<TextLine><String CONTENT="{word}"/><HYP CONTENT="{hyphen}"/></TextLine>'
    assert lines("p.xml", f"<alto><Page>{line}</Page></alto>") == ["gar-"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('left\t1\t"aba, dog"\t\nleft\t2\tcat', ["aba, dog", "cat"]),
        ('"left"\t1\t"aba"', ["aba"]),
        ('left\t1\t"aba\ndog"\nleft\t2\tcat', ["aba", "dog", "cat"]),
        ('left\t1\t"Go, dog"\nleft\t2\tcat, eel', ['"Go, dog"', "cat, eel"]),
        ('left\t1\t"Go, dog\nleft\t2\tgo"', ['"Go, dog', 'go"']),
    ],
)
def test_a_tsv_cell_loses_only_a_spreadsheets_quotes(lines, rows, expected):
    assert lines("p.tsv", HEADING + rows) == expected


@pytest.mark.parametrize(("region", "indexes"), [("one\ntwo", "00"), ("one\ntwo", "01"), ("", "10")])
def test_page_xml_lines_come_in_reading_order(lines, region, indexes):
    def text(content):
        return f"<TextEquiv><Unicode>{content}</Unicode></TextEquiv>"

    listed = "".join(
        f'<TextLine custom="readingOrder {{index:{index};}}">{text(line)}</TextLine>'
        for index, line in zip(indexes, ("two", "one"), strict=True)
    )
    page = f"<PcGts><Page><TextRegion>{listed}{text(region)}</TextRegion></Page></PcGts>"
    assert lines("p.xml", page) == ["one", "two"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"k$\bar { \mathrm { a } }$la", "kāla"),
        (r"$\mathbf { k } \acute { \mathbf { a } } ^ { 5 5 }$ ${ \bf n o } w$", "<b>ká</b>⁵⁵ <b>no</b>w"),
        (
            r"$\mathrm { t } ^ { \mathrm { h } } \check { \imath } _ { 2 }$ $k a$ $a \to b$ $5 \%$",
            "tʰǐ₂ ka a → b 5%",
        ),
        (r"$\text { or } \beta \foo { a }$ $\bar { a$ \$5", r"or β\foo{a} \bar { a $5"),
        ("\\begin{itemize}\n\\item[aba] dog\n\\item[] cat \\item eel\n\\end{itemize}", "aba dog\ncat\neel"),
        ("\\begin{enumerate}\n  \\item dog\n  \\item cat\n\\end{enumerate}", "1. dog\n2. cat"),
        (
            "\\begin{figure}[h]\n\\includegraphics[alt={},max width=\\textwidth]{https://x/a.jpg}\n"
            "\\captionsetup{labelformat=empty}\n\\caption{Fig. 1 $\\bar{a}$, 5% a_b}\n\\end{figure}",
            "Fig. 1 ā, 5% a_b",
        ),
        (
            "\\begin{tabular}{|l|p{2cm}|}\n\\hline \\multirow[b]{2}{*}{a} & b \\& c \\\\ d & e\n"
            "\\end{tabular} f & g",
            "a b & c\nd e\nf & g",
        ),
        ("\\section*{A}\n\\footnotetext{\n${ }^{1}$ See\n\n\\textit{aba}}", "A\n¹ See\n<i>aba</i>"),
        (
            "**aba:**dog [n.](pl.) [a](https://x.org) <p> <u>a</u> &c. &lt;",
            "<b>aba:</b>dog [n.](pl.) a <p> a &c. <",
        ),
        ("*kan dog\ncat* eel\n1. a #\n\n| a |\n|--|\n| b | c |", "*kan dog\ncat* eel\n1. a #\na\nb c"),
        ("<table><tr><td rowspan=1>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "a b\nc"),
    ],
)
def test_the_latex_and_markdown_of_mineru_and_mathpix(source, expected):
    assert "\n".join(markdown.to_transcript(source).lines) == expected


def test_minerus_paragraphs_stay_on_their_pages(lines, tmp_path):
    merged = [
        {"type": "text", "text": text, "page_idx": page} for page, text in enumerate(["k a la dog", ""])
    ]
    with pytest.raises(HeadwordError, match=r"top of page 2.*_middle\.json"):
        lines("b_content_list.json", json.dumps(merged))
    word = [
        ("text", "k", 0),
        ("inline_equation", r"\bar { \mathrm { a } }", 10),
        ("text", "la", 20),
        ("text", "n.", 36),
    ]
    pages = [
        [{"type": kind, "content": text, "bbox": [left, 0, left + 10, 10]} for kind, text, left in spans]
        for spans in (word, [("text", "dog", 0)])
    ]
    middle = {
        "pdf_info": [{"preproc_blocks": [{"type": "text", "lines": [{"spans": one}]}]} for one in pages]
    }
    lines("b_middle.json", json.dumps(middle))
    read = read_pages(tmp_path / "b_content_list.json")
    assert [page.transcript.lines for page in read] == [("kāla n.",), ("dog",)]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\underset { . } { \mathrm { t } }", "ṭ"),
        (r"\underset{\cdot}{\bar{r}}", "ṝ"),
        (r"\underset{\sim}{e}", "ḛ"),
        (r"\stackrel{\circ}{u}", "ů"),
        (r"\underset{x}{t}", r"\underset{x}{t}"),
    ],
)
def test_a_sign_set_under_or_over_a_letter_is_its_diacritic(lines, formula, expected):
    assert lines("a.md", f"ka${formula}$a") == [f"ka{expected}a"]


@pytest.mark.timeout(10)
def test_a_long_run_of_spaces_among_latex_is_passed_over_once():
    spaces = " " * 1_000_000
    assert without_latex(f"$a$ b{spaces}c") == f"a b{spaces}c"
