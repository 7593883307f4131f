"""One project of one dictionary, as the model that Label Studio expects."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from label_studio_ml.model import LabelStudioMLBase

from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind
from dictionary.page import Page
from label_configs.codec import transcript
from label_configs.kinds import Json, Kind
from ml_backend.workflow.runner import Worker
from studio.projects import MODEL_VERSION
from studio.store.tasks import Task
from studio.task_data import prediction

DEADLINE = 50.0
"""Seconds that a request waits for a draft. The annotator's own request waits meanwhile: nginx ends it
at 60, and Label Studio gives up at 100 and shows an empty form."""
MOST_WAITING = 32
_waiting = threading.BoundedSemaphore(MOST_WAITING)


class HeadwordModel(LabelStudioMLBase):  # type: ignore[misc]
    """Built for each request; all state is in the worker and the store."""

    TRAIN_EVENTS = ("ANNOTATION_CREATED", "ANNOTATION_UPDATED", "ANNOTATIONS_DELETED", "START_TRAINING")

    def __init__(self, worker: Worker, kind: Kind, deadline: float = DEADLINE) -> None:
        super().__init__()
        self._worker, self._kind, self._deadline = worker, kind, deadline
        self._store = worker.book.store

    def predict(self, tasks: Sequence[Json], **kwargs: Any) -> list[Json | list[Json]]:
        """Stored drafts. Only a page that is asked for alone is drafted now; `[]` stands for none."""
        ours = [self._find(task.get("data")) for task in tasks]
        if len(ours) == 1 and ours[0] and not ours[0].version and self._kind is Kind.TRANSCRIPT:
            return [self._draft_now(ours[0])]
        return [prediction(self._store, task) if task and task.version else [] for task in ours]

    def fit(self, tasks: Any, workdir: Any = None, **kwargs: Any) -> Json:
        """Has the worker copy the submission and learn from it. The payload itself is not trusted, since
        webhooks arrive late, twice or not at all."""
        task = kwargs.get("data", {}).get("task")
        remote = task.get("id") if isinstance(task, dict) else None
        self._worker.notify(self._kind, remote if isinstance(remote, int) else None)
        return {}

    def _find(self, data: Any) -> Task | None:
        if not isinstance(data, dict):
            return None
        rounds = self._store.tasks.of(self._kind, str(data.get("page")))
        return next((task for task in rounds if task.round == data.get("round", 1)), None)

    def _draft_now(self, task: Task) -> Json:
        note = NoteKind.STILL_DRAFTING()

        deadline = time.monotonic() + self._deadline

        def draft() -> None:
            nonlocal note
            try:
                self._worker.transcripts.draft(task.page)
                if time.monotonic() > deadline:
                    self._worker.publish()
            except HeadwordError as error:
                logging.getLogger("headword").warning("%s, %s: %s", self._store.name, task.page, error)
                note = NoteKind.DRAFTING_STOPPED(detail=str(error))

        if _waiting.acquire(blocking=False):
            try:
                # The draft goes on past the deadline, and is then sent.
                thread = threading.Thread(target=draft, daemon=True)
                thread.start()
                thread.join(self._deadline)
            finally:
                _waiting.release()
        task = self._store.tasks.of(self._kind, task.page)[task.round - 1]
        if task.version:
            return prediction(self._store, task)
        result = transcript.encode(Page(task.page, notes=(note,)))
        return {"result": result, "score": 0, "model_version": MODEL_VERSION}
