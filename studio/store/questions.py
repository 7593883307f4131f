"""What people asked or noted about pages, and the answers."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from dictionary.page_ids import natural_key
from label_configs.kinds import Kind
from studio.store.annotations import Version
from studio.store.database import Database

_AUTHOR = "coalesce((SELECT author FROM annotations WHERE annotations.id = annotation), author)"


@dataclass(frozen=True)
class Answer:
    author: str
    answered: str
    """An ISO time."""
    text: str


@dataclass(frozen=True)
class Question:
    id: int
    page: str
    stage: Kind
    line: int | None
    """Counted from 1 over the page's header, columns and footer; None if it is about the whole page."""
    quote: str
    """That line, as it was when the question was asked."""
    author: str
    asked: str
    """An ISO time."""
    closed_by: str | None
    """None while it is open."""
    text: str
    answers: tuple[Answer, ...]


class Questions:
    """One dictionary's questions."""

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def all(self, page: str | None = None) -> list[Question]:
        """The questions on one page or on all, with their answers, in the book's order."""
        answers = defaultdict(list)
        for question, *answer in self._database.query(
            "SELECT question, answers.author, answered, answers.text FROM answers "
            "JOIN questions ON id = question WHERE dictionary = ? ORDER BY answers.rowid",
            self._dictionary,
        ):
            answers[question].append(Answer(*answer))
        columns = ["id", "page", "kind", "line", "quote", _AUTHOR, "asked", "closed_by", "text"]
        rows = self._database.listing("questions", columns, {"dictionary": self._dictionary, "page": page})
        found = (
            Question(
                number, page_id, Kind(kind), line, quote, author, asked, by, text, tuple(answers[number])
            )
            for number, page_id, kind, line, quote, author, asked, by, text in rows
        )
        return sorted(found, key=lambda question: (natural_key(question.page), question.id))

    def count_open(self) -> int:
        sql = "SELECT count(*) FROM questions WHERE dictionary = ? AND closed_by IS NULL"
        return int(self._database.query(sql, self._dictionary)[0][0])

    def add(self, page: str, kind: Kind, text: str, author: str, line: int | None, quote: str) -> int:
        """Returns its number."""
        rows = self._database.query(
            "INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?) RETURNING id",
            *(self._dictionary, page, kind, line, quote, author, _now(), text),
        )
        return int(rows[0][0])

    def add_from(self, version: Version, text: str, line: int | None, quote: str) -> None:
        """Adds a note that came with an annotation."""
        self._database.query(
            "INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, '', ?, NULL, ?, ?)",
            *(self._dictionary, version.page, version.kind, line, quote),
            *(version.saved.isoformat(timespec="seconds"), version.id, text),
        )

    def answer(self, number: int, text: str, author: str) -> None:
        self._database.query("INSERT INTO answers VALUES (?, ?, ?, ?)", number, author, _now(), text)

    def close(self, number: int, author: str) -> None:
        self._database.update("questions", {"id": number}, {"closed_by": author})

    def reopen(self, number: int) -> None:
        self._database.update("questions", {"id": number}, {"closed_by": None})


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
