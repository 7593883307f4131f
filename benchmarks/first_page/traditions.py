"""Real lexicons as corrected transcripts, in the manner of many publishing traditions.

Lines are broken with hyphens, and pages end in mid-entry. The labeller was mended on the errors in `STUDIED`.
Those in `HELD_OUT` have never been looked at: keep it so.
"""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from converters import mdf
from converters.text_files import read_text
from dictionary import markup
from dictionary.book import join
from dictionary.entry import Entry
from dictionary.geometry import Geometry, PrintedLine
from dictionary.letters import fold
from dictionary.page import Page
from dictionary.span_ids import Mark, by_headword
from dictionary.transcript import Transcript

_PAGES, _LINES, _WIDTH, _LONGEST_ENTRY = 4, 70, 46, 450
_CYRILLIC = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ",
)


class Tradition(NamedTuple):
    lexicon: str
    layout: str
    """Each field's print, parted by `|`. `{ge}` is a field, and `{ge=dn}` takes it from `dn`."""
    indents: tuple[int, int] = (0, 2)
    """Of an entry's first line and of its others."""
    letters: str = ""
    """`capitalised` headwords, or all in `Cyrillic`."""


STUDIED = {
    "Toolbox": Tradition(
        "kalamang.sfm",
        "<b>{lx}</b>|{hm}| [{ph=ph_Kar}]| <i>{ps=ps_Eng}.</i>| {sn})| {ge=g_Eng};| <i>{gn=g_Mal}.</i>|"
        " <b><i>{xv=xv_Kar}</i></b>| {xe=x_Eng}| <i>Variant:</i> <b>{va}</b>.|"
        " <i>See main entry:</i> <b>{mn}</b>.",
    ),
    "FLEx": Tradition(
        "teop.sfm",
        "<b>{lx}</b>|<b>{hm}</b>| (var. <b>{va}</b>)| <i>{ps}</i>| <b>{sn}</b>| {ge=de}| <i>{xv}</i>| {xe}|"
        " (sem. domains: {sd})| cf. <b>{cf}</b>",
    ),
    "Pacific": Tradition(
        "teanu.sfm",
        "<b>{lx}</b>|{hm}| [{ph}]| <i>{ps}.</i>| ({sn})| 〈{ue=uv}〉| {ge=dn}.| ▹ <i>{xv}</i>| {xe=xn}|"
        " Syn. <b>{sy}</b>.| Ant. <b>{an}</b>.| See also <b>{cf}</b>.",
    ),
    "Himalayan": Tradition(
        "khaling.txt", "<b>{lx}</b>| ({ps})| {sn}.| {ge};| {gn}| • <i>{xv}</i>| {xn}| {xe}| → <b>{cf}</b>"
    ),
    "etymological": Tradition(
        "palula.sfm",
        "<b>{lx}</b>|{hm}| /{ph}/| <i>{ps}</i>| ({pdl}:| <b>{pdv}</b>)| {ge=de}.| <i>{xv}</i>| ‘{xe}’|"
        " [< <i>{et}</i>| ‘{eg}’]",
    ),
    "missionary": Tradition(
        "hdi.sfm",
        "{lx},| <i>{ps}.</i>| {sn}.| {ge};| as, <i>{xv},</i>| {xe}.| See {cf}.",
        (2, 0),
        "capitalised",
    ),
    "German": Tradition(
        "khaling.txt", "<i>{lx}</i>| ({ps}.)| {sn}.| {ge};| <i>{xv}</i>| „{xe}“;| vgl. <i>{cf}</i>."
    ),
    "word list": Tradition("solid-kamsem.db", "{lx}| – {ge}| ({gn})"),
    "Soviet": Tradition(
        "bena.lex",
        "<b>{lx}</b>| {hm}| <i>{ps}.</i>| {sn})| {gn=de};| <b>{xv}</b>| {xn=xe};| <i>ср.</i> <b>{cf}</b>.",
        (2, 0),
        "Cyrillic",
    ),
    "Mexican": Tradition(
        "bena.lex",
        "<b>{lx}</b>|{hm}| <i>{ps}.</i>| <b>{sn}.</b>| {ge=de}| <b>{xv}</b>| {xe}| [pl.: <i>{pl}</i>]|"
        " <i>Sinón.</i> <b>{sy}</b>| <i>Véase</i> <b>{cf}</b>",
    ),
    "Indonesian": Tradition(
        "kalamang.sfm",
        "<b>{lx}</b>|{hm}| /{ph=ph_Kar}/| <i>{ps=ps_Eng}</i>| <b>{sn}</b>| {ge=g_Mal}:|"
        " <i>{xv=xv_Kar}</i>| {xe=x_Mal};|"
        " → <b>{cf=mn}</b>",
    ),
    "typescript": Tradition(
        "teop.sfm", "{lx}| ({hm})| ({ps})| {sn}.| '{ge=de}'.| {xv}| '{xe}'| Cf. {cf}.", (0, 4)
    ),
    "school": Tradition(
        "solid-kamsem.db",
        "<b>{lx}</b>| <i>{ps=pn}.</i>| {ge};| <i>{gn}</i>.| Lihat juga <b>{cf}</b>.",
        (0, 0),
    ),
    "French": Tradition(
        "mwotlap.lex",
        "<b>{lx}</b>|{hm}| [{ph}]| {ps}.| <b>{sn}.</b>| {ge=de}.| ◊ <i>{xv}</i>| « {xe} »|"
        " <i>Syn.</i> <b>{sy}</b>.|"
        " [Étym. <i>{et}</i>]",
    ),
    "Australian": Tradition(
        "teanu.sfm",
        "<b>{lx}</b>|{hm}| <i>{ps}.</i>| {sn} •| {ge=dn}.| <i>{sc}.</i>| <b>{xv}</b>| {xe=xn}|"
        " <i>Synonym:</i> <b>{sy}</b>.| <i>Compare</i> <b>{cf}</b>.",
    ),
    "Californian": Tradition(
        "palula.sfm",
        "{lx}| {hm}|, {ps}.| <i>{ge=de}.</i>| {xv}| <i>{xe}</i>| Var. {va}.| From {bw}.| Cf. {cf}.",
    ),
}
HELD_OUT = {
    "Bantuist": Tradition(
        "bena.lex",
        "<b>{lx}</b>| ({hm})|, pl. <b>{pl}</b>|, {ps}.| ({sn})| {ge=de}.| <i>{xv}</i>| ({xe})|"
        " Cf. <i>{cf}</i>.",
    ),
    "Dutch": Tradition(
        "kalamang.sfm",
        "<i>{lx}</i>| {hm}|, ({ps=ps_Eng})| {sn}.| {ge=g_Mal};| <i>{xv=xv_Kar}</i>|, {xe=x_Mal}|"
        " Zie <i>{cf=mn}</i>.",
        (2, 0),
    ),
    "Andean": Tradition(
        "hdi.sfm",
        "<b>{lx}.</b>| <i>{ps}.</i>| {sn}.| {ge=dn}.| <i>Ejem:</i> <b>{xv}</b>|, {xe=xn}.",
        (0, 0),
        "capitalised",
    ),
    "learner's": Tradition(
        "teop.sfm",
        "<b>{lx}</b>|{hm}| [{ps}]| <b>{sn}</b>| {ge=de}| (<i>{sc}</i>)| ♦ <b>{xv}</b>| <i>{xe}</i>| ⇒ {cf}",
    ),
    "Indian": Tradition(
        "khaling.txt", "{lx}| <i>{ps}.</i>| {sn}.| {gn};| {ge}.| Ex. <i>{xv}</i>| ‘{xe}’| [Syn. {sy}]"
    ),
    "Oceanic": Tradition(
        "mwotlap.lex",
        "<b>{lx}</b>|{hm}| ({ps})| {sn}.| {ge=de}:| <i>{xv}</i>| {xe}| Ant. <i>{an}</i>.|"
        " [<i>{et}</i>| ‘{eg}’]",
    ),
}
_SLOT = regex.compile(r"\{(\w+)(?:=(\w+))?\}")
_OF_SENSE = ("sn", "ue", "ge", "gn", "sc", "xv", "xn", "xe")


