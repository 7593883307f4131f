"""Brings Label Studio up to date with the store: images, tasks and drafts."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape
from urllib.parse import quote, urlsplit

from converters.page_folder import stored_page
from dictionary.outcomes import stored
from dictionary.progress import Progress, silent
from label_configs.codec import fields, rules, transcript
from label_configs.kinds import Json, Kind
from studio import projects
from studio.client import Client, StudioError, batches, compact
from studio.store import Store
from studio.store.pages import StoredPage
from studio.store.tasks import RULES_PAGE, Link, Purpose, Task
from studio.summaries import Summary, summaries

_BATCH = 50
_MOST_BYTES = 1_000_000
"""Of one import. Unless told otherwise, nginx refuses a request of over 1 MiB."""
_MOST_RULES_PAGES = 60
_BANNERS = {
    Purpose.REPLACED: "A newer task has this page. What you submit here still counts.",
    Purpose.SECOND_READING: "Second reading: someone has corrected this page. Please check their work.",
}
_RECHECK = "The transcript has changed. The labels were carried over: check any that the notes name."


def prediction(store: Store, task: Task) -> Json:
    draft = store.tasks.draft(task)
    if task.kind == Kind.RULES:
        offered = json.loads(draft)
        result = rules.encode(offered["text"], list(map(stored.from_data, offered["notes"])))
    else:
        result = (fields if task.kind == Kind.FIELDS else transcript).encode(stored_page(draft))
    return {"result": result, "score": task.score, "model_version": projects.MODEL_VERSION}


class Push:
    """One pass. The caller holds the dictionary's lock, and has pulled since any task was left `SENDING`."""

    def __init__(self, client: Client, store: Store, pages: Iterable[str] | None = None) -> None:
        """With `pages`, only those and the ones known to be behind are looked at, not the whole book."""
        self._client, self._store, self._projects = client, store, store.projects
        self._base = urlsplit(projects.public_url(store)).path
        ids = (
            None
            if pages is None
            else list({RULES_PAGE, *pages, *(task.page for task in store.tasks.behind())})
        )
        self.tasks = {
            kind: store.tasks.all(kind, page=ids) if ids else store.tasks.all(kind) for kind in Kind
        }
        self._pages = store.pages.all(id=ids) if ids else store.pages.all()
        self._pages |= store.pages.all(introduction=True)
        # A typo is put right where the text that counts is: on the winner, or a later task that copies it.
        self._transcript_ids = {
            task.page: task.remote
            for task in self.tasks[Kind.TRANSCRIPT]
            if task.remote and (task.open or self._pages[task.page].winning_round in (None, task.round))
        }

    def run(self, progress: Progress = silent) -> None:
        for kind, tasks in self.tasks.items():
            # A transcript can be typed from the scan alone; the others wait for their drafts.
            ready = [task for task in tasks if task.version or task.work or kind is Kind.TRANSCRIPT]
            unsent = [task for task in ready if task.link == Link.UNSENT]
            outdated = [task for task in tasks if task.remote and self._outdated(task)]
            if unsent and not self._store.tasks.any(kind, sent=True):  # deleting every task deletes the views
                projects.add_views(self._client, self._projects[kind].id)
            step, done, total = f"Sending {kind} tasks", 0, len(unsent) + len(outdated)
            for batch in batches(unsent, _BATCH):
                # Before they are read: from here on, an import adds its work to a new round.
                with self._store.database.transaction():
                    for task in batch:
                        self._store.tasks.update(task, link=Link.SENDING)
                for load in self._loads(batch):
                    self._create(kind, load)
                progress(step, done := done + len(batch), total)
            for batch in batches(outdated, _BATCH):
                self._update(kind, batch)
                progress(step, done := done + len(batch), total)

    def _outdated(self, task: Task) -> bool:
        return task.sent_data != json.dumps(self._changing(task)) or _draft_is_due(task)

    def _loads(self, tasks: Sequence[Task]) -> Iterator[dict[Task, str]]:
        """Tasks with their JSON, as many at a time as one request holds."""
        store, size = self._store, 0
        load: dict[Task, str] = {}
        for task in tasks:
            annotations = [self._importable(one) for one in store.annotations.of(task)]
            predictions = [prediction(store, task)] if task.version else []
            text = compact({"data": self._data(task), "predictions": predictions, "annotations": annotations})
            if load and size + len(text) > _MOST_BYTES:
                yield load
                load, size = {}, 0
            load[task] = text
            size += len(text)
        if load:
            yield load

    def _create(self, kind: Kind, tasks: dict[Task, str]) -> None:
        store = self._store
        content = f"[{','.join(tasks.values())}]"
        ids = self._import(kind, {"return_task_ids": True}, content=content)["task_ids"]
        with store.database.transaction():
            for task, remote in zip(tasks, ids, strict=True):
                # A replaced task is sent again, to take it out of the queue.
                sent = "" if task.purpose == Purpose.REPLACED else json.dumps(self._changing(task))
                store.tasks.attach(task, remote, sent_data=sent, sent_version=task.version)
                if kind is Kind.TRANSCRIPT and task.purpose != Purpose.REPLACED:
                    self._transcript_ids[task.page] = remote

    def _import(self, kind: Kind, parameters: Json, **body: object) -> Json:
        path = f"/api/projects/{self._projects[kind].id}/import"
        reply: Json = self._client.request("POST", path, params=parameters, **body)
        if "import" in reply:
            raise StudioError(
                f"Label Studio at {self._client.url} imports in the background, as its paid editions do. "
                "Headword needs the Community edition."
            )
        return reply

    def _update(self, kind: Kind, tasks: Sequence[Task]) -> None:
        there, first_drafts = self._still_there(kind, tasks), False
        for task, summary in there.items():
            if task.sent_data != (changing := json.dumps(self._changing(task))):
                done = {"is_labeled": True} if task.purpose == Purpose.REPLACED else {}
                self._client.send("PATCH", f"/api/tasks/{task.remote}/", {"data": self._data(task), **done})
                self._store.tasks.update(task, sent_data=changing)
            if not _draft_is_due(task):
                continue
            if summary.predictions or summary.work:
                self._replace_draft(kind, task)
            else:
                # One by one: the route for many counts every task of the project again on each call.
                self._send_draft("POST", "/api/predictions/", task)
                first_drafts = True
        if first_drafts:
            projects.show_drafts(self._client, self._projects[kind].id)

    def _still_there(self, kind: Kind, tasks: Sequence[Task]) -> dict[Task, Summary]:
        ours = {task.remote: task for task in tasks}
        listed = summaries(self._client, self._store, kind, ids=list(ours))
        return {ours[one.id]: one for one in listed if one.describes(ours[one.id])}

    def _replace_draft(self, kind: Kind, task: Task) -> None:
        """In place, so that the page is never without one."""
        old = [one["id"] for one in self._client.get("/api/predictions/", task=task.remote)]
        summary = self._still_there(kind, [task]).get(task)
        if summary and summary.work:
            self._store.tasks.update(task, work=summary.work)
        elif summary:
            for twin in old[1:]:
                self._client.delete(f"/api/predictions/{twin}/")
            method, path = ("PATCH", f"/api/predictions/{old[0]}/") if old else ("POST", "/api/predictions/")
            self._send_draft(method, path, task)

    def _send_draft(self, method: str, path: str, task: Task) -> None:
        place = {"task": task.remote, "project": self._projects[Kind(task.kind)].id}
        self._client.send(method, path, prediction(self._store, task) | place)
        self._store.tasks.update(task, sent_version=task.version)

    def _data(self, task: Task) -> Json:
        data = self._store.tasks.identity(task) | self._changing(task)
        return data | {"html": fields.to_html(fields.transcript_of(data))} if "transcript" in data else data

    def _changing(self, task: Task) -> Json:
        """The part of a task's data that may change after it is made. The text is never in it."""
        banner = _BANNERS.get(Purpose(task.purpose), "")
        if task.kind == Kind.RULES:
            return {
                "state": task.purpose,
                "banner": banner,
                "pages": self._rules_images,
            }
        data = {"state": task.purpose, "banner": banner, "image": self._image(self._pages[task.page])}
        if task.kind == Kind.FIELDS:
            remote = self._transcript_ids.get(task.page)
            url = projects.task_url(self._base, self._projects[Kind.TRANSCRIPT], remote or 0)
            data["link"] = (
                f'<a href="{escape(url)}" target="_blank">A wrong letter? Correct the transcript.</a>'
            )
            data["banner"] = _RECHECK if task.purpose == Purpose.RECHECK else banner
        return data

    @cached_property
    def _rules_images(self) -> list[str]:
        pages, sample = self._store.pages, self._store.recall("sample")
        introduction = [page for page in self._pages.values() if page.introduction][:_MOST_RULES_PAGES]
        shown = list((pages.all(id=sample) if sample else pages.all()).values())[:1]
        return list(map(self._image, introduction + shown))

    def _image(self, page: StoredPage) -> str:
        client, pages = self._client, self._store.pages
        if client.local:
            return f"{self._base}/data/local-files/?d={quote(f'{self._store.name}/{page.file}')}"
        if not (url := page.url or pages.url(page.id)):
            # Only a project with one data key takes files; the other two show its addresses.
            scan = pages.scan(page.id)
            files = {"file": (page.file, scan.data, scan.media_type)}
            reply = self._import(Kind.TRANSCRIPT, {"commit_to_project": False}, files=files)
            stored = client.get(f"/api/import/file-upload/{reply['file_upload_ids'][0]}")["file"]
            pages.update(page.id, url=(url := f"{self._base}/data/{quote(stored)}"))
        return url

    def _importable(self, annotation: Json) -> Json:
        """Label Studio would star an imported annotation by default, and refuses an unknown author."""
        known = annotation["completed_by"] in self._members and annotation["id"] > self._store.moved_after
        author = annotation["completed_by"] if known else None
        flags = {key: bool(annotation[key]) for key in ("ground_truth", "was_cancelled")}
        return (
            {key: annotation[key] for key in ("id", "result", "lead_time")} | flags | {"completed_by": author}
        )

    @cached_property
    def _members(self) -> set[int]:
        return {user["id"] for user in self._client.get("/api/users/")}


def _draft_is_due(task: Task) -> bool:
    return task.version != task.sent_version and not task.work
