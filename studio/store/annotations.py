"""Every version of every annotation. Only removing a page deletes one.

Label Studio overwrites an annotation when it is edited, and here each of its states is a row. Most come
from Label Studio, by `mirror`. Those of our own making start here, by `add`, and `studio.push` sends them.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from converters.label_studio_export import saved_at
from dictionary.page_ids import natural_key
from label_configs.kinds import Json, Kind
from studio.store.database import Database
from studio.store.tasks import Delivery, Purpose, Task

_KEPT = ("result", "was_cancelled", "ground_truth", "created_at", "updated_at", "lead_time", "last_action")
_INSTANT = timedelta(microseconds=1)


class State(StrEnum):
    LIVE = "live"
    """It competes with the page's other live versions, of which the one saved last usually counts."""
    EDITED = "edited"
    """A later version has taken its place, or it was withdrawn or never submitted."""
    DELETED = "deleted"
    """Someone deleted it in Label Studio."""


class Provenance(StrEnum):
    """How a version came to be."""

    SUBMITTED = "submitted"
    IMPORTED = "imported"
    ACCEPTED = "accepted"
    """A draft that was accepted unread."""
    REPLACED = "replaced"
    """By a replacement across the book."""
    RESTORED = "restored"
    """A copy of an earlier version, which someone chose."""
    UNSUBMITTED = "unsubmitted"
    """Work in progress on a page that was then removed. It never counts, but can be brought back."""


class Version(NamedTuple):
    """One state of one annotation."""

    id: int
    kind: Kind
    page: str
    round: int
    """Which of the page's tasks in this stage it is on, from 1."""
    state: State
    delivery: Delivery
    """Whether Label Studio has it. It counts even while it has not."""
    remote: int | None
    """The annotation's id in Label Studio."""
    stamp: str
    """Tells this version from the annotation's others: Label Studio's time for it, and its star."""
    provenance: Provenance
    author_id: int | None
    """On the server that the dictionary is on now."""
    author: str
    body: Json
    """As Label Studio exports it, but that `updated_at` never runs backwards on a page."""

    @property
    def task_key(self) -> tuple[Kind, str, int]:
        return self.kind, self.page, self.round

    @property
    def saved(self) -> datetime:
        return saved_at(self.body)

    @property
    def skipped(self) -> bool:
        return bool(self.body["was_cancelled"])


