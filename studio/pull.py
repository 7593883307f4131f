"""Brings the store up to date with Label Studio. Webhooks only say when to look."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta

from label_configs.kinds import Json, Kind
from studio.client import Client
from studio.store import Store
from studio.store.tasks import Link, Purpose, Task, Work

# Not `total_annotations`: an edit of a task that meets a submission can set that counter back to 0.
SUMMARY = "id,updated_at,annotations_ids,cancelled_annotations,total_predictions,draft_exists"
_LONGEST_TRANSACTION = timedelta(seconds=20)


def pull(client: Client, store: Store, kind: Kind, only: Sequence[int] | None = None) -> None:
    """Copy new annotations, of all a project's tasks or `only` some, and note who has started on what.

    Listing every task is slow, so we list those updated since last time. A deletion leaves no such trace,
    but moves the project's totals away from ours, and only then is everything listed.
    """
    project = store.projects[kind].id
    if only is not None:
        _copy(client, store, kind, client.tasks(project, SUMMARY, only))
        return
    since, surplus = json.loads(store.recall(f"pulled/{kind}") or '["", null]')
    started = client.clock - _LONGEST_TRANSACTION
    if since:
        changed = list(client.tasks(project, SUMMARY, since=since))
        # Saving or discarding a draft does not count as updating its task.
        begun = [task.remote for task in store.tasks.all(kind) if task.work == Work.STARTED and task.remote]
        changed += [*client.tasks(project, SUMMARY, started=True), *client.tasks(project, SUMMARY, begun)]
        _copy(client, store, kind, changed)
    totals = client.task_totals(project)
    if _surplus(totals, store, kind) != surplus:
        everything = list(client.tasks(project, SUMMARY))
        _note_losses(store, kind, {summary["id"] for summary in everything})
        _copy(client, store, kind, everything)
    with store.database.transaction():
        for task in store.tasks.all(kind):
            if task.link == Link.SENDING:  # it would have been adopted by now
                store.tasks.update(task, link=Link.UNSENT)
        store.remember(
            f"pulled/{kind}", json.dumps([f"{started:%Y-%m-%dT%H:%M:%S.%fZ}", _surplus(totals, store, kind)])
        )


def _surplus(totals: Sequence[int], store: Store, kind: Kind) -> list[int]:
    """What the project has beyond our own, such as tasks that someone else added."""
    sent = [task for task in store.tasks.all(kind) if task.remote is not None]
    ours = len(sent), store.annotations.count_sent(kind), sum(bool(task.sent_version) for task in sent)
    return [total - count for total, count in zip(totals, ours, strict=True)]


def _copy(client: Client, store: Store, kind: Kind, summaries: Iterable[Json]) -> None:
    project, there = store.projects[kind].id, {summary["id"]: summary for summary in summaries}
    ours = _by_remote(store, kind)
    if strangers := [remote for remote in there if remote not in ours]:
        _adopt(client, store, kind, client.tasks(project, "id,data", strangers), there)
        ours = _by_remote(store, kind)

    news = []
    with store.database.transaction():
        for remote, summary in there.items():
            if (task := ours.get(remote)) and _note(store, task, summary):
                news.append(remote)
    for batch in client.exported(project, news):
        with store.database.transaction():
            for exported in batch:
                task = ours[exported["id"]]
                if store.annotations.mirror(task, exported["annotations"]):
                    store.pages.update(task.page, changed=True)
                store.tasks.update(task, seen=_signature(there[exported["id"]]))


def work_on(summary: Json) -> Work:
    if len(_annotation_ids(summary)) > summary["cancelled_annotations"]:
        return Work.SUBMITTED
    if summary["draft_exists"]:
        return Work.STARTED
    return Work.SKIPPED if summary["cancelled_annotations"] else Work.NONE


def _note(store: Store, task: Task, summary: Json) -> bool:
    """True if the task's annotations may have changed."""
    work = work_on(summary)
    if work != task.work:
        store.tasks.update(task, work=work)
    if task.sent_version and not work and summary["total_predictions"] != 1:
        store.tasks.update(task, sent_version=0)
    return _signature(summary) != task.seen


def _signature(summary: Json) -> str:
    ids = _annotation_ids(summary)
    return f"{summary['updated_at']} {ids}" if ids else ""


def _annotation_ids(summary: Json) -> list[str]:
    return sorted(re.findall(r"\d+", summary["annotations_ids"]))


def _by_remote(store: Store, kind: Kind) -> dict[int, Task]:
    return {task.remote: task for task in store.tasks.all(kind) if task.remote is not None}


def _note_losses(store: Store, kind: Kind, there: set[int]) -> None:
    """A deleted task keeps its annotations here. They still count, and `restore` sends them back."""
    with store.database.transaction():
        for task in store.tasks.all(kind):
            if task.link == Link.SENT and task.remote not in there:
                store.tasks.update(task, remote=None, link=Link.LOST)


def _adopt(
    client: Client, store: Store, kind: Kind, strangers: Iterable[Json], there: dict[int, Json]
) -> None:
    """Find the tasks that arrived without our learning their ids. Tasks that others added are left alone."""
    for stranger in strangers:
        data, remote = stranger["data"], stranger["id"]
        if (data.get("dictionary"), data.get("kind")) != (store.name, kind):
            continue
        task = next(
            (one for one in store.tasks.of(kind, str(data.get("page"))) if one.round == data.get("round")),
            None,
        )
        if task and task.remote is None:
            store.tasks.attach(task, remote)
        elif task and not work_on(there[remote]):
            client.send("DELETE", f"/api/tasks/{remote}/")
        elif task:  # a twin that someone has worked on
            with store.database.transaction():
                store.tasks.attach(store.tasks.repeat(task, Purpose.RECHECK), remote)
