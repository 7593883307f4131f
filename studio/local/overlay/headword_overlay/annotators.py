"""What an annotator may ask of Label Studio: to read, to submit her own work, and to keep her own account."""

import json
from collections.abc import Callable
from typing import Any

from django.http import JsonResponse
from tasks.models import Annotation, AnnotationDraft, Task  # type: ignore[import-not-found]

from . import Handler, Json
from .access import SAFE_METHODS

_READABLE = {
    *("projects:project-index", "data_manager:project-data", "user-account", "user-account-anything"),
    *(f"projects:api:project-{name}" for name in ("list", "detail", "counts-list", "next", "annotators")),
    "projects:api:label-stream-history",
    *(f"data_manager:dm-{name}" for name in ("columns", "project", "actions")),
    *("data_manager:api:view-list", "data_manager:api:view-detail", "ml:api:ml-list"),
    *(f"tasks:api:task-{name}" for name in ("list", "detail", "annotations", "drafts", "annotations-drafts")),
    *("tasks:api-annotations:annotation-detail", "tasks:api-drafts:draft-detail"),
    *("tasks:api-predictions:prediction-list", "tasks:api-predictions:prediction-detail"),
    *("storages:localfiles_data", "data_import:data-upload", "data_import:storage-data-upload"),
    *("user-list", "user-detail", "organizations:api:organization-memberships-list"),
    *("current-user-whoami", "current-user-token", "current-user-hotkeys", "product-tour"),
    *("jwt_auth:token_manage", "jwt_auth:api-jwt-settings", "api-version", "version"),
}
_AVATARS = "data/avatars/"
"""The one route that she needs and that has no name."""

Check = Callable[[Any, Json, Any], bool]
"""Takes the request, the arguments in its path, and the annotator."""


def may(request: Any, route: Any, user: Any) -> bool:
    if request.method in SAFE_METHODS:
        return route.view_name in _READABLE or bool(route.route.lstrip("^").startswith(_AVATARS))
    check = _WRITABLE.get((request.method, route.view_name))
    return bool(check and check(request, route.kwargs, user))


def reply(request: Any, route: Any, respond: Handler) -> Any:
    """Label Studio's reply, less what is not hers to see or use."""
    if request.method not in SAFE_METHODS:
        return respond(request)
    if route.view_name in ("ml:api:ml-list", "data_manager:dm-actions"):  # a refusal would open a dialog
        return JsonResponse([], safe=False)
    response = respond(request)
    if (edit := _EDITS.get(route.view_name)) and response.status_code == 200 and response.content:
        body = json.loads(response.content)
        for item in body if isinstance(body, list) else body.get("results", [body]):
            edit(item)
        response.content = json.dumps(body)
        response["Content-Length"] = len(response.content)
    return response


def _without_login(project: Json) -> None:
    project.update(dict.fromkeys(project.keys() & {"task_data_login", "task_data_password"}))


def _kept_in_browser(view: Json) -> None:
    """Lists are shared. Her browser keeps her sorting and filters of a virtual one to itself."""
    view["data"] = (view["data"] or {}) | {"virtual": True, "editable": False, "deletable": False}


def _always(request: Any, path: Json, user: Any) -> bool:
    return True


def _is_herself(request: Any, path: Json, user: Any) -> bool:
    return str(path["pk"]) == str(user.id)


def _is_her_profile(request: Any, path: Json, user: Any) -> bool:
    return _is_herself(request, path, user) and _keeps(
        request, active_organization=user.active_organization_id
    )


def _asks_for_next_task(request: Any, path: Json, user: Any) -> bool:
    return bool(request.GET.get("id") == "next_task")


def _is_her_submission(request: Any, path: Json, user: Any) -> bool:
    task = Task.objects.filter(id=path["pk"]).first()
    return not task or _keeps_authorship(request, Annotation(task=task, project_id=task.project_id), user)


def _is_her_update(request: Any, path: Json, user: Any) -> bool:
    own = Annotation.objects.filter(id=path["pk"], completed_by=user).first()
    return bool(own) and _keeps_authorship(request, own, user)


def _is_her_skip(request: Any, path: Json, user: Any) -> bool:
    return bool(Annotation.objects.filter(id=path["pk"], completed_by=user, was_cancelled=True).exists())


def _is_her_draft(request: Any, path: Json, user: Any) -> bool:
    draft = AnnotationDraft.objects.filter(id=path["pk"], user=user).first()
    return bool(draft) and (request.method == "DELETE" or _keeps(request, task=draft.task_id))


def _keeps_authorship(request: Any, annotation: Any, user: Any) -> bool:
    """She may not submit in another's name, star a submission, or pass one off as imported or accepted."""
    return _keeps(
        request,
        **dict.fromkeys(("completed_by", "updated_by", "last_created_by"), user.id),
        **{name: getattr(annotation, name) for name in ("ground_truth", "import_id", "last_action")},
        task=annotation.task_id,
        project=annotation.project_id,
    )


def _keeps(request: Any, **fields: object) -> bool:
    """Whether the body is a JSON object that gives none of these fields another value."""
    try:
        is_json = request.content_type == "application/json"
        body = json.loads(request.body.decode(request.encoding or "utf-8")) if is_json else None
    except (ValueError, RecursionError):
        return False
    return isinstance(body, dict) and all(str(body.get(key, was)) == str(was) for key, was in fields.items())


_WRITABLE: dict[tuple[str, str], Check] = {
    ("POST", "data_manager:dm-actions"): _asks_for_next_task,
    ("POST", "tasks:api:task-annotations"): _is_her_submission,
    ("PATCH", "tasks:api-annotations:annotation-detail"): _is_her_update,
    ("DELETE", "tasks:api-annotations:annotation-detail"): _is_her_skip,
    ("POST", "tasks:api-annotations:annotation-convert-to-draft"): _is_her_skip,
    ("POST", "tasks:api:task-drafts"): _always,
    ("POST", "tasks:api:task-annotations-drafts"): _always,
    ("PATCH", "tasks:api-drafts:draft-detail"): _is_her_draft,
    ("DELETE", "tasks:api-drafts:draft-detail"): _is_her_draft,
    ("PATCH", "user-detail"): _is_her_profile,
    ("POST", "user-avatar"): _is_herself,
    ("DELETE", "user-avatar"): _is_herself,
    ("PATCH", "current-user-hotkeys"): _always,
    ("PATCH", "product-tour"): _always,
    ("POST", "current-user-reset-token"): _always,
    ("POST", "jwt_auth:token_manage"): _always,
    ("POST", "jwt_auth:token_blacklist"): _always,
}
_EDITS: dict[str, Callable[[Json], None]] = {
    "projects:api:project-list": _without_login,
    "projects:api:project-detail": _without_login,
    "data_manager:dm-project": _without_login,
    "data_manager:api:view-list": _kept_in_browser,
    "data_manager:api:view-detail": _kept_in_browser,
}
