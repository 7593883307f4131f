"""The routes through which the editor opens, saves and submits a task. They need no backend.

Unlike Label Studio's own, they refuse with 409 to write over work that the sender has not seen.
"""

import json
import re
import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.http import JsonResponse
from django.test import RequestFactory
from django.urls import resolve
from tasks.models import AnnotationDraft, Task  # type: ignore[import-not-found]

from . import Handler, Json, access
from .bridge import TASKS
from .page_work import PageWork, describe_draft

_PATH = re.compile(TASKS + r"([0-9]{1,9})/([a-z]+)")
_CONFLICT = 409
_writing = threading.Lock()
"""Holds a check and its write together. A transaction would hide the write from the webhook's receiver."""


def task_routes(respond: Handler) -> Handler:
    """Middleware that answers POST /headword/tasks/ID/ACTION. The bridge has admitted the request."""

    def handle(request: Any) -> Any:
        if not request.path_info.startswith(TASKS):
            return respond(request)
        path = _PATH.fullmatch(request.path_info)
        if not path or path[2] not in _ACTIONS or request.method != "POST":
            return access.error(request, 400, "There is no such action on a task.")
        try:
            work, body = _work(request, int(path[1])), dict(json.loads(request.body))
            # On SQLite, Label Studio hands out a deleted task's id again.
            if body.get("created") not in (None, work.task.created_at.isoformat()):
                raise Task.DoesNotExist
            return _ACTIONS[path[2]](request, work, body)
        except Task.DoesNotExist:
            return access.error(request, 410, "This task has been deleted.")
        except (KeyError, TypeError, ValueError, RecursionError) as cause:
            return access.error(request, 400, f"The request is malformed: {cause!r}")

    return handle


def _work(request: Any, task_id: int) -> PageWork:
    return PageWork(Task.objects.for_user(request.user).get(id=task_id), request.user)


def _transcript_of(request: Any, work: PageWork, task_id: int) -> PageWork:
    """A transcript task of the same page. A link may be stale, and its id may now be another page's."""
    found = _work(request, int(task_id))
    wanted = {key: work.task.data.get(key) for key in ("dictionary", "page")} | {"kind": "transcript"}
    if any(found.task.data.get(key) != value for key, value in wanted.items()):
        raise Task.DoesNotExist
    return found


def _open(request: Any, work: PageWork, body: Json) -> Any:
    work.hold()
    return JsonResponse(work.opening())


def _stay(request: Any, work: PageWork, body: Json) -> Any:
    work.hold()
    return JsonResponse(work.status(datetime.fromisoformat(body["started"])))


def _leave(request: Any, work: PageWork, body: Json) -> Any:
    work.hold(leaving=True)
    return JsonResponse({})


def _winner(request: Any, work: PageWork, body: Json) -> Any:
    """The submission that counts for the text of a fields task, whose data links to the task `transcript`."""
    try:
        return JsonResponse({"winner": _transcript_of(request, work, body["transcript"]).winner()})
    except Task.DoesNotExist:
        return JsonResponse({"winner": None})


def _save(request: Any, work: PageWork, body: Json) -> Any:
    """Replaces the user's draft, if it is still the one with `stamp`."""
    result, started = _result(body), datetime.fromisoformat(body["started"])
    with _writing:
        draft = work.own_drafts.last()
        if draft and describe_draft(draft)["stamp"] != body["stamp"]:
            return JsonResponse({"draft": describe_draft(draft)}, status=_CONFLICT)
        draft = draft or AnnotationDraft(task=work.task, user=request.user)
        # Label Studio deletes the drafts that are linked to an annotation whenever anyone updates it.
        draft.result, draft.lead_time, draft.annotation = result, float(body["seconds"]), None
        draft.save()
        work.own_drafts.filter(id=draft.id).update(created_at=started)
    work.hold()
    return JsonResponse({"stamp": describe_draft(draft)["stamp"]})


def _submit(request: Any, work: PageWork, body: Json) -> Any:
    """Submits or skips the task. `transcript` is a new version of the page's text, submitted with it."""
    writes = [(work, body)]
    if transcript := body.get("transcript"):
        writes.append((_transcript_of(request, work, transcript["task"]), transcript))
    with _writing:
        if (draft := work.own_drafts.last()) and describe_draft(draft)["stamp"] != body["stamp"]:
            return JsonResponse({"draft": describe_draft(draft)}, status=_CONFLICT)
        for page, write in writes:
            _result(write)
            if not body.get("skip") and (unseen := page.unseen(datetime.fromisoformat(write["started"]))):
                return JsonResponse({"unseen": unseen} if page is work else {}, status=_CONFLICT)
        for page, write in writes:
            if (reply := _annotate(request, page, write)).status_code >= 400:
                return reply.render()
        for draft in work.own_drafts:
            draft.delete()
    return JsonResponse(work.opening())


def _annotate(request: Any, work: PageWork, write: Json) -> Any:
    """Stores a submission or a skip through Label Studio's API, which keeps counts and calls the webhook.

    Someone else's submission stays beside the new one, unless it is starred and so would go on counting. So
    does her own, while a colleague's work starts from it: combining the two will need it.
    """
    fields = {"result": write["result"], "lead_time": float(write["seconds"])}
    old = None if write.get("skip") else work.submission
    if old and (old.ground_truth or (old.completed_by_id == request.user.id and not work.is_built_on(old))):
        method, path = "PATCH", f"/api/annotations/{old.id}/"
        fields["lead_time"] += old.lead_time or 0
    else:
        method, path = "POST", f"/api/tasks/{work.task.id}/annotations/"
        fields["was_cancelled"] = bool(write.get("skip"))
    inner = RequestFactory().generic(method, path, json.dumps(fields), "application/json")
    inner.user, inner.session, inner._dont_enforce_csrf_checks = request.user, request.session, True
    view, arguments, keywords = resolve(path)
    return view(inner, *arguments, **keywords)


def _result(body: Json) -> list[Json]:
    result = body["result"]
    if not isinstance(result, list) or not all(isinstance(item, dict) for item in result):
        raise TypeError("result must be a list of objects")
    return result


_ACTIONS: dict[str, Callable[[Any, PageWork, Json], Any]] = {
    "open": _open,
    "stay": _stay,
    "leave": _leave,
    "winner": _winner,
    "save": _save,
    "submit": _submit,
}
