"""Refuses every request that its sender's role does not allow. A route that no table names is for admins."""

import hmac
import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import Resolver404, resolve

from . import Handler, access, annotators
from .access import Role
from .bridge import ROOT

MOST_BYTES = {Role.STRANGER: 2**16, Role.ANNOTATOR: 16 * 2**20, Role.ADMIN: 2 * 2**30}
"""Of a request's body."""

_PUBLIC_VIEWS = {"main", "user-login", "user-signup", "logout", "health", "jwt_auth:token_refresh"}
_PUBLIC_PATHS = {"/sw.js", "/sw-fallback.js", "/favicon.ico"}
_WRONG_INVITATION = Path(__file__).with_name("wrong_invitation.html")


def gate(respond: Handler) -> Handler:
    """Middleware. Under /headword/ it only limits the size: the bridge and the backend do the rest."""

    def handle(request: Any) -> Any:
        accounts = access.accounts(request)
        user = min(accounts, key=access.role_of, default=request.user)
        role = access.role_of(user)
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MOST_BYTES[role]:
            if not accounts:
                return access.sign_in_first(request)
            return access.error(request, 413, f"A request may have {MOST_BYTES[role] // 2**20:,} MB at most.")
        if (request.path_info + "/").startswith(ROOT) or request.path_info in _PUBLIC_PATHS:
            return respond(request)
        try:
            route = resolve(request.path_info)
        except Resolver404:  # Label Studio then tries it with a last slash, which comes through here again
            return respond(request)
        if route.view_name in _PUBLIC_VIEWS:
            return _entrance(request, route.view_name) or respond(request)
        if refusal := _refusal(request, route, user, role):
            return refusal
        return respond(request) if role is Role.ADMIN else annotators.reply(request, route, respond)

    return handle


def _refusal(request: Any, route: Any, user: Any, role: Role) -> Any | None:
    if not user.is_authenticated:
        return access.sign_in_first(request)
    if role is Role.STRANGER:
        return access.error(request, 403, access.REMOVED)
    if _is_forged(request):
        return access.error(request, 403, access.ANOTHER_SITE)
    if role is Role.ANNOTATOR and not annotators.may(request, route, user):
        return access.error(request, 403, "Only an admin may do this.")
    return None


def _is_forged(request: Any) -> bool:
    """Whether another site's page is using a browser's session. Label Studio's API has no check of its own.

    A browser names the origin of every request that writes, so one with neither header is from a program.
    """
    is_from_browser = "Origin" in request.headers or "Sec-Fetch-Site" in request.headers
    writes = request.method not in access.SAFE_METHODS and request.user.is_authenticated
    return writes and is_from_browser and not access.is_same_origin(request)


def _entrance(request: Any, view: str) -> Any | None:
    """Leads from the server's address to the home page, and turns a wrong invitation away before its form."""
    if view == "main" and os.environ.get("HEADWORD_BACKEND_URL"):
        return HttpResponseRedirect(access.prefix() + ROOT)
    if view == "user-signup" and not request.user.is_authenticated and (team := access.team()):
        token = request.GET.get("token", "")
        is_needed = token or settings.DISABLE_SIGNUP_WITHOUT_LINK
        if is_needed and not hmac.compare_digest(token.encode(), str(team.token).encode()):
            return HttpResponse(_WRONG_INVITATION.read_bytes(), status=403)
    return None
