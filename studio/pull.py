"""Brings the store up to date with Label Studio. Webhooks only say when to look."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from label_configs.codec import fields
from label_configs.kinds import Json, Kind
from studio.client import Client, StudioError, batches
from studio.store import Store
from studio.store.tasks import Link, Purpose, Task, Work
from studio.summaries import Summary, summaries

_LONGEST_TRANSACTION = timedelta(seconds=20)
_BATCH = 50
# One list of names selects the fields of both a task and its annotations.
_ANNOTATED = (
    "id,annotations,result,was_cancelled,ground_truth,completed_by,created_at,updated_at,lead_time,import_id"
)


def pull(client: Client, store: Store, kind: Kind, only: Sequence[int] | None = None) -> None:
    """Copy new annotations, of all a project's tasks or `only` some, and note who has started on what.

    Listing every task is slow, so we list those updated since last time. A deletion leaves no such trace,
    but moves the project's totals away from ours, and only then is everything listed.
    """
    if only is not None:
        _copy(client, store, kind, summaries(client, store, kind, ids=only))
        return
    since, surplus = json.loads(store.recall(f"pulled/{kind}") or '["", null]')
    totals, latest = client.overview(store.projects[kind].id)
    now = client.clock
    if since and datetime.fromisoformat(since) > now:  # the clock was set back
        since = ""
    listed = _changed(client, store, kind, since) if since else []
    _copy(client, store, kind, listed)
    # A task that someone added can hide a deleted one in the totals.
    if not since or _surplus(totals, store, kind) != surplus or any(one.page is None for one in listed):
        listed = list(summaries(client, store, kind))
        _note_losses(store, kind, {summary.id for summary in listed})
        _copy(client, store, kind, listed)
    # Never past a time that Label Studio itself has stamped, since `now` may be a proxy's.
    since = f"{min(latest, now - _LONGEST_TRANSACTION):%Y-%m-%dT%H:%M:%S.%fZ}" if latest else ""
    with store.database.transaction():
        for task in store.tasks.all(kind, link=Link.SENDING):  # it would have been adopted by now
            store.tasks.update(task, link=Link.UNSENT)
        store.remember(f"pulled/{kind}", json.dumps([since, _surplus(totals, store, kind)]))


def _changed(client: Client, store: Store, kind: Kind, since: str) -> list[Summary]:
    """Saving or discarding a draft does not count as updating its task, so drafts are asked for apart."""
    found = list(summaries(client, store, kind, since=since))
    found += [one for one in summaries(client, store, kind, started=True) if one.page is not None]
    begun = {task.remote for task in store.tasks.all(kind, work=Work.STARTED) if task.remote}
    return [*found, *summaries(client, store, kind, ids=sorted(begun - {one.id for one in found}))]


def _surplus(totals: Sequence[int], store: Store, kind: Kind) -> list[int]:
    """What the project has beyond our own, such as tasks that someone else added."""
    sent = [task for task in store.tasks.all(kind) if task.remote is not None]
    ours = len(sent), store.annotations.count_sent(kind), sum(bool(task.sent_version) for task in sent)
    return [total - count for total, count in zip(totals, ours, strict=True)]


def _copy(client: Client, store: Store, kind: Kind, listed: Iterable[Summary]) -> None:
    there = {summary.id: summary for summary in listed}
    ours = _recognised(client, store, kind, there) if there else {}
    with store.database.transaction():
        for remote, task in ours.items():
            _note(store, task, there[remote])
    news = [remote for remote, task in ours.items() if there[remote].signature != task.seen]
    for batch in batches(news, _BATCH):
        for annotated in _annotated(client, store.projects[kind].id, [ours[remote] for remote in batch]):
            with store.database.transaction():
                for one in annotated:
                    task = ours[one["id"]]
                    if store.annotations.mirror(task, one["annotations"]):
                        store.pages.update(task.page, changed=True)
                    store.tasks.update(task, seen=there[one["id"]].signature)


def _annotated(client: Client, project: int, tasks: Sequence[Task]) -> Iterator[list[Json]]:
    """From the list, since each export leaves a file on the server. A task that it fails on is named."""
    try:
        yield list(client.tasks(project, _ANNOTATED, [task.remote or 0 for task in tasks], fields="all"))
    except StudioError as error:
        if error.status != 500:
            raise
        if len(tasks) == 1:
            task = tasks[0]
            place = f"task {task.remote} ({task.kind} {task.page}".rstrip()
            raise StudioError(f"Cannot copy the annotations of {place}). {error}", 500) from error
        for half in batches(tasks, (len(tasks) + 1) // 2):
            yield from _annotated(client, project, half)


def _note(store: Store, task: Task, summary: Summary) -> None:
    if summary.work != task.work:
        store.tasks.update(task, work=summary.work)
    if task.sent_version and not summary.work and summary.predictions != 1:
        store.tasks.update(task, sent_version=0)


def _recognised(client: Client, store: Store, kind: Kind, there: dict[int, Summary]) -> dict[int, Task]:
    """Our tasks among those listed, by their ids. Tasks that others added are left alone."""

    def linked() -> dict[int, Task]:
        return {task.remote: task for task in store.tasks.all(kind, remote=list(there)) if task.remote}

    ours = linked()
    for remote in [remote for remote, task in ours.items() if not there[remote].describes(task)]:
        _lose(store, ours.pop(remote))
    strays = [remote for remote, summary in there.items() if remote not in ours and summary.page is not None]
    for stray in client.tasks(store.projects[kind].id, "id,data", strays):
        _adopt(client, store, kind, there[stray["id"]], stray["data"])
    return linked() if strays else ours


def _note_losses(store: Store, kind: Kind, there: set[int]) -> None:
    with store.database.transaction():
        for task in store.tasks.all(kind):
            if task.link == Link.SENT and task.remote not in there:
                _lose(store, task)


def _lose(store: Store, task: Task) -> None:
    """A deleted task keeps its annotations here. They still count, and `restore` sends them back."""
    store.tasks.update(task, remote=None, link=Link.LOST)


def _adopt(client: Client, store: Store, kind: Kind, stray: Summary, data: Json) -> None:
    """A task of ours whose id we never learned, or forgot when the workspace was put back from a backup."""
    page = str(stray.page)
    if not store.tasks.of(Kind.TRANSCRIPT if kind is Kind.FIELDS else kind, page):
        return
    task = next((one for one in store.tasks.of(kind, page) if one.round == stray.round), None)
    text = fields.transcript_of(data) if kind is Kind.FIELDS else None
    if task and task.remote is None and (text is None or text.body == store.tasks.text(task).body):
        store.tasks.attach(task, stray.id)
    elif stray.work:  # a round of its own, on the text that its spans were drawn on
        with store.database.transaction():
            store.tasks.attach(store.tasks.add(kind, page, Purpose.RECHECK, text), stray.id)
            store.pages.update(page, changed=True)  # the current text then gets a round after it
    elif task:
        client.delete(f"/api/tasks/{stray.id}/")
