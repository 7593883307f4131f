"""Who is behind a request, and in what role."""

from contextlib import suppress
from enum import IntEnum
from importlib import import_module
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse

from . import Json

SAFE_METHODS = ("GET", "HEAD")
ADMINS = "Headword admins"
"""The Django group of the admins other than the first account."""
REMOVED = "This account has been removed from the team."
ANOTHER_SITE = "This request did not come from one of this server's own pages."


class Role(IntEnum):
    STRANGER = 0
    ANNOTATOR = 1
    ADMIN = 2


def prefix() -> str:
    """The path under which a proxy serves Label Studio; usually empty."""
    return str(settings.FORCE_SCRIPT_NAME or "").rstrip("/")


def name_of(user: Any) -> str:
    return f"{user.first_name} {user.last_name}".strip() or str(user.email)


def team() -> Any:
    """The server's organisation, which is its first. None until it has an account."""
    return import_module("organizations.models").Organization.objects.order_by("id").first()


def role_of(user: Any) -> Role:
    """The account that made the organisation is always an admin."""
    if not (user.is_authenticated and (organisation := team())):
        return Role.STRANGER
    if organisation.created_by_id == user.id:
        return Role.ADMIN
    if not organisation.has_permission(user):
        return Role.STRANGER
    return Role.ADMIN if user.groups.filter(name=ADMINS).exists() else Role.ANNOTATOR


def identity(user: Any) -> Json:
    return {"id": user.id, "email": user.email, "name": name_of(user), "role": role_of(user).name.lower()}


def accounts(request: Any) -> list[Any]:
    """Every account that the request has a valid session or token for. Label Studio acts as one of them."""
    found = [request.user] if request.user.is_authenticated else []
    for scheme in (
        import_module("rest_framework.authentication").TokenAuthentication,
        import_module("rest_framework_simplejwt.authentication").JWTAuthentication,
    ):
        with suppress(import_module("rest_framework.exceptions").APIException):
            found += (scheme().authenticate(request) or ())[:1]
    return found


def refusal(request: Any) -> Any | None:
    """Under /headword/, the response for a stranger, an ended login or another site's form."""
    if settings.INACTIVITY_SESSION_TIMEOUT_ENABLED:
        # Label Studio's own check comes after the bridge. It is given no next step, and needs none.
        timeout = import_module("core.middleware").InactivitySessionTimeoutMiddleWare(lambda _: None)
        timeout.process_request(request)
    if not request.user.is_authenticated:
        return sign_in_first(request)
    if role_of(request.user) is Role.STRANGER:
        return error(request, 403, REMOVED)
    if request.method not in SAFE_METHODS and not is_same_origin(request):
        return error(request, 403, ANOTHER_SITE)
    return None


def sign_in_first(request: Any) -> Any:
    if request.method in SAFE_METHODS and _wants_page(request):
        return HttpResponseRedirect(f"{prefix()}/user/login/?next={quote(request.get_full_path())}")
    return error(request, 401, "Sign in to Label Studio first.")


def error(request: Any, status: int, message: str) -> Any:
    if _wants_page(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return JsonResponse({"error": message, "detail": message}, status=status)  # ours, and Label Studio's


def _wants_page(request: Any) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def is_same_origin(request: Any) -> bool:
    """The check against CSRF. It reads headers that only the browser can set, so a form needs no token and
    an upload is not parsed. Browsers send Sec-Fetch-Site only over HTTPS and to localhost."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return bool(site == "same-origin")
    origin = request.headers.get("Origin", "").partition("://")[2]
    return bool(origin) and origin in (request.headers.get("Host"), urlsplit(settings.HOSTNAME).netloc)
