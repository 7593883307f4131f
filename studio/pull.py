"""Brings the store up to date with Label Studio. Webhooks only say when to look."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from label_configs.kinds import Json, Kind
from studio.client import Client, StudioError, batches
from studio.store import Store
from studio.store.projects import LastPull
from studio.store.tasks import Delivery, Task, Work
from studio.strays import adopt_strays
from studio.summaries import Summary, summaries

_LONGEST_TRANSACTION = timedelta(seconds=20)
"""How long after its time stamp an update may become visible."""
_TASKS_PER_FETCH = 50
# One list of names selects the fields of both a task and its annotations.
_ANNOTATED = (
    "id,annotations,result,was_cancelled,ground_truth,completed_by,created_at,updated_at,lead_time,"
    "import_id,last_action"
)


def pull(client: Client, store: Store, kind: Kind) -> None:
    """Copies a project's new annotations, and notes who has started on what.

    Listing every task is slow, so we list those updated since last time. A deletion leaves no such trace,
    but moves the project's totals away from ours, and only then is everything listed.
    """
    project = store.projects[kind]
    totals, latest = client.overview(project.id)
    now, last = client.clock, project.last_pull
    if last and _time_went_back(last, latest, now):
        last = None
    listed = _changed(client, store, kind, last.since) if last else []
    _copy(client, store, kind, listed)
    # A task that someone added can hide a deleted one in the totals.
    if not last or _surplus(totals, store, kind) != last.surplus or any(one.page is None for one in listed):
        listed = list(summaries(client, store, kind))
        _note_losses(store, kind, {summary.id for summary in listed})
        _copy(client, store, kind, listed)
    with store.transaction():
        for task in store.tasks.all(kind, delivery=Delivery.SENDING):  # it would have been adopted by now
            store.tasks.mark_unsent(task)
        if latest:
            # Never past a time that Label Studio itself has stamped, since `now` may be a proxy's.
            since = f"{min(latest, now - _LONGEST_TRANSACTION):%Y-%m-%dT%H:%M:%S.%fZ}"
            store.projects.pulled(kind, LastPull(since, latest.isoformat(), _surplus(totals, store, kind)))


def pull_pages(
    client: Client, store: Store, kind: Kind, pages: Sequence[str], others: Iterable[int] = ()
) -> None:
    """Copies the annotations on all rounds of some pages, and on the tasks with the ids `others`.

    A page's rounds are always read together, so that their annotations are stored in the right order.
    """
    remotes = {task.remote for task in store.tasks.all(kind, pages=pages) if task.remote}
    _copy(client, store, kind, summaries(client, store, kind, ids=sorted({*remotes, *others})))


def pull_unsubmitted(client: Client, store: Store, kind: Kind, pages: Sequence[str] | None) -> None:
    """Copies the unsubmitted work on some pages, or with None on all, into their history."""
    started = [one.id for one in summaries(client, store, kind, started=True)]
    for task in store.tasks.all(kind, pages=pages, remotes=started):
        for author, work in _unsubmitted(client, task.remote or 0):
            store.annotations.add_unsubmitted(task, work, author)


def _time_went_back(last: LastPull, latest: datetime | None, now: datetime) -> bool:
    """The server's clock was set back, or its database put back."""
    return (
        not latest or latest < datetime.fromisoformat(last.latest) or now < datetime.fromisoformat(last.since)
    )


def _changed(client: Client, store: Store, kind: Kind, since: str) -> list[Summary]:
    """The tasks that may have news. Saving a draft does not update its task, so drafts are listed apart."""
    found = list(summaries(client, store, kind, since=since))
    found += [one for one in summaries(client, store, kind, started=True) if one.page is not None]
    awaited = [one.page for one in store.annotations.with_delivery(Delivery.SENDING)]
    watched = [*store.tasks.all(kind, work=Work.STARTED), *store.tasks.all(kind, pages=awaited)]
    unlisted = {task.remote for task in watched if task.remote} - {one.id for one in found}
    return [*found, *summaries(client, store, kind, ids=sorted(unlisted))]


