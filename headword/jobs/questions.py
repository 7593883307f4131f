"""Questions about a dictionary's pages."""

from pathlib import Path

from headword.jobs import DEFAULT_AUTHOR
from ml_backend.workflow import questions as workflow
from ml_backend.workflow.book import Book
from ml_backend.workflow.sync import current_book
from studio.store.questions import Question
from studio.workspace import Workspace


def questions(
    workspace: str | Path, name: str, *, closed: bool = False, offline: bool = False
) -> list[Question]:
    """The open questions and annotators' notes, in the book's order; with `closed`, all of them."""
    every = current_book(workspace, name, offline=offline).store.questions.all()
    return [question for question in every if closed or question.closed_by is None]


def ask_question(
    workspace: str | Path,
    name: str,
    page: str,
    text: str,
    *,
    line: int | None = None,
    author: str = DEFAULT_AUTHOR,
) -> Question:
    """Asks about a page, or about one of its lines, counted from 1."""
    book = Book(Workspace(workspace), name)
    return workflow.ask(book.store, book.select_one(page), text, author, line)


def answer_question(
    workspace: str | Path, name: str, number: int, text: str, *, author: str = DEFAULT_AUTHOR
) -> Question:
    """Adds an answer. The question stays open."""
    return workflow.answer(Book(Workspace(workspace), name).store, number, text, author)


def close_question(
    workspace: str | Path, name: str, number: int, *, reopen: bool = False, author: str = DEFAULT_AUTHOR
) -> Question:
    """Closes a question or, with `reopen`, opens it again."""
    store = Book(Workspace(workspace), name).store
    return workflow.reopen(store, number) if reopen else workflow.close(store, number, author)