class Annotations:
    """The versions of one dictionary's annotations."""

    def __init__(self, database: Database, dictionary: str) -> None:
        self._database, self._dictionary = database, dictionary

    def of_page(self, page: str, kind: Kind | None = None) -> list[Version]:
        """All versions on all rounds, in the order in which they were stored."""
        return self._where(page=page, kind=kind)

    def of(self, task: Task, state: State | None = State.LIVE) -> list[Version]:
        return self._where(page=task.page, kind=task.kind, round=task.round, state=state)

    def with_delivery(self, *deliveries: Delivery) -> list[Version]:
        """The live ones, in the order in which they were saved."""
        return sorted(self._where(state=State.LIVE, delivery=deliveries), key=lambda one: (one.saved, one.id))

    def deleted(self) -> list[Version]:
        return self._where(state=State.DELETED)

    def last_id(self) -> int:
        """Grows with every new version in the workspace."""
        return int(self._database.query("SELECT coalesce(max(id), 0) FROM annotations")[0][0])

    def count_sent(self, kind: Kind) -> int:
        """How many submissions Label Studio should have."""
        rows = self._database.query(
            "SELECT count(*) FROM annotations JOIN tasks USING (dictionary, kind, page, round) "
            "WHERE dictionary = ? AND kind = ? AND state = ? AND annotations.delivery IN (?, ?) "
            "AND NOT skipped AND tasks.remote IS NOT NULL",
            *(self._dictionary, kind, State.LIVE, Delivery.SENT, Delivery.SENDING),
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

    def submitters(self, kind: Kind, page: str | None = None) -> dict[str, dict[int | None, str]]:
        """By page, the people whose submissions it has: each one's id and name, the latest last."""
        wanted = {"dictionary": self._dictionary, "kind": kind, "page": page, "state": State.LIVE}
        by_people = f"NOT skipped AND provenance IN ('{Provenance.SUBMITTED}', '{Provenance.REPLACED}')"
        rows = self._database.listing("annotations", ["id", "page", "author_id", "author"], wanted, by_people)
        found: dict[str, dict[int | None, str]] = {}
        for _, page_id, author_id, author in sorted(rows):
            found.setdefault(page_id, {}).pop(author_id, None)
            found[page_id][author_id] = author or ""
        return found

    def latest_by(self, author_id: int) -> tuple[Kind, str] | None:
        """The stage and page of someone's latest submission."""
        rows = self._database.query(
            "SELECT kind, page FROM annotations WHERE dictionary = ? AND author_id = ? AND provenance = ? "
            "AND kind != ? AND NOT skipped ORDER BY id DESC LIMIT 1",
            *(self._dictionary, author_id, Provenance.SUBMITTED, Kind.RULES),
        )
        return (Kind(rows[0][0]), rows[0][1]) if rows else None

    def skipped_by(self, author_id: int) -> set[tuple[Kind, str]]:
        """The stage and page of each current task that someone skipped."""
        rows = self._database.query(
            "SELECT kind, page FROM annotations JOIN tasks USING (dictionary, kind, page, round) "
            "WHERE dictionary = ? AND author_id = ? AND state = ? AND skipped AND purpose != ?",
            *(self._dictionary, author_id, State.LIVE, Purpose.REPLACED),
        )
        return {(Kind(kind), page) for kind, page in rows}

    def unnamed_authors(self) -> list[int]:
        """The ids of the authors whose names have yet to be looked up in Label Studio."""
        sql = "SELECT DISTINCT author_id FROM annotations WHERE dictionary = ? AND author IS NULL"
        return [row[0] for row in self._database.query(sql, self._dictionary)]

    def name_authors(self, names: Mapping[int, str]) -> None:
        sql = "UPDATE annotations SET author = ? WHERE dictionary = ? AND author IS NULL AND author_id = ?"
        for author_id, name in names.items():
            self._database.query(sql, name, self._dictionary, author_id)

    def forget_author_ids(self) -> None:
        """Drops the authors' ids, which mean other people on another server. The names stay."""
        sql = "UPDATE annotations SET author_id = NULL, author = coalesce(author, '') WHERE dictionary = ?"
        self._database.query(sql, self._dictionary)

    def add(self, task: Task, annotation: Json, provenance: Provenance, author: str = "") -> None:
        """Stores an annotation of our own making, as the page's latest. The next push sends it."""
        saved = _after(self.of_page(task.page, task.kind), datetime.now(UTC))
        self._insert(task, annotation, saved, provenance, author)

    def add_replaced(self, task: Task, old: Version, annotation: Json) -> None:
        """Stores the annotation that `headword replace` made of `old`. An accepted draft stays accepted."""
        with self._database.transaction():
            self._set(old, state=State.EDITED)
            saved = _after(self.of_page(task.page, task.kind), saved_at(annotation))
            self._insert(
                task, annotation | {"last_action": old.body.get("last_action")}, saved, Provenance.REPLACED
            )

    def add_unsubmitted(self, task: Task, work: Json, author: str) -> None:
        """Keeps what Label Studio calls a draft among the page's versions, once."""
        on_page = self.of_page(task.page, task.kind)
        if all(one.body["result"] != work["result"] for one in on_page):
            saved, annotation = _after(on_page, saved_at(work)), {"result": work["result"]}
            self._insert(task, annotation, saved, Provenance.UNSUBMITTED, author, State.EDITED)

    def mirror(
        self,
        task: Task,
        annotations: Sequence[Json],
        last_known: int | None = None,
        *,
        went_back: bool = False,
    ) -> bool:
        """Makes the live versions those that Label Studio has now. True if anything changed.

        A new version was saved after all that we had before this pull, whatever the server's clock says.
        `last_known` is the last id of those. `went_back` says that the task is in an earlier state than we
        have seen, as when Label Studio's database was put back: what it lacks is then lost, not deleted.
        """
        on_page = self.of_page(task.page, task.kind)
        earlier = [one for one in on_page if last_known is None or one.id <= last_known]
        versions = [one for one in on_page if one.round == task.round]
        unmatched = {one.id: one for one in versions if one.state is State.LIVE}
        changed, reverted = False, set()
        for annotation in sorted(annotations, key=lambda one: one["id"]):
            if same := _stored_as(annotation, versions):
                if not unmatched.pop(same.id, None):  # an overwritten or deleted version is back
                    changed = True
                    reverted.add(annotation["id"])
                self.mark_sent(same, annotation)
                continue
            before = [one for one in versions if _is_version_of(annotation, one)]
            for edited in filter(None, (unmatched.pop(one.id, None) for one in before)):
                self._set(edited, state=State.EDITED)
            # Starring one annotation as ground truth takes the star from another, which keeps its time.
            same_time = (one.saved for one in before if one.stamp.startswith(f"{annotation['updated_at']} "))
            ahead = [one for one in self.of_page(task.page, task.kind) if _clock_fell_after(one, annotation)]
            saved = next(same_time, None) or _after([*earlier, *ahead], saved_at(annotation))
            edit = {"last_action": None} if before else {}  # whoever edits an accepted page has read it
            self._insert(task, annotation | edit, saved, Provenance.SUBMITTED)
            changed = True
        for one in unmatched.values():  # the live versions that Label Studio lacks
            if one.delivery is Delivery.SENDING:  # it never arrived
                self.mark_unsent(one)
            elif one.delivery is Delivery.SENT and (went_back or one.remote in reverted):
                self._set(one, delivery=Delivery.LOST)
            elif one.delivery is Delivery.SENT:
                self._set(one, state=State.DELETED)
                changed = True
        return changed

    def mark_sending(self, version: Version) -> None:
        self._set(version, delivery=Delivery.SENDING, remote=None)

    def mark_sent(self, version: Version, annotation: Json) -> None:
        """Records that Label Studio has the version as `annotation`. It keeps its time, and so its rank."""
        now = {"state": State.LIVE, "delivery": Delivery.SENT, "remote": annotation["id"]}
        self._set(version, **now, stamp=_stamp(annotation))

    def mark_unsent(self, version: Version) -> None:
        """Makes it count, if it was deleted, and has the next push send it."""
        self._set(version, state=State.LIVE, delivery=Delivery.UNSENT, remote=None)

    def mark_withdrawn(self, version: Version) -> None:
        """Makes a version stop counting, without its being reported as deleted."""
        self._set(version, state=State.EDITED)

    def _insert(
        self,
        task: Task,
        annotation: Json,
        saved: datetime,
        provenance: Provenance,
        author: str = "",
        state: State = State.LIVE,
    ) -> None:
        body = {key: annotation.get(key) for key in _KEPT} | {"updated_at": saved.isoformat()}
        remote, author_id = annotation.get("id"), annotation.get("completed_by")
        self._database.query(
            "INSERT INTO annotations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._dictionary, *task.key, state),
            *((Delivery.SENT, remote, _stamp(annotation)) if remote else (Delivery.UNSENT, None, "")),
            *(provenance, author_id, None if author_id and not author else author),
            *(bool(body["was_cancelled"]), body["lead_time"] or 0, json.dumps(body, separators=(",", ":"))),
        )

    def _set(self, version: Version, **columns: object) -> None:
        self._database.update("annotations", {"id": version.id}, columns)

    def _where(self, **values: object) -> list[Version]:
        rows = self._database.listing(
            "annotations", Version._fields, {"dictionary": self._dictionary, **values}
        )
        return [
            one._replace(
                kind=Kind(one.kind),
                state=State(one.state),
                delivery=Delivery(one.delivery),
                provenance=Provenance(one.provenance),
                author=one.author or "",
                body=json.loads(str(one.body)),
            )
            for one in sorted(map(Version._make, rows), key=lambda one: one.id)
        ]


def _after(earlier: Sequence[Version], time: datetime) -> datetime:
    """The earliest time, from `time` on, that is after all the earlier versions."""
    return max([time, *(one.saved + _INSTANT for one in earlier)])


def _clock_fell_after(version: Version, annotation: Json) -> bool:
    """Whether the server's clock was set back between the version's saving and the annotation's making.

    Ids tell which of two annotations was made first, whatever their times say.
    """
    made = version.body["created_at"], annotation.get("created_at")
    if not (version.remote and version.remote < annotation["id"] and all(made)):
        return False
    earlier, later = (saved_at({"updated_at": time}) for time in made)
    return later < earlier <= version.saved


def _stored_as(annotation: Json, versions: Sequence[Version]) -> Version | None:
    """The version that an annotation is: one that we have seen before, or our own copy arriving."""
    for one in reversed(versions):
        seen = (one.remote, one.stamp) == (annotation["id"], _stamp(annotation))
        if seen or (_was_sent_as(annotation, one) and _content(one.body) == _content(annotation)):
            return one
    return None


def _is_version_of(annotation: Json, version: Version) -> bool:
    """Whether the two are states of one annotation, whatever each holds."""
    is_same_id = version.remote == annotation["id"] and version.delivery is Delivery.SENT
    return is_same_id or _was_sent_as(annotation, version)


def _was_sent_as(annotation: Json, version: Version) -> bool:
    """Whether an annotation came of our sending the version: Label Studio keeps our id as `import_id`."""
    return (
        version.remote is None and version.state is State.LIVE and annotation.get("import_id") == version.id
    )


def _stamp(annotation: Json) -> str:
    return f"{annotation['updated_at']} {annotation.get('ground_truth')}"


def _content(annotation: Json) -> tuple[object, ...]:
    return annotation["result"], bool(annotation["was_cancelled"]), bool(annotation["ground_truth"])
