"""Stored pages: their images, the models' raw readings, and what people made of them."""

import hashlib
import json
import re
import time
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from converters.page_folder import page_to_json, stored_page
from converters.text_files import write_file
from dictionary import page_ids
from dictionary.book import predecessors
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.scan import TEXT_LAYER_JSON, Scan
from label_configs.kinds import Kind
from studio.store.database import Database

_SCAN_VERSION = re.compile(r"\.[0-9a-f]{8}$")
"""What follows the page's id in the name of a scan that replaced another."""
_REVISION = {Kind.TRANSCRIPT: "transcript_revision", Kind.FIELDS: "fields_revision"}
_CORRECTED = {
    Kind.TRANSCRIPT: "dictionary = ? AND transcript_revision > 0 AND NOT accepted",
    Kind.FIELDS: "dictionary = ? AND fields_revision > 0",
}


class StoredPage(NamedTuple):
    id: str
    introduction: bool
    fingerprint: str
    """Tells its scan from others; empty if the scan came back from Label Studio."""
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
    accepted: bool
    """Its transcript is a draft that was accepted unread."""
    problem: str
    """Why its annotations cannot be read."""
    transcript_edits: int | None
    """By how many characters its transcript differs from the draft."""
    field_edits: int | None
    """By how many spans its fields do."""
    disputed: bool | None
    """Whether its readers disagree; None until that has been worked out."""


