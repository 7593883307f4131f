"""What Label Studio is told about a task: its data, and its draft as a prediction."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from html import escape
from urllib.parse import urlsplit

from converters.page_folder import stored_page
from dictionary.outcomes import stored
from label_configs.codec import fields, rules, transcript
from label_configs.kinds import Json, Kind
from studio import projects
from studio.store import Store
from studio.store.pages import StoredPage
from studio.store.tasks import Purpose, Task, Work

_MOST_RULES_PAGES = 60
_DIGITS_IN_ORDER = 8
_BANNERS = {
    Purpose.REPLACED: "A newer task has this page. What you submit here still counts.",
    Purpose.SECOND_READING: "Second reading: someone has corrected this page. Please check their work.",
}
_RECHECK = "The transcript has changed. Any submitted labels were carried over: check those in the notes."


def prediction(store: Store, task: Task) -> Json:
    draft = store.tasks.draft(task)
    if task.kind is Kind.RULES:
        data = json.loads(draft)
        result = rules.encode(data["text"], list(map(stored.from_data, data["notes"])))
    else:
        result = (fields if task.kind is Kind.FIELDS else transcript).encode(stored_page(draft))
    return {"result": result, "score": task.score, "model_version": projects.MODEL_VERSION}


class TaskData:
    """Makes the data of some pages' tasks. `image_url` gives the path at which a page's scan is served."""

    def __init__(
        self,
        store: Store,
        pages: dict[str, StoredPage],
        transcript_tasks: Iterable[Task],
        image_url: Callable[[StoredPage, str], str],
    ) -> None:
        self._store, self._pages, self._image_url = store, pages, image_url
        self._base = urlsplit(projects.public_url(store)).path
        self._transcript_project = store.projects[Kind.TRANSCRIPT]
        # A typo is put right where the text that counts is: on the winner, or a later task that copies it.
        self._transcript_ids = {
            task.page: task.remote
            for task in transcript_tasks
            if task.remote and (task.open or pages[task.page].winning_round in (None, task.round))
        }

    def created(self, task: Task, remote: int) -> None:
        """Lets a page's fields task link to its transcript task, which has just been given an id."""
        if task.kind is Kind.TRANSCRIPT and task.purpose is not Purpose.REPLACED:
            self._transcript_ids[task.page] = remote

    def whole(self, task: Task) -> Json:
        data = self._store.tasks.identity(task) | self.changeable(task)
        return data | {"html": fields.to_html(fields.transcript_of(data))} if "transcript" in data else data

    def changeable(self, task: Task) -> Json:
        """The part of a task's data that may change after it is made. The text is never in it.

        `status` and `order` are for the list of tasks, and `first_readers` for the overlay's queue.
        """
        data: Json = {
            "state": task.purpose,
            "status": self._status(task),
            "order": re.sub(r"\d+", lambda digits: digits[0].zfill(_DIGITS_IN_ORDER), task.page.casefold()),
            "banner": _BANNERS.get(task.purpose, ""),
        }
        if task.kind is Kind.RULES:
            return data | {"pages": self._rules_images}
        data["image"] = self._image_url(self._pages[task.page], self._base)
        if task.purpose is Purpose.SECOND_READING and task.work is not Work.SUBMITTED:
            readers = self._store.annotations.submitters(task.kind, task.page).get(task.page, ())
            data["first_readers"] = "".join(f" {reader} " for reader in readers if reader)
        if task.kind is Kind.FIELDS:
            url = projects.task_url(
                self._base, self._transcript_project, self._transcript_ids.get(task.page) or 0
            )
            data["link"] = (
                f'<a href="{escape(url)}" target="_blank">A wrong letter? Correct the transcript.</a>'
            )
            data["banner"] = _RECHECK if task.purpose is Purpose.RECHECK else data["banner"]
        return data

    def _status(self, task: Task) -> str:
        if task.purpose is Purpose.REPLACED:
            return task.purpose
        if task.work is Work.SUBMITTED:
            return "accepted" if task.kind is Kind.TRANSCRIPT and self._pages[task.page].accepted else "done"
        if task.work is Work.SKIPPED:
            return task.work
        return "to do" if task.purpose is Purpose.NEW else task.purpose

    @cached_property
    def _rules_images(self) -> list[str]:
        pages, sample = self._store.pages, self._store.record.sample_page
        introduction = list(pages.all(introduction=True).values())[:_MOST_RULES_PAGES]
        shown = list(pages.all(ids=[sample] if sample else None).values())[:1]
        return [self._image_url(page, self._base) for page in introduction + shown]
