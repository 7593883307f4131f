"""What people have done on one page, over all its tasks, read from Label Studio's own tables."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.utils import timezone
from tasks.models import Annotation, AnnotationDraft, Task  # type: ignore[import-not-found]

from . import Json
from .access import name_of

_LOCK_WITH_DRAFT = timedelta(hours=24)


class PageWork:
    """A page as one user finds it on one of its tasks.

    Her work *starts from* a version of the page. A submission saved after that version is *unseen*. The time
    of that version is kept as her draft's `created_at`, so that it survives a reload.
    """

    def __init__(self, task: Any, user: Any) -> None:
        self.task, self._user = task, user

    @cached_property
    def _task_ids(self) -> list[int]:
        """The ids of the page's tasks in this project, the oldest round first."""
        tasks = Task.objects.filter(project_id=self.task.project_id, data__page=self.task.data.get("page"))
        rounds = dict(tasks.values_list("id", "data__round")) | {self.task.id: self.task.data.get("round")}
        return sorted(rounds, key=lambda task_id: rounds[task_id] or 0)

    @property
    def _submissions(self) -> Any:
        return Annotation.objects.filter(task_id__in=self._task_ids, was_cancelled=False).order_by(
            "updated_at"
        )

    @property
    def submission(self) -> Any:
        """The one that counts among this task's own, or None."""
        return self._submissions.filter(task=self.task).order_by("ground_truth", "updated_at").last()

    @property
    def own_drafts(self) -> Any:
        return self.task.drafts.filter(user=self._user).order_by("updated_at")

    def opening(self) -> Json:
        """All that the editor needs to show the page."""
        draft, submission = self.own_drafts.last(), self.submission
        prediction = self.task.predictions.order_by("id").last()
        newest = self._submissions.filter(task=self.task).last() or prediction
        started = draft.created_at if draft else newest.updated_at if newest else self.task.created_at
        earlier = self._submissions.filter(task=self.task, updated_at__lte=started)
        base = earlier.order_by("ground_truth", "updated_at").last() or prediction
        # Label Studio moves a draft's work into the record of a skip.
        skip = None if submission else self.task.annotations.filter(completed_by=self._user).last()
        return self.status(started) | {
            "data": self.task.data,
            "created": self.task.created_at.isoformat(),
            "started": started.isoformat(),
            "submitted": submission is not None,
            "base": base.result if base else [],
            "draft": describe_draft(draft) if draft else None,
            "skipped": skip.result if skip else None,
            "carried": self._carried(draft),
            "unfinished": self._unfinished(),
        }

    def status(self, started: datetime) -> Json:
        """Who else has the page, and what was submitted that she has not seen."""
        drafts = self._live_drafts().exclude(user=self._user)
        locks = self.task.locks.filter(expire_at__gt=timezone.now()).exclude(user=self._user)
        people = {lock.user_id: {"name": name_of(lock.user), "saved": None} for lock in locks}
        for draft in drafts.defer("result"):
            people[draft.user_id] = {"name": name_of(draft.user), "saved": draft.updated_at.isoformat()}
        return {"people": list(people.values()), "unseen": self.unseen(started), "newest": self._task_ids[-1]}

    def unseen(self, started: datetime) -> Json | None:
        if not (latest := self._submissions.filter(updated_at__gt=started).last()):
            return None
        author = latest.updated_by or latest.completed_by
        return {
            "name": name_of(author) if author else "",
            "saved": latest.updated_at.isoformat(),
            "data": latest.task.data,
            "result": latest.result,
        }

    def winner(self) -> Json | None:
        """The submission that counts for a transcript, on whichever task."""
        if not (best := self._submissions.order_by("ground_truth", "updated_at").last()):
            return None
        started = self._submissions.last().updated_at.isoformat()
        return {"task": best.task_id, "result": best.result, "started": started}

    def is_built_on(self, submission: Any) -> bool:
        """Whether someone else has unsubmitted work that started from it."""
        drafts = self.task.drafts.exclude(user=self._user)
        return bool(drafts.filter(created_at=submission.updated_at).exists())

    def hold(self, *, leaving: bool = False) -> None:
        """Keeps Label All Tasks from giving the page to others: for minutes, or for a day if she has
        unsubmitted work on it."""
        if self.task.num_locks_user(self._user):
            return
        if self.own_drafts.exists():
            duration = _LOCK_WITH_DRAFT
        elif leaving:
            self.task.release_lock(self._user)
            return
        else:
            duration = timedelta(seconds=settings.TASK_LOCK_TTL)
        until = timezone.now() + duration
        if not self.task.locks.filter(user=self._user).update(expire_at=until):
            self.task.locks.create(user=self._user, expire_at=until)

    def _live_drafts(self) -> Any:
        """Everyone's unsubmitted work that was saved since the last submission, oldest first."""
        drafts = AnnotationDraft.objects.filter(task_id__in=self._task_ids).order_by("updated_at")
        latest = self._submissions.values_list("updated_at", flat=True).last()
        return drafts.filter(updated_at__gt=latest) if latest else drafts

    def _unfinished(self) -> Json | None:
        """Her latest unsubmitted work on another page. The queue skips it once someone else has submitted."""
        drafts = AnnotationDraft.objects.filter(user=self._user, task__project_id=self.task.project_id)
        elsewhere = drafts.exclude(task_id__in=self._task_ids).exclude(task__data__state="replaced")
        found = elsewhere.order_by("updated_at").values_list("task_id", "task__data__page").last()
        return {"task": found[0], "page": found[1]} if found else None

    def _carried(self, own_draft: Any) -> Json | None:
        """Labels that were left unsubmitted on an earlier round, with the version that they started from."""
        earlier = self._task_ids[: self._task_ids.index(self.task.id)]
        drafts = self._live_drafts().filter(task_id__in=earlier)
        draft = drafts.filter(user=self._user).last() or drafts.last()
        if not draft or (own_draft and own_draft.updated_at > draft.updated_at):
            return None
        base = PageWork(draft.task, draft.user).submission or draft.task.predictions.order_by("id").last()
        return {
            "name": name_of(draft.user),
            "data": draft.task.data,
            "base": base.result if base else [],
            "result": draft.result,
        }


def describe_draft(draft: Any) -> Json:
    return {"result": draft.result, "stamp": draft.updated_at.isoformat(), "seconds": draft.lead_time or 0}