class Pages:
    """One dictionary's pages. Their scans are files in `images`."""

    def __init__(self, database: Database, dictionary: str, images: Path) -> None:
        self._database, self._dictionary, self.images = database, dictionary, images
        self._predecessors: tuple[object, dict[str, str]] = None, {}

    def all(self, *, introduction: bool = False, ids: Collection[str] | None = None) -> dict[str, StoredPage]:
        """The body's pages or the introduction's, in natural order; with `ids`, only those."""
        return self._where(introduction=introduction, id=ids)

    def changed(self) -> list[str]:
        return list(self._where(changed=True))

    def predecessor(self, page_id: str) -> str | None:
        """The page whose text this one continues, as `dictionary.book.predecessors` finds it."""
        sql = "SELECT count(*), max(serial), total(no_text * serial) FROM pages WHERE dictionary = ?"
        if (checksum := tuple(self._database.query(sql, self._dictionary)[0])) != self._predecessors[0]:
            pages = (Page(page.id, no_text=page.no_text) for page in self.all().values())
            self._predecessors = checksum, predecessors(pages)
        return self._predecessors[1].get(page_id)

    def has(self, page_id: str) -> bool:
        """Whether the page is stored, and its scan is there."""
        sql = "SELECT file FROM pages WHERE dictionary = ? AND id = ?"
        return any(
            (self.images / row[0]).exists() for row in self._database.query(sql, self._dictionary, page_id)
        )

    def add(self, scan: Scan, fingerprint: str, *, introduction: bool = False) -> None:
        """Stores a page with its scan. A page that is known gets this scan in place of its own."""
        file = scan.id + scan.suffix
        if self.has(scan.id):  # under a new name, or browsers would go on showing the old one
            file = f"{scan.id}.{hashlib.sha256(scan.data).hexdigest()[:8]}{scan.suffix}"
        write_file(self.images / file, scan.data)
        self._database.query(
            "INSERT INTO pages (dictionary, id, introduction, fingerprint, file, text_layer) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (dictionary, id) "
            "DO UPDATE SET fingerprint = ?4, file = ?5, text_layer = ?6, url = '', geometry = NULL",
            *(self._dictionary, scan.id, introduction, fingerprint, file),
            TEXT_LAYER_JSON.dump_json(scan.text_layer).decode(),
        )

    def add_without_scan(self, page_id: str, file: str) -> None:
        """Stores a page that only Label Studio knew. Importing it again brings its scan."""
        self._database.query(
            "INSERT INTO pages (dictionary, id, introduction, fingerprint, file, text_layer) "
            "VALUES (?, ?, 0, '', ?, '[]')",
            *(self._dictionary, page_id, file),
        )

    def mark_changed(self, page_id: str) -> None:
        self._set(page_id, changed=True)

    def mark_updated(
        self, page_id: str, winning_round: int | None, transcript_edits: int | None, field_edits: int | None
    ) -> None:
        """Records that the page has been worked out from its annotations."""
        edits = {"transcript_edits": transcript_edits, "field_edits": field_edits}
        self._set(page_id, changed=False, problem="", winning_round=winning_round, disputed=None, **edits)

    def set_disputed(self, page_id: str, disputed: bool) -> None:
        self._set(page_id, disputed=disputed)

    def mark_unreadable(self, page_id: str, problem: str) -> None:
        self.set_corrected(page_id, None)
        self._set(page_id, changed=False, problem=problem, disputed=None)

    def set_url(self, page_id: str, url: str) -> None:
        self._set(page_id, url=url)

    def forget_urls(self) -> None:
        self._database.update("pages", {"dictionary": self._dictionary}, {"url": ""})

    def url(self, page_id: str) -> str:
        return str(self._value(page_id, "url"))

    def image(self, page_id: str) -> Path:
        return self.images / str(self._value(page_id, "file"))

    def scan_files(self, pages: Collection[str]) -> list[Path]:
        """The files of these pages' scans, with those that a better scan has replaced."""
        files = self.images.iterdir() if self.images.is_dir() else ()
        others = {page.file for page in self._where().values() if page.id not in pages}
        return [
            file
            for file in files
            if file.name not in others and (file.stem in pages or _SCAN_VERSION.sub("", file.stem) in pages)
        ]

    def scan(self, page_id: str) -> Scan:
        """Reads the page's scan: always from the workspace, whatever address a task holds."""
        try:
            data = self.image(page_id).read_bytes()
        except OSError as error:
            raise HeadwordError(
                f"Cannot read {error.filename}: {error.strerror}. Import it again."
            ) from error
        return Scan(page_id, data, TEXT_LAYER_JSON.validate_json(self._value(page_id, "text_layer")))

    def introduction_scans(self) -> list[Scan]:
        return [self.scan(page_id) for page_id in self.all(introduction=True)]

    def readings(self, page_id: str) -> list[Page]:
        return [stored_page(text) for text in json.loads(self._value(page_id, "readings") or "[]")]

    def set_readings(self, page_id: str, readings: Sequence[Page]) -> None:
        self._set(page_id, readings=json.dumps([page_to_json(page) for page in readings], ensure_ascii=False))

    def found_print(self, page_id: str) -> Page | None:
        """An empty page with the geometry that was found on the scan alone, if that was ever needed."""
        return stored_page(text) if (text := self._value(page_id, "geometry")) else None

    def set_found_print(self, page: Page) -> None:
        self._set(page.id, geometry=page_to_json(page))

    def corrected(self, page_id: str) -> Page | None:
        text = self._value(page_id, "corrected")
        return stored_page(text) if text else None

    def corrected_lines(self) -> dict[str, tuple[str, ...]]:
        """The lines of each corrected transcript, in the book's order. It parses no whole page."""
        parts = [f"json_extract(corrected, '$.{part}')" for part in ("header", "columns", "footer")]
        rows = self._database.listing(
            "pages", ["id", *parts], {"dictionary": self._dictionary}, "transcript_revision > 0"
        )
        return {
            page_id: tuple(chain(header or (), *(columns or ()), footer or ()))
            for page_id, header, columns, footer in sorted(rows, key=lambda row: page_ids.natural_key(row[0]))
        }

    def with_typed_values(self) -> list[str]:
        """The labelled pages on which a span may have a value or added fields. It parses no page."""
        typed = """fields_revision > 0 AND (instr(corrected, '"value"') OR instr(corrected, '"added"'))"""
        return [
            row[0] for row in self._database.listing("pages", ["id"], {"dictionary": self._dictionary}, typed)
        ]

    def corrected_ids(self, kind: Kind) -> set[str]:
        """The pages that have a submission in this stage."""
        rows = self._database.listing(
            "pages", ["id"], {"dictionary": self._dictionary}, f"{_REVISION[kind]} > 0"
        )
        return {row[0] for row in rows}

    def revision(self, kind: Kind) -> tuple[int, int] | None:
        """Changes whenever `latest_corrected` does. None while no page is corrected in this stage."""
        sql = f"SELECT count(*), sum({_REVISION[kind]} % 1000000007) FROM pages"
        count, checksum = self._database.query(f"{sql} WHERE {_CORRECTED[kind]}", self._dictionary)[0]
        return (count, checksum) if count else None

    def markers_corrected_since(self, revision: int) -> tuple[list[str], int]:
        """The markers on the pages that changed after a revision, and the latest revision of those."""
        rows = self._database.query(
            "SELECT json_extract(span.value, '$.marker'), max(fields_revision) "
            "FROM pages, json_each(corrected, '$.spans') AS span "
            "WHERE dictionary = ? AND fields_revision > ? GROUP BY 1",
            *(self._dictionary, revision),
        )
        return [row[0] for row in rows], max((row[1] for row in rows), default=revision)

    def latest_corrected(self, kind: Kind, most: int) -> Iterator[Page]:
        """The pages that people last corrected in one stage, oldest first. Accepted ones are left out."""
        sql = f"SELECT id FROM pages WHERE {_CORRECTED[kind]} ORDER BY {_REVISION[kind]} DESC LIMIT ?"
        rows = self._database.query(sql, self._dictionary, most)
        return filter(None, (self.corrected(row[0]) for row in reversed(rows)))

    def set_corrected(self, page_id: str, page: Page | None) -> None:
        """Stores what counts as the page.

        Each stage's revision changes only if that stage did, so that the other need not learn again.
        """
        old, revision = self.corrected(page_id), time.time_ns()
        columns: dict[str, Any] = {
            "corrected": page and page_to_json(page),
            "no_text": bool(page and page.no_text),
            "accepted": bool(page and page.stage1 and page.stage1.accepted),
        }
        if not (old and page and (old.transcript, old.no_text) == (page.transcript, page.no_text)):
            columns["transcript_revision"] = revision if page else 0
        if not (old and page and (old.transcript, old.spans) == (page.transcript, page.spans)):
            columns["fields_revision"] = revision if page and page.spans is not None else 0
        self._set(page_id, **columns)

    def _where(self, **values: object) -> dict[str, StoredPage]:
        rows = self._database.listing("pages", StoredPage._fields, {"dictionary": self._dictionary, **values})
        pages = sorted(map(StoredPage._make, rows), key=lambda page: page_ids.natural_key(page.id))
        return {page.id: page for page in pages}

    def _set(self, page_id: str, **columns: object) -> None:
        self._database.update("pages", {"dictionary": self._dictionary, "id": page_id}, columns)

    def _value(self, page_id: str, column: str) -> Any:
        sql = f"SELECT {column} FROM pages WHERE dictionary = ? AND id = ?"
        if not (rows := self._database.query(sql, self._dictionary, page_id)):
            raise HeadwordError(f"{self._dictionary} has no page {page_id!r}.")
        return rows[0][0]
