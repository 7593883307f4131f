"""Makes Label Studio's project cards, lists and queue go by pages, not by the tasks that a page has had."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone
from tasks.models import Annotation, Prediction, Task, TaskLock  # type: ignore[import-not-found]

from . import Handler, Json

_SHOWN = ("page", "status")
"""The keys of our tasks' data that a list shows, before who has worked on each."""


def correct_lists(respond: Handler) -> Handler:
    """Makes the changes. It is listed as middleware only to be called once Label Studio has loaded."""
    counters = import_module("projects.models").ProjectManager.ANNOTATED_FIELDS
    for name, rows, task in (
        ("task_number", Task.objects.all(), "id"),
        ("finished_task_number", Task.objects.filter(is_labeled=True), "id"),
        ("total_annotations_number", Annotation.objects.filter(was_cancelled=False), "task"),
        ("skipped_annotations_number", Annotation.objects.filter(was_cancelled=True), "task"),
        ("total_predictions_number", Prediction.objects.all(), "task"),
    ):
        counters[name] = partial(_count_current, name, rows, task)
    import_module("data_manager.api").ProjectStateAPI.finalize_response = _without_replaced
    queue = import_module("projects.functions.next_task")
    if not isinstance(queue.get_not_solved_tasks_qs, partial):  # Label Studio loads its middleware twice
        queue.__dict__["get_not_solved_tasks_qs"] = partial(_waiting_for, queue.get_not_solved_tasks_qs)
    return respond


def columns(project: Any, *more: Any) -> Json:
    """The columns of a project's list. In ours the page comes first, in a new tab too."""
    every = import_module("data_manager.functions").get_all_columns(project, *more)["columns"]
    root = next(column for column in every if column["id"] == "data" and "children" in column)
    if not {*_SHOWN, "round", "order"} <= set(root["children"]):
        return {"columns": every}
    root["children"].sort(key=lambda key: key != _SHOWN[0])
    for column in (column for column in every if column is not root):
        is_shown = column["id"] in _SHOWN
        column["visibility_defaults"] = {
            "explore": is_shown or column["id"] == "annotators",
            "labeling": is_shown,
        }
    return {"columns": sorted(every, key=lambda column: not column["project_defined"] and column is not root)}


def _count_current(name: str, rows: Any, task: str, projects: Any) -> Any:
    """Gives each project a count of its rows, less those of tasks that a newer one has replaced."""
    replaced = Task.objects.filter(project=OuterRef("project"), id=OuterRef(task), data__state="replaced")
    current = rows.filter(~Exists(replaced), project=OuterRef("id"))
    return projects.annotate(**{name: import_module("core.utils.db").SQCount(current.values("id"))})


def _without_replaced(view: Any, request: Any, response: Any, *more: Any, **named: Any) -> Any:
    """Corrects the total below a list."""
    if response.status_code == 200 and "task_count" in response.data:
        response.data["task_count"] -= Task.objects.filter(
            project=response.data["id"], data__state="replaced"
        ).count()
    return import_module("rest_framework.views").APIView.finalize_response(
        view, request, response, *more, **named
    )


def _waiting_for(stock: Callable[..., Any], user: Any, project: Any, tasks: Any, *more: Any) -> Any:
    """The tasks that Label All Tasks may hand to a user: in the book's order, unless her list has another,
    and never the second reading of a page that she read first.

    Nor one that someone else holds. Label Studio sees to that only where a list has no filter or order.
    """
    held = TaskLock.objects.filter(task__project=project, expire_at__gt=timezone.now()).exclude(user=user)
    own = project.tasks.filter(data__first_readers__icontains=f" {user.id} ")
    tasks = tasks.exclude(id__in=own.values("id")).exclude(id__in=held.values("task"))
    if tuple(tasks.query.order_by) in ((), ("id",)):
        tasks = tasks.order_by("data__order", "id")
    return stock(user, project, tasks, *more)