def _surplus(totals: Sequence[int], store: Store, kind: Kind) -> list[int]:
    """What the project has beyond our own, such as tasks that someone else added."""
    sent = [task for task in store.tasks.all(kind) if task.remote is not None]
    ours = len(sent), store.annotations.count_sent(kind), sum(bool(task.sent_version) for task in sent)
    return [total - count for total, count in zip(totals, ours, strict=True)]


def _copy(client: Client, store: Store, kind: Kind, listed: Iterable[Summary]) -> None:
    there = {summary.id: summary for summary in listed}
    ours = _recognised(client, store, kind, there) if there else {}
    awaited = {one.task_key for one in store.annotations.with_delivery(Delivery.SENDING)}
    news = [
        task
        for remote, task in ours.items()
        if there[remote].signature != task.signature or task.key in awaited
    ]
    _note_work(client, store, [(task, there[remote]) for remote, task in ours.items() if there[remote].work])
    known = store.annotations.last_id()
    for batch in batches(news, _TASKS_PER_FETCH):
        for annotated in _annotated(client, store.projects[kind].id, batch):
            with store.transaction():
                for one in annotated:
                    task, summary = ours[one["id"]], there[one["id"]]
                    if store.annotations.mirror(
                        task, one["annotations"], known, went_back=summary.went_back(task)
                    ):
                        store.pages.mark_changed(task.page)
                    store.tasks.annotations_copied(task, summary.signature)
    _note_work(
        client, store, [(task, there[remote]) for remote, task in ours.items() if not there[remote].work]
    )
    if unnamed := store.annotations.unnamed_authors():
        store.annotations.name_authors({author: client.name_of(author) for author in unnamed})


def _annotated(client: Client, project: int, tasks: Sequence[Task]) -> Iterator[list[Json]]:
    """The tasks with their annotations. One that the server fails on is named.

    They come from the list, since each export leaves a file on the server.
    """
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


def _note_work(client: Client, store: Store, listed: Sequence[tuple[Task, Summary]]) -> None:
    """Records what people have done on each task. A submission that Label Studio lacks still counts."""
    undelivered = store.annotations.with_delivery(Delivery.UNSENT, Delivery.LOST)
    submitted = {one.task_key for one in undelivered if not one.skipped}
    starters = {
        task: _started_by(client, summary.id)
        for task, summary in listed
        if summary.work is Work.STARTED and not task.started_by
    }
    with store.transaction():
        for task, summary in listed:
            work = Work.SUBMITTED if task.key in submitted else summary.work
            if work is not task.work or task in starters:
                store.tasks.set_work(task, work, starters.get(task, ""))
            if task.sent_version and not summary.work and summary.predictions != 1:
                store.tasks.draft_lost(task)


def _started_by(client: Client, remote: int) -> str:
    return ", ".join(dict.fromkeys(author for author, _ in _unsubmitted(client, remote) if author))


def _unsubmitted(client: Client, remote: int) -> Iterator[tuple[str, Json]]:
    """A task's unsubmitted work, with its author. Label Studio gives that only as text that ends in an id."""
    for work in client.get(f"/api/tasks/{remote}/drafts"):
        author = work["created_username"].rpartition(" ")[2]
        yield client.name_of(int(author)) if author.isdecimal() else "", work


def _recognised(client: Client, store: Store, kind: Kind, there: dict[int, Summary]) -> dict[int, Task]:
    """Our tasks among those listed, by their ids. Tasks that others added are left alone."""

    def linked() -> dict[int, Task]:
        return {task.remote: task for task in store.tasks.all(kind, remotes=there) if task.remote}

    ours = linked()
    for remote in [remote for remote, task in ours.items() if not there[remote].describes(task)]:
        store.tasks.mark_lost(ours.pop(remote))
    strays = [summary for remote, summary in there.items() if remote not in ours and summary.page is not None]
    adopt_strays(client, store, kind, strays)
    return linked() if strays else ours


def _note_losses(store: Store, kind: Kind, there: set[int]) -> None:
    with store.transaction():
        for task in store.tasks.all(kind, delivery=Delivery.SENT):
            if task.remote not in there:
                store.tasks.mark_lost(task)
