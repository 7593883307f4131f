"""Brings Label Studio up to date with the store: images, tasks, drafts and our own annotations."""

import json
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from dictionary.progress import Progress, silent
from label_configs.kinds import Json, Kind
from studio import projects
from studio.client import Client, StudioError, batches, compact
from studio.store import Store
from studio.store.annotations import Version
from studio.store.pages import StoredPage
from studio.store.tasks import RULES_PAGE, Delivery, Purpose, Task, Work
from studio.summaries import Summary, summaries
from studio.task_data import TaskData, prediction

_TASKS_PER_BATCH = 50
_MOST_BYTES = 1_000_000
"""Of one import. Unless told otherwise, nginx refuses a request of over 1 MiB."""


class Push:
    """Sends what is due, once.

    The caller holds the dictionary's lock, and has pulled since any task was left `SENDING`.
    """

    def __init__(self, client: Client, store: Store, pages: Iterable[str] | None = None) -> None:
        """Reads the tasks to look at: all, or with `pages`, only theirs and those known to be behind."""
        self._client, self._store, self._projects = client, store, dict(store.projects)
        ids = None if pages is None else {RULES_PAGE, *pages, *(task.page for task in store.tasks.behind())}
        self.tasks = {kind: store.tasks.all(kind, pages=ids) for kind in Kind}
        self._data = TaskData(store, store.pages.all(ids=ids), self.tasks[Kind.TRANSCRIPT], self._image_url)

    def run(self, progress: Progress = silent) -> None:
        self._send_annotations(progress)
        for kind, tasks in self.tasks.items():
            # A transcript can be typed from the scan alone; the others wait for their drafts.
            ready = [task for task in tasks if task.version or task.work or kind is Kind.TRANSCRIPT]
            unsent = [task for task in ready if task.delivery is Delivery.UNSENT]
            outdated = [
                task for task in tasks if task.remote and (self._new_data(task) or task.has_unsent_draft)
            ]
            if unsent and not self._store.tasks.any(kind, sent=True):  # deleting every task deletes the views
                projects.set_views(self._client, self._projects[kind].id)
            step, done, total = f"Sending {kind} tasks", 0, len(unsent) + len(outdated)
            for batch in batches(unsent, _TASKS_PER_BATCH):
                for load in self._loads(batch):
                    self._create(kind, load)
                progress(step, done := done + len(batch), total)
            for batch in batches(outdated, _TASKS_PER_BATCH):
                self._update(kind, batch)
                progress(step, done := done + len(batch), total)
        self._send_annotations(progress)

    def _new_data(self, task: Task) -> str:
        """The changeable part of the task's data, or nothing if Label Studio has that."""
        data = json.dumps(self._data.changeable(task))
        return "" if data == task.sent_data else data

    def _loads(self, tasks: Sequence[Task]) -> Iterator[dict[Task, str]]:
        """Tasks with their JSON, as many at a time as one request holds."""
        store, size = self._store, 0
        load: dict[Task, str] = {}
        for task in tasks:
            data, predictions = self._data.whole(task), [prediction(store, task)] if task.version else []
            with store.transaction():
                store.tasks.mark_sending(task)
                # A task that is imported with a skip would count as completed, so skips follow it.
                for version in (versions := [one for one in store.annotations.of(task) if not one.skipped]):
                    store.annotations.mark_sending(version)
            annotations = [self._annotation(one) for one in sorted(versions, key=lambda one: one.saved)]
            text = compact({"data": data, "predictions": predictions, "annotations": annotations})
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
        with store.transaction():
            for task, remote in zip(tasks, ids, strict=True):
                store.tasks.mark_sent(task, remote)
                store.tasks.draft_sent(task)
                if task.purpose is not Purpose.REPLACED:  # which is sent again, to take it out of the queue
                    store.tasks.data_sent(task, json.dumps(self._data.changeable(task)))
                self._data.created(task, remote)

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
        first_drafts = False
        for task, summary in self._still_there(kind, tasks).items():
            if data := self._new_data(task):
                # An edit that meets a submission would otherwise put the task back in the queue.
                is_done = task.purpose is Purpose.REPLACED or summary.work is Work.SUBMITTED
                body = {"data": self._data.whole(task)} | ({"is_labeled": True} if is_done else {})
                self._client.send("PATCH", f"/api/tasks/{task.remote}/", body)
                self._store.tasks.data_sent(task, data)
            if not task.has_unsent_draft:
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
        ours = {task.remote: task for task in tasks if task.remote}
        listed = summaries(self._client, self._store, kind, ids=list(ours))
        return {ours[one.id]: one for one in listed if one.describes(ours[one.id])}

    def _replace_draft(self, kind: Kind, task: Task) -> None:
        """Replaces it in place, so that the page is never without one."""
        old = [one["id"] for one in self._client.get("/api/predictions/", task=task.remote)]
        summary = self._still_there(kind, [task]).get(task)
        if summary and summary.work:
            self._store.tasks.set_work(task, summary.work)
        elif summary:
            for twin in old[1:]:
                self._client.delete(f"/api/predictions/{twin}/")
            method, path = ("PATCH", f"/api/predictions/{old[0]}/") if old else ("POST", "/api/predictions/")
            self._send_draft(method, path, task)

    def _send_draft(self, method: str, path: str, task: Task) -> None:
        place = {"task": task.remote, "project": self._projects[task.kind].id}
        self._client.send(method, path, prediction(self._store, task) | place)
        self._store.tasks.draft_sent(task)

    def _send_annotations(self, progress: Progress) -> None:
        """Sends those that did not go with their task, oldest first, so that their dates keep their order."""
        store = self._store
        unsent = [(one, store.task_of(one)) for one in store.annotations.with_delivery(Delivery.UNSENT)]
        due = [(version, task) for version, task in unsent if task.remote]
        for done, (version, task) in enumerate(due, 1):
            if self._still_there(task.kind, [task]):
                store.annotations.mark_sending(version)
                path = f"/api/tasks/{task.remote}/annotations/"
                store.annotations.mark_sent(
                    version, self._client.send("POST", path, self._annotation(version))
                )
            progress("Sending annotations", done, len(due))

    def _annotation(self, version: Version) -> Json:
        """An annotation for an import, which reads `id`, or for a task's own route, which reads `import_id`.

        An import would star it by default. An unknown author would be refused, so ours stands in.
        """
        body = {key: version.body.get(key) for key in ("result", "lead_time", "last_action")}
        body |= {key: bool(version.body[key]) for key in ("ground_truth", "was_cancelled")}
        if version.author_id and self._client.name_of(version.author_id):
            body["completed_by"] = version.author_id
        return body | {"id": version.id, "import_id": version.id}

    def _image_url(self, page: StoredPage, base: str) -> str:
        """Where Label Studio serves a page's scan, under its path `base`. Another server is sent it first."""
        client, pages = self._client, self._store.pages
        if client.local:
            return f"{base}/data/local-files/?d={quote(f'{self._store.name}/{page.file}')}"
        if not (url := page.url or pages.url(page.id)) and pages.has(page.id):
            # Only a project with one data key takes files; the other two show its addresses.
            scan = pages.scan(page.id)
            files = {"file": (page.file, scan.data, scan.media_type)}
            reply = self._import(Kind.TRANSCRIPT, {"commit_to_project": False}, files=files)
            stored = client.get(f"/api/import/file-upload/{reply['file_upload_ids'][0]}")["file"]
            pages.set_url(page.id, url := f"{base}/data/{quote(stored)}")
        return url
