"""Who may make a request under /headword/, and in what role."""

from importlib import import_module
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse

from . import Json

_SAFE_METHODS = ("GET", "HEAD")


def prefix() -> str:
    """The path under which a proxy serves Label Studio; usually empty."""
    return str(settings.FORCE_SCRIPT_NAME or "").rstrip("/")


def name_of(user: Any) -> str:
    return f"{user.first_name} {user.last_name}".strip() or str(user.email)


def identity(user: Any) -> Json:
    """The account that made the organisation is its admin."""
    role = "admin" if user.active_organization.created_by_id == user.id else "annotator"
    return {"id": user.id, "email": user.email, "name": name_of(user), "role": role}


def refusal(request: Any) -> Any | None:
    """The response for a stranger, an ended login or another site's form; None if the request may pass."""
    if settings.INACTIVITY_SESSION_TIMEOUT_ENABLED:
        # Label Studio's own check comes after the bridge. It is given no next step, and needs none.
        timeout = import_module("core.middleware").InactivitySessionTimeoutMiddleWare(lambda _: None)
        timeout.process_request(request)
    user = request.user
    if not user.is_authenticated:
        if request.method in _SAFE_METHODS and _wants_page(request):
            return HttpResponseRedirect(f"{prefix()}/user/login/?next={quote(request.get_full_path())}")
        return error(request, 401, "Sign in to Label Studio first.")
    if not (user.active_organization and user.active_organization.has_permission(user)):
        return error(request, 403, "This account has been removed from the team.")
    if request.method not in _SAFE_METHODS and not _is_same_origin(request):
        return error(request, 403, "This request did not come from one of this server's own pages.")
    return None


def error(request: Any, status: int, message: str) -> Any:
    if _wants_page(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return JsonResponse({"error": message}, status=status)


def _wants_page(request: Any) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def _is_same_origin(request: Any) -> bool:
    """The check against CSRF. It reads headers that only the browser can set, so a form needs no token and
    an upload is not parsed. Browsers send Sec-Fetch-Site only over HTTPS and to localhost."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return bool(site == "same-origin")
    origin = request.headers.get("Origin", "").partition("://")[2]
    return bool(origin) and origin in (request.headers.get("Host"), urlsplit(settings.HOSTNAME).netloc)
