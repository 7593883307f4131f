"""The people who work on a server."""

from pathlib import Path

from studio.connecting import connect
from studio.team import Team
from studio.workspace import Workspace


def team(workspace: str | Path) -> Team:
    """The team of the workspace's Label Studio: its members, their roles, and the invitation link."""
    space = Workspace(workspace)
    return Team(space, connect(space))
