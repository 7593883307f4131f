"""Brings Label Studio up to date with the store: images, tasks and drafts."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape
from urllib.parse import quote, urlsplit

from converters.page_folder import stored_page
from label_configs.codec import fields, rules, transcript
from label_configs.kinds import Json, Kind
from studio import projects
from studio.client import Client
from studio.pull import SUMMARY, work_on
from studio.store import Store
from studio.store.tasks import Link, Purpose, Task, Work

_BATCH = 50
_MOST_RULES_PAGES = 60
_BANNERS = {
    Purpose.REPLACED: "A newer task has this page. What you submit here still counts.",
    Purpose.SECOND_READING: "Second reading: someone has corrected this page. Please check their work.",
}
_RECHECK = "The transcript has changed. The labels were carried over: check any that the notes name."


def prediction(store: Store, task: Task) -> Json:
    draft = store.tasks.draft(task)
    if task.kind == Kind.RULES:
        result = rules.encode(**json.loads(draft))
    else:
        result = (fields if task.kind == Kind.FIELDS else transcript).encode(stored_page(draft))
    return {"result": result, "score": task.score, "model_version": projects.MODEL_VERSION}


class Push:
    """One pass. The caller holds the dictionary's lock, and has pulled since any task was left `SENDING`."""

    def __init__(self, client: Client, store: Store, tasks: dict[Kind, list[Task]]) -> None:
        self._client, self._store, self._tasks = client, store, tasks
        self._projects = store.projects
        self._pages = store.pages.all() | store.pages.all(introduction=True)
        self._urls = {page.id: page.url for page in self._pages.values()}
        # A typo is put right where the text that counts is: on the winner, or a later task that copies it.
        self._transcript_ids = {
            task.page: task.remote
            for task in tasks[Kind.TRANSCRIPT]
            if task.remote and (task.open or self._pages[task.page].winning_round in (None, task.round))
        }

    def run(self) -> None:
        for kind in Kind:
            tasks = self._tasks[kind]
            # A transcript can be typed from the scan alone; the others wait for their drafts.
            ready = [task for task in tasks if task.version or task.work or kind is Kind.TRANSCRIPT]
            for batch in _batches([task for task in ready if task.link == Link.UNSENT]):
                self._create(kind, batch)
            for batch in _batches([task for task in tasks if task.remote and self._outdated(task)]):
                self._update(kind, batch)

    def _outdated(self, task: Task) -> bool:
        return task.sent_data != json.dumps(self._changing(task)) or _draft_is_due(task)

    def _create(self, kind: Kind, tasks: Sequence[Task]) -> None:
        store, payload = self._store, []
        for task in tasks:
            annotations = [self._importable(one) for one in store.annotations.of(task)]
            predictions = [prediction(store, task)] if task.version else []
            payload.append({"data": self._data(task), "predictions": predictions, "annotations": annotations})
        with store.database.transaction():
            for task in tasks:
                store.tasks.update(task, link=Link.SENDING)
        path = f"/api/projects/{self._projects[kind].id}/import"
        ids = self._client.send("POST", path, payload, return_task_ids=True)["task_ids"]
        with store.database.transaction():
            for task, remote in zip(tasks, ids, strict=True):
                # A replaced task is sent again, to take it out of the queue.
                sent = "" if task.purpose == Purpose.REPLACED else json.dumps(self._changing(task))
                store.tasks.attach(task, remote, sent_data=sent, sent_version=task.version)
                if kind is Kind.TRANSCRIPT and task.purpose != Purpose.REPLACED:
                    self._transcript_ids[task.page] = remote

    def _update(self, kind: Kind, tasks: Sequence[Task]) -> None:
        project, tasks_store = self._projects[kind].id, self._store.tasks
        ids = [task.remote for task in tasks if task.remote]
        there = {one["id"]: one for one in self._client.tasks(project, SUMMARY, ids)}
        first_drafts = []
        for task in (task for task in tasks if task.remote in there):
            if task.sent_data != (changing := json.dumps(self._changing(task))):
                done = {"is_labeled": True} if task.purpose == Purpose.REPLACED else {}
                self._client.send("PATCH", f"/api/tasks/{task.remote}/", {"data": self._data(task), **done})
                tasks_store.update(task, sent_data=changing)
            if not _draft_is_due(task):
                continue
            if there[task.remote]["total_predictions"] or work_on(there[task.remote]):
                self._replace_draft(project, task)
            else:
                first_drafts.append(task)
        if first_drafts:
            payload = [prediction(self._store, task) | {"task": task.remote} for task in first_drafts]
            created = self._client.send("POST", f"/api/projects/{project}/import/predictions", payload)[
                "created"
            ]
            # That route drops a prediction that it finds invalid without saying which.
            for task in first_drafts:
                if created == len(payload):
                    tasks_store.update(task, sent_version=task.version)
                else:
                    self._replace_draft(project, task)

    def _replace_draft(self, project: int, task: Task) -> None:
        """In place, so that the page is never without one."""
        client = self._client
        old = [one["id"] for one in client.get("/api/predictions/", task=task.remote)]
        summary = next(client.tasks(project, SUMMARY, [task.remote or 0]), None)
        if summary is None:
            return
        if (work := work_on(summary)) is not Work.NONE:
            self._store.tasks.update(task, work=work)
            return
        for twin in old[1:]:
            client.send("DELETE", f"/api/predictions/{twin}/")
        method, path = ("PATCH", f"/api/predictions/{old[0]}/") if old else ("POST", "/api/predictions/")
        client.send(method, path, prediction(self._store, task) | {"task": task.remote})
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
                "pages": list(map(self._image, self._rules_pages)),
            }
        data = {"state": task.purpose, "banner": banner, "image": self._image(task.page)}
        if task.kind == Kind.FIELDS:
            remote, base = self._transcript_ids.get(task.page), urlsplit(self._client.url).path
            url = projects.task_url(base, self._projects[Kind.TRANSCRIPT], remote or 0)
            data["link"] = (
                f'<a href="{escape(url)}" target="_blank">A wrong letter? Correct the transcript.</a>'
            )
            data["banner"] = _RECHECK if task.purpose == Purpose.RECHECK else banner
        return data

    @cached_property
    def _rules_pages(self) -> list[str]:
        introduction = [page.id for page in self._pages.values() if page.introduction]
        sample = self._store.recall("sample")
        return [*introduction[:_MOST_RULES_PAGES], *([sample] if sample else list(self._pages)[:1])]

    def _image(self, page_id: str) -> str:
        client, file = self._client, self._pages[page_id].file
        if client.local:
            return f"/data/local-files/?d={quote(f'{self._store.name}/{file}')}"
        if not self._urls[page_id]:
            # Only a project with one data key takes files; the other two show its addresses.
            path = f"/api/projects/{self._projects[Kind.TRANSCRIPT].id}/import"
            scan = self._store.pages.scan(page_id)
            files = {"file": (file, scan.data, scan.media_type)}
            reply = client.request("POST", path, params={"commit_to_project": False}, files=files)
            stored = client.get(f"/api/import/file-upload/{reply['file_upload_ids'][0]}")["file"]
            self._urls[page_id] = f"{urlsplit(client.url).path}/data/{quote(stored)}"
            self._store.pages.update(page_id, url=self._urls[page_id])
        return self._urls[page_id]

    def _importable(self, annotation: Json) -> Json:
        """Label Studio would star an imported annotation by default, and refuses an unknown author."""
        author = annotation["completed_by"] if annotation["completed_by"] in self._members else None
        flags = {key: bool(annotation[key]) for key in ("ground_truth", "was_cancelled")}
        return (
            {key: annotation[key] for key in ("id", "result", "lead_time")} | flags | {"completed_by": author}
        )

    @cached_property
    def _members(self) -> set[int]:
        return {user["id"] for user in self._client.get("/api/users/")}


def _draft_is_due(task: Task) -> bool:
    return task.version != task.sent_version and not task.work


def _batches(tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
    return (tasks[at : at + _BATCH] for at in range(0, len(tasks), _BATCH))
