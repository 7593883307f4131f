"""A deposit's README: what it holds, how it was made, and what no person reviewed."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise
from pathlib import PurePosixPath

from converters.public.publication import Publication
from dictionary.page import Origin, Page
from dictionary.page_ids import follows
from dictionary.wording import counted

_LINE_CHARACTERS = 100
_CONTENTS = {
    ".mdf": "The entries as SIL's Multi-Dictionary Formatter has them, for Toolbox.",
    ".lift": "The entries as LIFT 0.13, for FieldWorks (FLEx).",
    ".tei.xml": "The entries as TEI Lex-0.",
    ".txt": "The transcript, one printed line on each line, with <b> for bold and <i> for italic.",
    ".pdf": "The scans, with the transcript under them to search and copy.",
    ".html": "A dictionary to search in a web browser. It needs images/ beside it, and no network.",
    "alto": "Each page's lines with their places on the scan, as ALTO 4.",
    "page": "The same as PAGE XML.",
    "images": "The scans.",
    "olac.xml": "OLAC metadata.",
}
_METHOD = (
    "The pages were digitised with Headword, in two stages. First each scan was transcribed line by line. "
    "Then the transcript was labelled with the fields of its entries, such as headword and gloss. In each "
    "stage a model makes a draft, and a person corrects and submits it. A field's text comes from the "
    "transcript, unless a person gave another value or approved a rule that changes it. All text is UTF-8."
)


def summary(book: Publication) -> str:
    entries = "1 entry" if len(book.entries) == 1 else f"{len(book.entries):,} entries"
    return f"A dictionary digitised from print: {counted(len(book.pages), 'page')}, {entries}."


def text(book: Publication, files: Sequence[PurePosixPath]) -> str:
    names = dict.fromkeys(file.parts[0] + "/" * (len(file.parts) > 1) for file in files)
    contents = [
        f"{name}: {what}"
        for name in names
        for ending, what in _CONTENTS.items()
        if name.rstrip("/").endswith(ending)
    ]
    sections = {
        "About the book": [*book.facts, summary(book), f"This deposit was made on {date.today()}."],
        "Files": contents,
        "How it was made": [_METHOD, *_models(book.pages)],
        "What no person reviewed": list(_unreviewed(book.pages))
        or ["A person reviewed both stages of every page."],
        "What is left out": list(_left_out(book)),
    }
    return "\n".join(_section(heading, lines) for heading, lines in sections.items() if lines)


def _section(heading: str, paragraphs: Iterable[str]) -> str:
    wrapped = (
        textwrap.fill(one, _LINE_CHARACTERS, subsequent_indent="  ", break_on_hyphens=False)
        for one in paragraphs
    )
    return "\n".join([heading, "-" * len(heading), *wrapped, ""])


def _stages(page: Page) -> dict[str, Origin | None]:
    return {"transcript": page.stage1, "fields": page.stage2}


def _models(pages: Sequence[Page]) -> Iterator[str]:
    for stage in ("transcript", "fields"):
        origins = filter(None, (_stages(page)[stage] for page in pages))
        if models := sorted({_public_name(origin.model) for origin in origins if origin.model}):
            yield f"Drafts of the {stage} came from: {', '.join(models)}."


def _public_name(model: str) -> str:
    """A model's name without the folder that one run from files may have in it."""
    kind, colon, name = model.partition(":")
    return (
        kind + colon + name.replace("\\", "/").rpartition("/")[2]
        if colon
        else kind.replace("\\", "/").rpartition("/")[2]
    )


def _unreviewed(pages: Sequence[Page]) -> Iterator[str]:
    lists: dict[str, list[str]] = {}
    for page in pages:
        for stage, origin in _stages(page).items():
            if stage == "fields" and page.entries is None:
                label = "" if page.no_text else "Pages with no entries yet"
            elif origin is None:
                label = f"Pages with no record of who made the {stage}"
            else:
                label = "" if origin.corrected else f"Pages with a model's draft of the {stage}"
            lists.setdefault(label, []).append(page.id)
    yield from (f"{label}: {', '.join(ids)}." for label, ids in lists.items() if label)


def _left_out(book: Publication) -> Iterator[str]:
    if book.covers or book.withheld_entries:
        yield (
            f"Restricted entries ({book.withheld_entries:,}) are in no file here. Their print is covered "
            "in grey, and so are the running head and the foot of their pages."
        )
    if book.withheld_scans:
        yield f"Scans that may show a restricted entry: {', '.join(book.withheld_scans)}."
    if book.pages_lacking_boxes:
        pages = ", ".join(book.pages_lacking_boxes)
        yield f"Pages with lines that have no known place, and so are not in alto/ or page/: {pages}."
    if gaps := [
        f"{one.id} and {other.id}" for one, other in pairwise(book.pages) if not follows(one.id, other.id)
    ]:
        yield f"Pages are missing between {'; '.join(gaps)}."
