"""Stored pages: their images, the models' raw readings, and what people made of them."""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from converters.page_folder import page_to_json, stored_page
from converters.text_files import write_file
from dictionary import page_ids
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.scan import TEXT_LAYER_JSON, Scan
from label_configs.kinds import Kind
from studio.store.database import Database

_REVISION = {Kind.TRANSCRIPT: "transcript_revision", Kind.FIELDS: "fields_revision"}


class StoredPage(NamedTuple):
    id: str
    introduction: bool
    fingerprint: str
    file: str
    url: str
    """Where Label Studio serves the image; empty until it does."""
    changed: bool
    """Its annotations changed, and what follows from that has yet to be worked out."""
    transcript_revision: int
    """When its corrected text last changed, in nanoseconds; 0 while uncorrected."""
    fields_revision: int
    winning_round: int | None
    """Of the transcript task whose submission counts."""
    no_text: bool
    problem: str
    """Why its annotations cannot be read."""
    transcript_edits: int | None
    field_edits: int | None


class Pages:
    def __init__(self, database: Database, dictionary: str, images: Path) -> None:
        self._database, self._dictionary, self.images = database, dictionary, images
        self._order: tuple[int, dict[str, str]] = 0, {}

    def all(self, *, introduction: bool = False, **columns: Any) -> dict[str, StoredPage]:
        """The body's pages or the introduction's, in natural order. With `columns`, only those that have
        those values, or one of a list."""
        wanted = {"dictionary": self._dictionary, "introduction": introduction, **columns}
        pages = map(StoredPage._make, self._database.listing("pages", StoredPage._fields, wanted))
        return {page.id: page for page in sorted(pages, key=lambda page: page_ids.natural_key(page.id))}

    def before(self, page_id: str) -> str | None:
        """The body's page that comes before this one, unless the ids leave room for another between."""
        sql = "SELECT coalesce(max(rowid), 0) FROM pages"  # pages are only ever added
        if (newest := self._database.query(sql)[0][0]) != self._order[0]:
            pairs = pairwise(self.all())
            self._order = newest, {two: one for one, two in pairs if page_ids.follows(one, two)}
        return self._order[1].get(page_id)

    def has(self, page_id: str) -> bool:
        sql = "SELECT file FROM pages WHERE dictionary = ? AND id = ?"
        return any(
            (self.images / row[0]).exists() for row in self._database.query(sql, self._dictionary, page_id)
        )

    def add(self, scan: Scan, fingerprint: str, *, introduction: bool = False) -> None:
        file = scan.id + scan.suffix
        write_file(self.images / file, scan.data)
        self._database.query(
            "INSERT OR IGNORE INTO pages (dictionary, id, introduction, fingerprint, file, text_layer) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            *(self._dictionary, scan.id, introduction, fingerprint, file),
            TEXT_LAYER_JSON.dump_json(scan.text_layer).decode(),
        )

    def update(self, page_id: str, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._database.query(
            f"UPDATE pages SET {assignments} WHERE dictionary = ? AND id = ?",
            *(*columns.values(), self._dictionary, page_id),
        )

    def url(self, page_id: str) -> str:
        return str(self._value(page_id, "url"))

    def image(self, page_id: str) -> Path:
        return self.images / str(self._value(page_id, "file"))

    def scan(self, page_id: str) -> Scan:
        """Always from the workspace, whatever address a task holds."""
        try:
            data = self.image(page_id).read_bytes()
        except OSError as error:
            raise HeadwordError(
                f"Cannot read {error.filename}: {error.strerror}. Import it again."
            ) from error
        return Scan(page_id, data, TEXT_LAYER_JSON.validate_json(self._value(page_id, "text_layer")))

    def readings(self, page_id: str) -> list[Page]:
        return [stored_page(text) for text in json.loads(self._value(page_id, "readings") or "[]")]

    def set_readings(self, page_id: str, readings: Sequence[Page]) -> None:
        self.update(
            page_id, readings=json.dumps([page_to_json(page) for page in readings], ensure_ascii=False)
        )

    def corrected(self, page_id: str) -> Page | None:
        text = self._value(page_id, "corrected")
        return stored_page(text) if text else None

    def corrected_ids(self, kind: Kind) -> set[str]:
        rows = self._database.listing(
            "pages", ["id"], {"dictionary": self._dictionary}, f"{_REVISION[kind]} > 0"
        )
        return {row[0] for row in rows}

    def revision(self, kind: Kind) -> tuple[int, int] | None:
        """Changes whenever a page's correction in this stage does. None while there is none."""
        column = _REVISION[kind]
        sql = f"SELECT count(*), sum({column} % 1000000007) FROM pages WHERE dictionary = ? AND {column} > 0"
        count, checksum = self._database.query(sql, self._dictionary)[0]
        return (count, checksum) if count else None

    def markers_corrected_since(self, revision: int) -> tuple[list[str], int]:
        """Those of the spans on pages that changed after a revision, and the revision that this brings."""
        rows = self._database.query(
            "SELECT json_extract(span.value, '$.marker'), max(fields_revision) "
            "FROM pages, json_each(corrected, '$.spans') AS span "
            "WHERE dictionary = ? AND fields_revision > ? GROUP BY 1",
            *(self._dictionary, revision),
        )
        return [row[0] for row in rows], max((row[1] for row in rows), default=revision)

    def latest_corrected(self, kind: Kind, most: int) -> Iterator[Page]:
        """The pages last corrected in one stage, oldest first."""
        revision = _REVISION[kind]
        rows = self._database.query(
            f"SELECT id FROM pages WHERE dictionary = ? AND {revision} > 0 ORDER BY {revision} DESC LIMIT ?",
            *(self._dictionary, most),
        )
        return filter(None, (self.corrected(row[0]) for row in reversed(rows)))

    def set_corrected(self, page_id: str, page: Page | None) -> None:
        """Each stage's revision changes only if that stage did, so that the other need not learn again."""
        old, revision = self.corrected(page_id), time.time_ns()
        columns: dict[str, Any] = {
            "corrected": page and page_to_json(page),
            "no_text": bool(page and page.no_text),
        }
        if not (old and page and (old.transcript, old.no_text) == (page.transcript, page.no_text)):
            columns["transcript_revision"] = revision if page else 0
        if not (old and page and (old.transcript, old.spans) == (page.transcript, page.spans)):
            columns["fields_revision"] = revision if page and page.spans is not None else 0
        self.update(page_id, **columns)

    def _value(self, page_id: str, column: str) -> Any:
        sql = f"SELECT {column} FROM pages WHERE dictionary = ? AND id = ?"
        return self._database.query(sql, self._dictionary, page_id)[0][0]
