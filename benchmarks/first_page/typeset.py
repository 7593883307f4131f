"""Real lexicons, typeset in house styles that tell entries and fields apart by different means."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import NamedTuple

import pymupdf
import regex

from converters import mdf
from converters.page_folder import read_folder
from converters.text_files import read_text
from dictionary.entry import Entry, Field
from dictionary.letters import fold
from dictionary.page import Page
from dictionary.placing import place_entries
from headword import transcribe

LEXICONS = ("palula.sfm", "hdi.sfm", "teop.sfm", "teanu.sfm", "mwotlap.lex", "bambara.db", "bena.lex")
_PAGES, _CHARACTERS_PER_PAGE, _LONGEST_ENTRY = 2, 2600, 300
_PAPER = pymupdf.Rect(0, 0, 480, 680)
_COLUMNS = (pymupdf.Rect(30, 30, 230, 420), pymupdf.Rect(250, 30, 450, 660))
_HANGING = "margin-left: 12px; text-indent: -12px"


class HouseStyle(NamedTuple):
    paragraph: str
    """CSS."""
    fields: str
    """HTML for lx, hm, ps, sn, ge, xv, xe and cf, parted by `|`. A field's value stands at `{}`."""
    rules: str
    """What a linguist would write on seeing it."""
    capitals: bool = False


STYLES = {
    "bold, hanging": HouseStyle(
        _HANGING,
        "<b>{}</b>|<sub>{}</sub>| <i>{}</i>| <b>{}.</b>| {}.| <i>{}</i>| {}| See <b>{}</b>.",
        "looks: [{look: italic, marker: xv, within: body}]\ncaptions: [{caption: See, marker: cf}]",
    ),
    "capitals, indented": HouseStyle(
        "text-indent: 12px",
        "{}| {}|, ({})| {}.| <i>{};</i>| {}| <i>{}</i>| Cf. {}.",
        "looks: [{look: round brackets, marker: ps}, {look: italic, marker: ge}, {look: plain, marker: xv}]\n"
        "captions: [{caption: Cf., marker: cf}]",
        capitals=True,
    ),
    "colours, flush": HouseStyle(
        "",
        '<span style="color:#00a">{}</span>|<sup>{}</sup>| <span style="color:#666">{}</span>| {})| {}|'
        ' <span style="color:#a00">{}</span>| <span style="color:#070">{}</span>| &gt; {}',
        "entries: [{look: colour 0000aa}]\ncaptions: [{caption: '>', marker: cf}]\n"
        "looks: [{look: colour 666666, marker: ps}, {look: colour aa0000, marker: xv},"
        " {look: colour 007700, marker: xe}]",
    ),
    "typewriter, hanging": HouseStyle(
        _HANGING + "; font-family: monospace; font-size: 7px",
        "{}|{}| [{}]| {}.| “{}”| Ex: {}| ({})| Cf: {}",
        "looks: [{look: square brackets, marker: ps}, {look: quotation marks, marker: ge},"
        " {look: round brackets, marker: xe, after: xv}]\n"
        "captions: [{caption: 'Ex:', marker: xv}, {caption: 'Cf:', marker: cf}]",
    ),
    "sign, flush": HouseStyle(
        "",
        "• {}|<sup>{}</sup>| <i>{}</i>| ({})| {}.| <b>{}</b>| {}| cf. <i>{}</i>",
        "entries: [{sign: •}]\nlooks: [{look: italic, marker: ps, within: head}, {look: bold, marker: xv}]",
    ),
    "other font, flush": HouseStyle(
        "",
        '<span style="font-family:sans-serif">{}</span>|<sup>{}</sup>| <i>{}</i>| {}.| {}.| <i>{}</i>|'
        " ‘{}’| Cf. <i>{}</i>",
        "looks: [{look: italic, marker: ps, within: head}, {look: italic, marker: xv},"
        " {look: quotation marks, marker: xe, after: xv}]",
    ),
    "space between entries": HouseStyle(
        "margin-bottom: 5px",
        "{}|<sup>{}</sup>| ({})| {}.| – {}.| <i>{}</i>| – {}| (see {})",
        "looks: [{look: round brackets, marker: ps, within: head}, {look: italic, marker: xv}]",
    ),
    "bold, diamonds": HouseStyle(
        _HANGING,
        "<b>{}</b>| <b>{}</b>| {}| <b>{}</b>| {}| ◆ {}| = {}| → {}",
        "captions: [{caption: ◆, marker: xv}, {caption: =, marker: xe}, {caption: →, marker: cf}]",
    ),
    "bold capitals, indented": HouseStyle(
        "text-indent: 12px",
        "<b>{}</b>|<sup>{}</sup>|, <i>{}</i>,| {}°| {};| « {} »| <i>{}</i>|. Voir <b>{}</b>",
        "looks: [{look: quotation marks, marker: xv}, {look: italic, marker: xe, after: xv}]",
        capitals=True,
    ),
}
_MARKERS = ("lx", "hm", "ps", "sn", "ge", "xv", "xe", "cf")


