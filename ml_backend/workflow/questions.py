"""Asking, answering and closing questions about pages. A note on a submission is a question too."""

import unicodedata

from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.transcript import printable
from label_configs.kinds import Kind
from studio.store import Store
from studio.store.questions import Question

MOST_CHARACTERS = 10_000


def ask(
    store: Store, page: str, text: str, author: str, line: int | None = None, stage: Kind = Kind.TRANSCRIPT
) -> Question:
    """`line` counts the page's lines from 1, header first. Without it, the question is about the page."""
    if not (task := store.tasks.newest(Kind.TRANSCRIPT, page)):
        raise HeadwordError(f"{store.name} has no page {page!r}.")
    shown = store.pages.corrected(page) or store.tasks.drafted_page(task)
    lines = shown.transcript.lines if shown else ()
    if line is not None and not 1 <= line <= len(lines):
        raise HeadwordError(f"{page} has no line {line}. It has {len(lines)}.")
    quote = markup.plain(lines[line - 1]) if line else ""
    return _get(store, store.questions.add(page, stage, _checked(text), author, line, quote))


def answer(store: Store, number: int, text: str, author: str) -> Question:
    """Adds an answer. The question stays open until someone closes it."""
    store.questions.answer(_get(store, number).id, _checked(text), author)
    return _get(store, number)


def close(store: Store, number: int, author: str) -> Question:
    store.questions.close(_get(store, number).id, author)
    return _get(store, number)


def reopen(store: Store, number: int) -> Question:
    store.questions.reopen(_get(store, number).id)
    return _get(store, number)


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
