"""Django settings for the local Label Studio. This file runs in the server's environment, not in ours."""

import gc
import os
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from django.http import HttpResponse, JsonResponse

# In two steps, because the stock settings read these settings while they load.
SENTRY_DSN = ""
for _module in ("core.settings.base", "core.settings.label_studio"):
    stock = import_module(_module)
    globals().update({name: value for name, value in vars(stock).items() if name.isupper()})

MIDDLEWARE = [
    "headword_settings.assets",
    *stock.MIDDLEWARE,
    "headword_settings.screens",
    "headword_settings.adjust",
]

if "sqlite" in stock.DATABASES["default"]["ENGINE"]:
    # With the stock options, a Submit fails with "database is locked" if it meets one of our writes.
    stock.DATABASES["default"]["OPTIONS"] = {
        "timeout": 60,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }

# A page's spans are thousands of small objects, which the collector would go through again and again.
gc.set_threshold(100_000, 1, 1)

_PREFIX = getattr(stock, "FORCE_SCRIPT_NAME", None) or ""
_SCRIPT = "/headword/main.js"
_FILES = {f"/headword/{file.name}": file for file in Path(__file__).with_name("screens").iterdir()}
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def assets(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Middleware that serves Label Studio's own public files with no session. With one they vary by a cookie
    that every reply changes, so a browser fetches and compiles 7 MB again on each visit."""

    def handle(request: Any) -> Any:
        if not request.path_info.startswith(("/react-app/", "/static/")):
            return respond(request)
        view, arguments, keywords = import_module("django.urls").resolve(request.path_info)
        response = view(request, *arguments, **keywords)
        response["Cache-Control"], response["X-Content-Type-Options"] = "no-cache", "nosniff"
        return response

    return handle


def screens(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Middleware that adds our script to each page, and keeps the server from fetching tips from GitHub."""

    def handle(request: Any) -> Any:
        if request.path_info.startswith("/heidi-tips"):
            return JsonResponse({}, status=404)
        if file := _FILES.get(request.path_info):
            return HttpResponse(file.read_bytes(), content_type=f"{_TYPES[file.suffix]}; charset=utf-8")
        response = respond(request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            tag = f'<script type="module" src="{_PREFIX}{_SCRIPT}"></script></head>'
            response.content = response.content.replace(b"</head>", tag.encode(), 1)
        return response

    return handle


def adjust(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """What no setting reaches. It is listed as middleware only to be called once Label Studio has loaded."""
    # Otherwise half a surrogate pair, which a Submit can store, makes every reply that holds it fail.
    import_module("rest_framework.renderers").JSONRenderer.ensure_ascii = True

    # The built-in server writes a reply in pieces, and the last would wait 40 ms for an acknowledgement.
    import_module("django.core.servers.basehttp").WSGIRequestHandler.disable_nagle_algorithm = True

    task_list = import_module("data_manager.api").TaskListAPI

    def prefetch(view: Any, tasks: Any) -> Any:
        """The stock list loads every annotation and prediction, even if `include` leaves them out."""
        if "include" not in view.request.GET:
            return task_list.prefetch(tasks)
        included = view.request.GET["include"].split(",")
        return tasks.prefetch_related(*{"annotations", "predictions"}.intersection(included))

    import_module("tasks.api").TaskListAPI.prefetch = prefetch
    gc.freeze()  # what has loaded so far stays, so the collector need not look at it
    return respond


def _exit_with_parent(pipe: int) -> None:
    """Standard input is a pipe from Headword. It closes when Headword ends, even by being killed."""
    os.read(pipe, 1)
    os._exit(0)


if os.environ.get("HEADWORD_EXIT_WITH_PARENT"):
    # On Windows, loading a library such as numpy hangs while a thread waits on standard input itself.
    _pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_exit_with_parent, args=(_pipe,), daemon=True).start()