def book(data: Path, cache: Path, lexicon: str, style: str) -> list[Page]:
    """The pages as the default engine reads their PDF, with their true entries and spans."""
    house, folder = STYLES[style], cache / regex.sub(r"\W+", "-", f"{lexicon} {style}")
    pages = list(_pages(data / "mdf" / lexicon, house))
    if not folder.exists():
        _typeset(pages, house, folder.with_suffix(".pdf"))
        transcribe(folder.with_suffix(".pdf"), folder)
    read = zip(read_folder(folder), pages, strict=True)
    return place_entries([replace(page, entries=tuple(entries)) for page, entries in read])


def _pages(lexicon: Path, house: HouseStyle) -> Iterator[list[Entry]]:
    printed = (_as_printed(entry, house) for entry in mdf.parse(read_text(lexicon)).entries)
    entries = sorted(filter(None, printed), key=lambda entry: fold(entry.headword), reverse=True)
    for _ in range(_PAGES):
        page: list[Entry] = []
        while entries and sum(map(_length, page)) < _CHARACTERS_PER_PAGE:
            page.append(entries.pop())
        if page:
            yield page


def _length(entry: Entry) -> int:
    return sum(len(field.value) + 8 for field in entry.fields)


def _as_printed(entry: Entry, house: HouseStyle) -> Entry | None:
    """The common fields of the main entry in MDF's order, with one meaning to a sense."""
    fields: list[Field] = []
    for marker, value, *_ in entry.fields:
        marker = {"de": "ge", "gn": "ge", "dn": "ge", "xn": "xe"}.get(marker, marker)
        value = " ".join(regex.sub(r"\|\w+\{|[{}|]|\bf[ven]:", "", value).replace("_", " ").split())
        last = fields[-1].marker if fields else ""
        if marker == "se":
            break
        allowed = {"hm": ("lx",), "ps": ("lx", "hm"), "ge": ("ps", "sn"), "xv": ("ge", "xe"), "xe": ("xv",)}
        if marker == "sn" and not value.isdecimal():
            continue
        if value and marker in _MARKERS and last in allowed.get(marker, (last,)):
            fields.append(Field(marker, value.upper() if marker == "lx" and house.capitals else value))
    kept = Entry(tuple(fields))
    is_whole = {"lx", "ps", "ge"} <= {field.marker for field in fields}
    return kept if is_whole and _length(kept) <= _LONGEST_ENTRY else None


def _typeset(pages: list[list[Entry]], house: HouseStyle, pdf: Path) -> None:
    pdf.parent.mkdir(parents=True, exist_ok=True)
    html = dict(zip(_MARKERS, house.fields.split("|"), strict=True))
    writer = pymupdf.DocumentWriter(str(pdf))
    for entries in pages:
        paragraphs = ("".join(html[f.marker].format(escape(f.value)) for f in e.fields) for e in entries)
        css = f"p {{ font-family: serif; font-size: 8px; margin: 0; {house.paragraph} }}"
        story = pymupdf.Story("".join(f"<p>{text}</p>" for text in paragraphs), css)
        device = writer.begin_page(_PAPER)
        for column in _COLUMNS:
            story.place(column)
            story.draw(device)
        writer.end_page()
    writer.close()
