"""Strays: tasks of ours that the store does not know.

One arises when we are cut off before we learn its id, or when the workspace is put back from a backup.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from converters.label_studio_export import MALFORMED, decode
from converters.page_folder import file_stem, page_to_json
from dictionary.errors import HeadwordError
from dictionary.page import Origin
from dictionary.scan import IMAGE_SUFFIXES, Scan
from label_configs.codec import fields, rules
from label_configs.kinds import Json, Kind
from studio.client import Client, StudioError
from studio.store import Store
from studio.store.tasks import RULES_PAGE, DraftKind, Purpose, Task
from studio.summaries import Summary

_UPLOADS = "/data/upload/"


def adopt_strays(client: Client, store: Store, kind: Kind, strays: Sequence[Summary]) -> None:
    """Takes the tasks into the store, with their pages if need be. An untouched twin is deleted."""
    by_id = {stray.id: stray for stray in strays}
    for task in client.tasks(store.projects[kind].id, "id,data", sorted(by_id)):
        adopt(client, store, kind, by_id[task["id"]], task["data"])


def adopt(client: Client, store: Store, kind: Kind, stray: Summary, data: Json) -> None:
    page = str(stray.page)
    is_known = page == RULES_PAGE if kind is Kind.RULES else bool(store.tasks.of(Kind.TRANSCRIPT, page))
    if not is_known and (kind is not Kind.TRANSCRIPT or not is_file_name(page)):
        return
    rounds = store.tasks.of(kind, page)
    twin = next((one for one in rounds if one.round == stray.round), None)
    text = fields.transcript_of(data) if kind is Kind.FIELDS else None
    if twin and twin.remote is None and (text is None or text.body == store.tasks.text(twin).body):
        store.tasks.mark_sent(twin, stray.id)
    elif twin and not stray.work:
        client.delete(f"/api/tasks/{stray.id}/")
    else:  # a round of its own, on the text that its spans were drawn on
        url = str(data.get("image"))
        scan = None if is_known else _scan(client, store, page, url)
        predictions = client.get("/api/predictions/", task=stray.id) if stray.predictions else []
        purpose = Purpose(data["state"]) if data.get("state") in list(Purpose) else Purpose.NEW
        with store.transaction():
            if scan:
                store.pages.add(scan, "")
            elif not is_known:
                store.pages.add_without_scan(page, f"{page}.png")
            if not (is_known or client.local):
                store.pages.set_url(page, url)
            task = store.tasks.add(kind, page, Purpose.RECHECK if twin else purpose, text)
            store.tasks.mark_sent(task, stray.id)
            for prediction in predictions[:1]:
                _keep_draft(store, task, data, prediction)
            store.pages.mark_changed(page)  # if its text is not the current one, that gets a round after it


def is_file_name(page: str) -> bool:
    """Whether an id can name the page's scan. Anyone may have written a task's data."""
    try:
        return file_stem(page) == page
    except HeadwordError:
        return False


def _scan(client: Client, store: Store, page: str, url: str) -> Scan | None:
    """The scan that a task shows: from the workspace's images, or else from the server's uploads."""
    suffix = PurePosixPath(unquote(url)).suffix.lower()
    if suffix in IMAGE_SUFFIXES and (file := store.pages.images / f"{page}{suffix}").is_file():
        return Scan(page, file.read_bytes())
    _, found, path = url.partition(_UPLOADS)
    if found and suffix in IMAGE_SUFFIXES and ".." not in unquote(path):
        with suppress(StudioError):
            return Scan(page, client.download(found + path))
    return None


def _keep_draft(store: Store, task: Task, data: Json, prediction: Json) -> None:
    """Makes a stray's prediction its draft, so that the page is not paid for again."""
    with suppress(HeadwordError, *MALFORMED):
        if task.kind is Kind.RULES:
            draft = json.dumps({"text": rules.decode(prediction["result"]), "notes": []})
        else:
            page = decode({"data": data}, prediction["result"], Origin("imported"))
            if not (page.spans if task.kind is Kind.FIELDS else page.transcript.lines):
                return
            draft = page_to_json(replace(page, comments=()))
            if task.kind is Kind.TRANSCRIPT and not store.pages.readings(task.page):
                store.pages.set_readings(task.page, [page])
        store.tasks.set_draft(task, draft, DraftKind.IMPORTED, score=prediction["score"] or 0)
