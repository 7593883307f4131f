"""A copy of every version of every annotation. Nothing here is ever deleted."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum

from dictionary.page_ids import natural_key
from label_configs.kinds import Json, Kind
from studio.store.database import Database
from studio.store.tasks import Task

_KEPT = ("result", "was_cancelled", "ground_truth", "completed_by", "created_at", "updated_at", "lead_time")
_OF_TASK = "dictionary = ? AND kind = ? AND page = ? AND round = ?"


class State(StrEnum):
    LIVE = "live"
    EDITED = "edited"
    DELETED = "deleted"


class Annotations:
    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def of(self, task: Task, state: State = State.LIVE) -> list[Json]:
        """As Label Studio exports them, oldest first. `id` is ours, and `remote` is Label Studio's."""
        rows = self._database.query(
            f"SELECT id, remote, body FROM annotations WHERE {_OF_TASK} AND state = ? ORDER BY id",
            *(self._dictionary, *task.key, state),
        )
        return [json.loads(row["body"]) | {"id": row["id"], "remote": row["remote"]} for row in rows]

    def add(self, task: Task, result: Sequence[Json]) -> None:
        """Finished work from outside. It goes to Label Studio with its task.

        New rules replace earlier ones. A page's work gets no time, so that whatever people submit wins,
        however far our clock is ahead of the server's.
        """
        saved = datetime.now(UTC).isoformat() if task.kind == Kind.RULES else ""
        self._insert(task, {"result": result, "updated_at": saved})

    def mirror(self, task: Task, annotations: Sequence[Json]) -> bool:
        """Make the live annotations those that Label Studio has now. True if anything changed."""
        sql = f"SELECT id, remote, stamp FROM annotations WHERE {_OF_TASK} AND state = ?"
        live = self._database.query(sql, self._dictionary, *task.key, State.LIVE)
        known = {(row["remote"], row["stamp"]): row["id"] for row in live}
        sent = {one["id"]: one for one in self.of(task)} if any(row["remote"] is None for row in live) else {}
        kept, added = set(), False
        for annotation in annotations:
            ours = sent.get(annotation.get("import_id"))
            if (annotation["id"], _stamp(annotation)) in known:
                kept.add(known[annotation["id"], _stamp(annotation)])
            elif ours and ours["remote"] is None and _content(ours) == _content(annotation):
                # Our own copy, sent with its task. It keeps its time, which decides between submissions.
                kept.add(ours["id"])
                sql = "UPDATE annotations SET remote = ?, stamp = ? WHERE id = ?"
                self._database.query(sql, annotation["id"], _stamp(annotation), ours["id"])
            else:
                self._insert(task, annotation)
                added = True
        present = {annotation["id"] for annotation in annotations}
        outdated = [row for row in live if row["id"] not in kept]
        for row in outdated:
            self.set_state(row["id"], State.EDITED if row["remote"] in present else State.DELETED)
        return added or bool(outdated)

    def set_state(self, annotation_id: int, state: State) -> None:
        self._database.query("UPDATE annotations SET state = ? WHERE id = ?", state, annotation_id)

    def detach(self, task: Task) -> None:
        self._database.query(
            f"UPDATE annotations SET remote = NULL WHERE {_OF_TASK}", self._dictionary, *task.key
        )

    def last_id(self) -> int:
        """Grows with every submission in the workspace."""
        return int(self._database.query("SELECT coalesce(max(id), 0) FROM annotations")[0][0])

    def count_sent(self, kind: Kind) -> int:
        """How many submissions Label Studio should have."""
        rows = self._database.query(
            "SELECT count(*) FROM annotations JOIN tasks USING (dictionary, kind, page, round) "
            "WHERE dictionary = ? AND kind = ? AND state = ? AND NOT skipped AND tasks.remote IS NOT NULL",
            *(self._dictionary, kind, State.LIVE),
        )
        return int(rows[0][0])

    def pages_with_several(self, kind: Kind) -> list[str]:
        rows = self._database.query(
            "SELECT page FROM annotations WHERE dictionary = ? AND kind = ? AND state = ? "
            "GROUP BY page HAVING count(*) > 1",
            *(self._dictionary, kind, State.LIVE),
        )
        return sorted((row[0] for row in rows), key=natural_key)

    def seconds_by_page(self, kind: Kind) -> dict[str, float]:
        """Annotators' time, as Label Studio measured it."""
        rows = self._database.query(
            "SELECT page, sum(seconds) FROM annotations WHERE dictionary = ? AND kind = ? AND state = ? "
            "AND seconds > 0 AND NOT skipped GROUP BY page",
            *(self._dictionary, kind, State.LIVE),
        )
        return {row[0]: row[1] for row in rows}

    def _insert(self, task: Task, annotation: Json) -> None:
        skipped, seconds = bool(annotation.get("was_cancelled")), annotation.get("lead_time") or 0
        self._database.query(
            "INSERT INTO annotations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(
                self._dictionary,
                *task.key,
                State.LIVE,
                annotation.get("id"),
                _stamp(annotation),
                skipped,
                seconds,
            ),
            json.dumps({key: annotation.get(key) for key in _KEPT}, separators=(",", ":")),
        )


def _stamp(annotation: Json) -> str:
    return f"{annotation['updated_at']} {annotation.get('ground_truth')}"


def _content(annotation: Json) -> tuple[object, ...]:
    return annotation["result"], bool(annotation["was_cancelled"]), bool(annotation["ground_truth"])
