"""Label Studio's routes, and ours for the team's roles. The gate keeps ours to admins."""

from importlib import import_module
from typing import Any

from django.contrib.auth.models import Group
from django.http import JsonResponse
from django.urls import include, path

from . import Json, access

api_view = import_module("rest_framework.decorators").api_view


def members(request: Any) -> Any:
    return JsonResponse([_describe(member.user) for member in _memberships()], safe=False)


def member(request: Any, pk: int) -> Any:
    """PATCH sets a member's `role` or `password`, and DELETE ends the membership."""
    if not (membership := _memberships().filter(user_id=pk).first()):
        return access.error(request, 404, "The team has no such member.")
    user = membership.user
    if membership.is_owner:
        return access.error(request, 400, "The first account always stays an admin, with its own password.")
    admins, _ = Group.objects.get_or_create(name=access.ADMINS)
    if request.method == "DELETE":
        user.groups.remove(admins)
        membership.soft_delete()
    elif "password" in request.data:
        _set_password(user, str(request.data["password"]))
    elif request.data.get("role") == "admin":
        user.groups.add(admins)
    elif request.data.get("role") == "annotator":
        user.groups.remove(admins)
    else:
        return access.error(request, 400, "Give a password, or a role: admin or annotator.")
    return JsonResponse(_describe(user))


def _set_password(user: Any, password: str) -> None:
    """Sets a password, ends her sessions and revokes her tokens: someone else may have had the old one."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.reset_token()
    tokens = import_module("rest_framework_simplejwt.token_blacklist.models")
    for token in tokens.OutstandingToken.objects.filter(user=user):
        tokens.BlacklistedToken.objects.get_or_create(token=token)


def _memberships() -> Any:
    return access.team().members.filter(deleted_at__isnull=True).select_related("user").order_by("id")


def _describe(user: Any) -> Json:
    return access.identity(user) | {"first": user.id == access.team().created_by_id}


urlpatterns = [
    path("api/headword/members/", api_view(["GET"])(members), name="headword-members"),
    path("api/headword/members/<int:pk>/", api_view(["PATCH", "DELETE"])(member), name="headword-member"),
    path("", include("core.urls")),
]
