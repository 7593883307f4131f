"""What Label Studio's list says about a task: which one it is, and who has worked on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from label_configs.kinds import Json, Kind
from studio.client import Client
from studio.store import Store
from studio.store.tasks import Task, Work

# Not `total_annotations`: an edit of a task that meets a submission can set that counter back to 0.
_FIELDS = "id,data,updated_at,annotations_ids,cancelled_annotations,total_predictions,draft_exists"


@dataclass(frozen=True)
class Summary:
    id: int
    page: str | None
    """None for a task that someone else added."""
    round: object
    updated: str
    annotations: list[str]
    """Their ids."""
    work: Work
    predictions: int

    @property
    def signature(self) -> str:
        """Changes whenever its annotations do; empty while it has none."""
        return f"{self.updated} {self.annotations}" if self.annotations else ""

    def went_back(self, task: Task) -> bool:
        """Whether it is in an earlier state than we have seen it in."""
        seen = task.signature.partition(" ")[0]
        return bool(seen) and datetime.fromisoformat(self.updated) < datetime.fromisoformat(seen)

    def describes(self, task: Task) -> bool:
        """Whether it is this task. The id is no proof: on SQLite, a deleted task's id is handed out again.

        An adopted twin holds its old round until we have sent it its data.
        """
        return self.page == task.page and (self.round == task.round or not task.sent_data)


def summaries(client: Client, store: Store, kind: Kind, **which: Any) -> Iterator[Summary]:
    """Lists a project's tasks. `which` chooses among them, as in `Client.tasks`."""
    for task in client.tasks(store.projects[kind].id, _FIELDS, **which):
        data, ids = task["data"], sorted(re.findall(r"\d+", task["annotations_ids"]))
        ours = (data.get("dictionary"), data.get("kind")) == (store.name, kind)
        yield Summary(
            id=task["id"],
            page=str(data.get("page")) if ours else None,
            round=data.get("round"),
            updated=task["updated_at"],
            annotations=ids,
            work=_work(task, len(ids)),
            predictions=task["total_predictions"],
        )


def _work(task: Json, annotations: int) -> Work:
    if annotations > task["cancelled_annotations"]:
        return Work.SUBMITTED
    if task["draft_exists"]:
        return Work.STARTED
    return Work.SKIPPED if task["cancelled_annotations"] else Work.NONE
