"""The people on a Label Studio: inviting them and, where it has the overlay, their roles."""

import secrets
from dataclasses import dataclass

from dictionary.errors import HeadwordError
from studio.client import Client, StudioError
from studio.projects import links_given
from studio.workspace import Workspace

_MEMBERS = "/api/headword/members/"


@dataclass(frozen=True)
class Member:
    id: int
    email: str
    name: str
    role: str
    """`admin` or `annotator`."""
    first: bool
    """The first account is always an admin."""


class Team:
    """The members of one Label Studio, and what an admin may change about them."""

    def __init__(self, workspace: Workspace, client: Client) -> None:
        self._workspace, self._client = workspace, client

    def members(self) -> list[Member]:
        try:
            return [Member(**one) for one in self._client.get(_MEMBERS)]
        except StudioError as error:
            if error.status != 404:
                raise
            raise HeadwordError(
                f"Label Studio at {self._client.url} runs without Headword's overlay, so it has no roles: "
                "every account may do everything."
            ) from error

    def invitation(self) -> str:
        """The link with which anyone can make an annotator's account."""
        servers, token = self._workspace.servers, self._client.get("/api/invite")["token"]
        own = servers.public_url if self._client.local else ""
        return (
            f"{links_given() or servers.studio_links or own or self._client.url}/user/signup/?token={token}"
        )

    def renew_invitation(self) -> None:
        """The old link stops working. Accounts stay."""
        self._client.send("POST", "/api/invite/reset-token")

    def set_role(self, email: str, role: str) -> None:
        self._client.send("PATCH", self._path(email), {"role": role})

    def reset_password(self, email: str) -> str:
        """Gives a member a new password, and returns it."""
        self._client.send("PATCH", self._path(email), {"password": (password := secrets.token_hex(6))})
        return password

    def remove(self, email: str) -> None:
        """The account can no longer be used. Its work stays."""
        self._client.delete(self._path(email))

    def _path(self, email: str) -> str:
        members = {one.email.casefold(): one for one in self.members()}
        if not (member := members.get(email.strip().casefold())):
            raise HeadwordError(f"The team has no member {email!r}. It has: {', '.join(members)}.")
        if member.first:
            raise HeadwordError(
                f"{email} is the first account, which always stays an admin and keeps its password."
            )
        return f"{_MEMBERS}{member.id}/"