def book(data: Path, tradition: Tradition) -> list[Page]:
    """Pages from the middle of the lexicon, with their true spans and entries."""
    entries = mdf.parse(read_text(data / "mdf" / tradition.lexicon)).entries
    entries = sorted(entries[len(entries) // 3 :], key=lambda entry: fold(entry.headword))
    lines = []
    for entry in entries:
        letters = list(_letters(entry, tradition))
        if len(letters) <= _LONGEST_ENTRY and any(
            field and field[1] in ("ge", "gn") for *_, field in letters
        ):
            lines += [(line, tradition.indents[n > 0]) for n, line in enumerate(_wrapped(letters))]
        if len(lines) > _PAGES * _LINES:
            break
    return join([_page(f"p{n + 1}", lines[n * _LINES :][:_LINES]) for n in range(_PAGES)])


def _fields(entry: Entry, tradition: Tradition) -> Iterator[tuple[str, str]]:
    """The print and the value of each field. A sense has the first of each kind, and whole examples only."""
    layout = [(one, *_SLOT.search(one).groups()) for one in tradition.layout.split("|")]
    fields = list(entry.fields)
    fields = fields[: next((at for at, field in enumerate(fields) if field.marker == "se"), None)]
    numbers = [at for at, field in enumerate(fields) if field.marker == "sn"]
    senses = [fields[start:end] for start, end in pairwise([0, *numbers[1:], None])]

    def values(among, wanted):
        found = {}
        for _, marker, source in wanted:
            value = next((one.value for one in among if one.marker == (source or marker)), "")
            found[marker] = " ".join(
                regex.sub(r"\|\w+\{|[{}|<>]|\b[fv]\w:", "", value).replace("_", " ").split()
            )
            if not regex.search(r"^\d$" if marker == "hm" else r"\w", found[marker]):
                found[marker] = ""
        for pair in (("xv", "xe" if "xe" in found else "xn"), ("pdl", "pdv"), ("et", "eg")):
            if not all(found.get(marker, True) for marker in pair):
                found |= dict.fromkeys((*pair, "xn") if "xv" in pair else pair, "")
        return found

    of_sense = [at for at, (_, marker, _) in enumerate(layout) if marker in _OF_SENSE]
    head, body, foot = (
        layout[: of_sense[0]],
        layout[of_sense[0] : of_sense[-1] + 1],
        layout[of_sense[-1] + 1 :],
    )
    parts = [(head, values(fields, head))]
    senses = [found for sense in senses if (found := values(sense, body)).get("ge", found.get("gn"))]
    parts += [(body, found | {"sn": str(n) * (len(senses) > 1)}) for n, found in enumerate(senses, 1)]
    for part, found in (*parts, (foot, values(fields, foot))):
        yield from ((printed, found[marker]) for printed, marker, _ in part if found[marker])


def _letters(entry: Entry, tradition: Tradition) -> Iterator[tuple]:
    """Each letter of an entry, its style, and the key and marker of its field."""
    for number, (printed, value) in enumerate(_fields(entry, tradition)):
        marker = _SLOT.search(printed)[1]
        if tradition.letters == "capitalised" and marker in ("lx", "cf"):
            value = value.capitalize()
        if marker == "ps" and "}." in printed:
            printed, value = printed.replace("}.", "}"), value + "."
        if marker == "hm" and " " not in printed:
            value = value.translate(str.maketrans("123456789", "¹²³⁴⁵⁶⁷⁸⁹"))
        value = value.translate(_CYRILLIC) if tradition.letters == "Cyrillic" else value
        value = unicodedata.normalize("NFC", value)
        frame = _SLOT.sub("@", printed)
        for letter, style in zip(markup.plain(frame), markup.styles(frame), strict=True):
            if letter == "@":
                yield from ((one, style, ((entry.headword, number), marker)) for one in value)
            else:
                yield letter, style, None


def _wrapped(letters: list[tuple]) -> Iterator[list[tuple]]:
    while len(letters) > _WIDTH:
        text = "".join(letter for letter, *_ in letters)
        space = text.rfind(" ", 0, _WIDTH + 1)
        space = space if space > 0 else (text + " ").find(" ")
        if syllable := regex.match(r" [a-zа-я]{2,}[aeiouаеиоу](?=[a-zа-я]{3})", text[space : _WIDTH + 3]):
            cut = space + syllable.end()
            yield [*letters[:cut], ("-", *letters[cut][1:])]
            letters = letters[cut:]
        else:
            yield letters[:space]
            letters = letters[space + 1 :]
    if letters:
        yield letters


def _page(page_id: str, lines: list[tuple[list[tuple], int]]) -> Page:
    marks: list[Mark] = []
    tagged, printed, offset, last = [], [], 0, None
    for number, (line, indent) in enumerate(lines):
        tagged.append(markup.styled("".join(one[0] for one in line), [one[1] for one in line]))
        printed.append(
            PrintedLine(10 * indent, 20 * number, 10 * (indent + len(line)), 20 * number + 15, indent)
        )
        for at, (letter, _, field) in enumerate(line, offset):
            if field and letter != " ":
                marks.append((marks.pop()[0] if field == last else at, at + 1, field[1]))
                last = field
        offset += len(line) + 1
    transcript = Transcript.of(["\n".join(tagged)])
    assert len(transcript.text) == offset - 1
    geometry = Geometry(600, 20 * _LINES, tuple(printed))
    return Page(page_id, transcript, geometry=geometry, spans=by_headword(transcript.text, marks))
