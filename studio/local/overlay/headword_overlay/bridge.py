"""Passes requests under /headword/ on to the backend, with the signed-in user's identity and role.

Bodies are streamed both ways. Cookies never reach the backend, and its secret never reaches the browser.
"""

import json
import os
import re
from collections.abc import Iterator
from datetime import timedelta
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx
from django.http import HttpResponseRedirect, StreamingHttpResponse

from . import Handler, access

ROOT = "/headword/"
TASKS = ROOT + "tasks/"
"""The overlay answers these itself."""

_PROJECT = re.compile(ROOT + r"projects/([0-9]{1,9})/")
_LANGUAGE = re.compile(r"[A-Za-z_-]{2,20}")
_LANGUAGE_KEPT = timedelta(days=400)
_CHUNK_BYTES = 2**16
_REQUEST_HEADERS = (
    *("Accept", "Accept-Language", "Content-Length", "Content-Type"),
    *("If-Modified-Since", "If-None-Match", "If-Range", "Range"),
)
_RESPONSE_HEADERS = (
    *("Accept-Ranges", "Allow", "Cache-Control", "Content-Disposition", "Content-Encoding"),
    *("Content-Language", "Content-Length", "Content-Range", "Content-Security-Policy", "Content-Type"),
    *("ETag", "Last-Modified", "Location", "Refresh", "Retry-After"),
)
_HTTP = httpx.Client(trust_env=False, timeout=httpx.Timeout(600, connect=2))


class _Backend(NamedTuple):
    url: str
    secret: str


def bridge(respond: Handler) -> Handler:
    """Middleware that admits or refuses every request under /headword/."""

    def handle(request: Any) -> Any:
        path = request.path_info
        if path + "/" == ROOT:
            return HttpResponseRedirect(access.prefix() + ROOT)
        if not path.startswith(ROOT):
            return respond(request)
        if refusal := access.refusal(request):
            return refusal
        return respond(request) if path.startswith(TASKS) else _forward(request)

    return handle


def _backend_for(path: str) -> _Backend | None:
    """A project's own backend, since several workspaces may share a server. For other paths, the one that
    started this server, or else the one that connected last."""
    connected = import_module("ml.models").MLBackend.objects.filter(title="Headword").order_by("id")
    project = _PROJECT.match(path)
    row = connected.filter(project_id=project[1]).last() if project else None
    if not row and (url := os.environ.get("HEADWORD_BACKEND_URL")):
        return _Backend(url, os.environ.get("HEADWORD_BACKEND_SECRET", ""))
    row = row if project else connected.last()
    return _Backend(row.url, row.basic_auth_pass or "") if row else None


def _forward(request: Any) -> Any:
    path, query = request.path_info, request.META.get("QUERY_STRING", "")
    if {".", ".."} & set(path.split("/")):  # they would lead to the backend's other routes
        return access.error(request, 404, "There is no such page.")
    if not (backend := _backend_for(path)):
        return access.error(request, 503, "No Headword backend is connected to this server.")
    base = httpx.URL(backend.url)
    target = base.path.rstrip("/") + path
    url = base.copy_with(raw_path=f"{quote(target)}?{quote(query, safe='%&=+')}".rstrip("?").encode())
    body = iter(lambda: request.read(_CHUNK_BYTES), b"") if request.headers.get("Content-Length") else None
    outgoing = httpx.Request(request.method, url, headers=_headers(request), content=body)
    try:
        reply = _HTTP.send(outgoing, stream=True, auth=("headword", backend.secret))
    except httpx.TransportError:
        return access.error(request, 502, "Headword's backend is not running. Ask your admin to start it.")
    if reply.status_code == 401:  # the browser would take it for the end of its own login
        reply.close()
        return access.error(request, 502, "Headword's backend does not accept this server's secret.")
    response = StreamingHttpResponse(_chunks(reply), status=reply.status_code)
    response["Cache-Control"], response["X-Frame-Options"] = "no-store", "SAMEORIGIN"
    for name in _RESPONSE_HEADERS:
        if name in reply.headers:
            response[name] = reply.headers[name]
    if _LANGUAGE.fullmatch(chosen := request.GET.get("language", "")):
        response.set_cookie(_language_cookie(request), chosen, _LANGUAGE_KEPT, samesite="Lax")
    return response


def _language_cookie(request: Any) -> str:
    """The editor sets it too."""
    return f"headword_language_{request.user.id}"


def _headers(request: Any) -> dict[bytes, bytes]:
    headers = {name: value for name in _REQUEST_HEADERS if (value := request.headers.get(name))}
    # The language that a person chose goes before her browser's.
    chosen = request.GET.get("language") or request.COOKIES.get(_language_cookie(request), "")
    if _LANGUAGE.fullmatch(chosen):
        headers["Accept-Language"] = chosen
    headers["X-Headword-User"] = json.dumps(access.identity(request.user))
    headers["X-Headword-Prefix"] = quote(access.prefix())
    return {name.encode(): value.encode("latin-1") for name, value in headers.items()}


def _chunks(reply: httpx.Response) -> Iterator[bytes]:
    try:
        yield from reply.iter_raw()
    finally:
        reply.close()
