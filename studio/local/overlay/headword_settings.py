"""Django settings for the local Label Studio. This file runs in the server's environment, not in ours."""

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

MIDDLEWARE = [*stock.MIDDLEWARE, "headword_settings.screens"]

if "sqlite" in stock.DATABASES["default"]["ENGINE"]:
    # With the stock options, a Submit fails with "database is locked" if it meets one of our writes.
    stock.DATABASES["default"]["OPTIONS"] = {
        "timeout": 60,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }

_SCRIPT = "/headword/screens.js"


def screens(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Middleware that adds our script to each page, and keeps the server from fetching tips from GitHub."""

    def handle(request: Any) -> Any:
        if request.path.startswith("/heidi-tips"):
            return JsonResponse({}, status=404)
        if request.path == _SCRIPT:
            script = Path(__file__).with_name("screens.js").read_bytes()
            return HttpResponse(script, content_type="text/javascript; charset=utf-8")
        response = respond(request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            tag = f'<script defer src="{_SCRIPT}"></script></head>'
            response.content = response.content.replace(b"</head>", tag.encode(), 1)
        return response

    return handle


def _exit_with_parent() -> None:
    """Standard input is a pipe from Headword. It closes when Headword ends, even by being killed."""
    os.read(0, 1)
    os._exit(0)


if os.environ.get("HEADWORD_EXIT_WITH_PARENT"):
    threading.Thread(target=_exit_with_parent, daemon=True).start()
