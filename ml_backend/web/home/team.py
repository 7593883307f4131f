"""The team: its members, their roles, and the invitation link."""

from typing import Any

from flask import abort, request

from ml_backend.web.home.rendering import _, link, redirect, render
from ml_backend.web.home.routing import site, view
from studio.addresses import ip_of
from studio.team import Team


@view("/team")
def team(**shown: Any) -> Any:
    invitation = _team().invitation()
    is_local = bool((address := ip_of(invitation)) and address.is_loopback)
    return render("team.html", members=_team().members(), invitation=invitation, is_local=is_local, **shown)


@view("/team/invitation", "POST")
def renew_invitation() -> Any:
    _team().renew_invitation()
    return redirect(link("team"))


@view("/team/members", "POST")
def change_member() -> Any:
    email, change = request.form.get("email", ""), request.form.get("change", "")
    if change == "password":
        return team(new_password=(email, _team().reset_password(email)))
    if change == "remove":
        _team().remove(email)
    elif change in ("admin", "annotator"):
        _team().set_role(email, change)
    else:
        abort(400, _("There is no such page."))
    return redirect(link("team"))


def _team() -> Team:
    return Team(site().workspace, site().runner.client)
