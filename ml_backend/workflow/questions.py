"""Asking, answering and closing questions about pages. A note on a submission is a question too."""

import unicodedata
from contextlib import suppress

from converters.label_studio_export import MALFORMED, decode
from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.page import Origin
from dictionary.transcript import printable
from label_configs.codec.boxes import comments_of
from label_configs.kinds import Kind
from studio.store import Store
from studio.store.annotations import Provenance, State, Version
from studio.store.questions import Question

MOST_CHARACTERS = 10_000


def ask(
    store: Store, page: str, text: str, author: str, line: int | None = None, stage: Kind = Kind.TRANSCRIPT
) -> Question:
    """Adds a question about a page, or about its `line`, which counts from 1 with the header."""
    if not (task := store.tasks.newest(Kind.TRANSCRIPT, page)):
        raise HeadwordError(f"{store.name} has no page {page!r}.")
    shown = store.pages.corrected(page) or store.tasks.drafted_page(task)
    lines = shown.transcript.lines if shown else ()
    if line is not None and not 1 <= line <= len(lines):
        raise HeadwordError(f"{page} has no line {line}. It has {len(lines)}.")
    quote = markup.plain(lines[line - 1]) if line else ""
    asked = stage, _checked(text), author, line
    with store.transaction():
        for one in store.questions.all(page):  # a double click sends it twice
            if one.closed_by is None and (one.stage, one.text, one.author, one.line) == asked:
                return one
        return _get(store, store.questions.add(page, *asked, quote))


def answer(store: Store, number: int, text: str, author: str) -> Question:
    """Adds an answer. The question stays open until someone closes it."""
    text = _checked(text)
    with store.transaction():
        last = [(one.text, one.author) for one in _get(store, number).answers[-1:]]
        if (text, author) not in last:  # a double click sends it twice
            store.questions.answer(number, text, author)
    return _get(store, number)


def close(store: Store, number: int, author: str) -> Question:
    store.questions.close(_get(store, number).id, author)
    return _get(store, number)


def reopen(store: Store, number: int) -> Question:
    store.questions.reopen(_get(store, number).id)
    return _get(store, number)


def take_notes(store: Store, page: str) -> None:
    """Makes each note that came with a submission or a skip a question, once.

    Where someone has added to an earlier note, only the addition is new. Whoever updates a page submits its
    note again, so a colleague's very words are new only if they are about another line.
    """
    for version in store.annotations.of_page(page):
        if version.state is not State.LIVE or version.provenance is not Provenance.SUBMITTED:
            continue
        with suppress(*MALFORMED):
            for text in map(printable, comments_of(version.body["result"])):
                line, quote = _place_of_note(store, version)
                known = [
                    one.text
                    for one in store.questions.all(page)
                    if one.stage is version.kind
                    and (one.author == version.author or one.text != text or line in (None, one.line))
                ]
                for earlier in known:
                    text = f"{text}\n".removeprefix(f"{earlier}\n").strip()
                if text and text not in known:
                    store.questions.add_from(version, text, line, quote)


def _place_of_note(store: Store, version: Version) -> tuple[int | None, str]:
    """The line that the editor recorded with a note, and that line's text. The plain screens record none."""
    result = version.body["result"]
    with suppress(HeadwordError, StopIteration, *MALFORMED):
        line = next(item["meta"]["line"] for item in result if item.get("from_name") == "comment")
        lines = decode(
            {"data": store.tasks.identity(store.task_of(version))}, result, Origin()
        ).transcript.lines
        if line >= 1:
            return line, markup.plain(lines[line - 1])
    return None, ""


def _get(store: Store, number: int) -> Question:
    if not (found := next((one for one in store.questions.all() if one.id == number), None)):
        raise HeadwordError(f"{store.name} has no question {number}.")
    return found


def _checked(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise HeadwordError(f"A question or an answer holds at most {MOST_CHARACTERS:,} characters.")
    if not (text := "\n".join(map(printable, unicodedata.normalize("NFC", text).splitlines())).strip()):
        raise HeadwordError("The text is empty.")
    return text
