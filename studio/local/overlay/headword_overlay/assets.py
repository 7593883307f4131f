"""Files that need no login, and the tag that loads the editor into Label Studio's pages."""

from pathlib import Path
from typing import Any

from django.http import JsonResponse
from django.urls import resolve
from django.views.static import serve

from . import Handler
from .access import prefix

_FOLDER = Path(__file__).parent.with_name("screens")
_ADDRESS = "/headword/editor/"
_FILES = {_ADDRESS + file.name: file.name for file in _FOLDER.iterdir()}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".txt": "text/plain"}


def public_files(respond: Handler) -> Handler:
    """Middleware that serves our files and Label Studio's own with no session. With one they vary by a
    cookie that every reply changes, so a browser fetches and compiles 7 MB again on each visit."""

    def handle(request: Any) -> Any:
        path = request.path_info
        if path.startswith("/heidi-tips"):  # the server would fetch them from GitHub
            return JsonResponse({}, status=404)
        if path in _FILES:
            response = serve(request, _FILES[path], _FOLDER)
            # Windows' registry may call a script text/plain.
            response["Content-Type"] = f"{_TYPES[Path(path).suffix]}; charset=utf-8"
        elif path.startswith(("/react-app/", "/static/")):
            view, arguments, keywords = resolve(path)
            response = view(request, *arguments, **keywords)
        else:
            return respond(request)
        response["Cache-Control"], response["X-Content-Type-Options"] = "no-cache", "nosniff"
        return response

    return handle


def add_script(respond: Handler) -> Handler:
    """Middleware that adds the editor's script to each of Label Studio's pages."""

    def handle(request: Any) -> Any:
        response = respond(request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            tag = f'<script type="module" src="{prefix()}{_ADDRESS}main.js"></script></head>'
            response.content = response.content.replace(b"</head>", tag.encode(), 1)
        return response

    return handle
