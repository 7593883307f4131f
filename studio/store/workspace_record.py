"""What the store holds about the workspace as a whole: its place, its servers and its dictionaries."""

from pathlib import Path
from typing import NamedTuple

from label_configs.kinds import Kind
from studio.store.database import Database, read_only


class Servers(NamedTuple):
    local_url: str = ""
    """The workspace's own Label Studio; empty until it has been started once."""
    public_url: str = ""
    """Where browsers on other machines reach that one."""
    backend_port: int = 0
    """The port that `up` last gave the backend."""
    backend_url: str = ""
    """Empty while no backend runs."""
    studio_links: str = ""
    """The backend's HEADWORD_STUDIO_LINKS, so that commands write the same links as it does."""
    stopped_cleanly: bool = False
    """The workspace's own Label Studio has no submission that the store lacks."""


class WorkspaceRecord:
    """Reads and changes the store's one row about the workspace."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def servers(self) -> Servers:
        return Servers._make(self._database.listing("workspace", Servers._fields, {})[0])

    def label_studio_started(self, local_url: str, public_url: str, backend_port: int) -> None:
        sql = "UPDATE workspace SET local_url = ?, public_url = ?, backend_port = ?, stopped_cleanly = 0"
        self._database.query(sql, local_url, public_url, backend_port)

    def label_studio_stopped(self) -> None:
        """Call it only once every submission has been copied."""
        self._database.query("UPDATE workspace SET stopped_cleanly = 1")

    def backend_started(self, url: str, studio_links: str) -> None:
        self._database.query("UPDATE workspace SET backend_url = ?, studio_links = ?", url, studio_links)

    def backend_stopped(self) -> None:
        self._database.query("UPDATE workspace SET backend_url = ''")

    @property
    def folder(self) -> Path | None:
        """Where the workspace was last used. A copy of the store still names the original's folder."""
        folder = self._database.query("SELECT folder FROM workspace")[0][0]
        return Path(folder) if folder else None

    def move_to(self, folder: Path) -> None:
        self._database.query("UPDATE workspace SET folder = ?", str(folder))

    @property
    def id(self) -> str:
        """Shared by a workspace and its copies."""
        return str(self._database.query("SELECT id FROM workspace")[0][0])

    def become_copy_of(self, original: "WorkspaceRecord") -> None:
        self._database.query("UPDATE workspace SET id = ?, folder = ?", original.id, str(original.folder))

    def is_same_as(self, store: Path) -> bool:
        """Whether another store file is of this workspace. It is only read."""
        return read_only(store, "SELECT id FROM workspace") == [(self.id,)]

    def names(self) -> list[str]:
        return [row[0] for row in self._database.query("SELECT name FROM dictionaries ORDER BY name")]

    def owner_of(self, project: int, server: str) -> tuple[str, Kind] | None:
        """The dictionary and kind of a Label Studio project. Those of `server` come first."""
        rows = self._database.query(
            "SELECT dictionary, kind FROM projects JOIN dictionaries ON name = dictionary "
            "WHERE id = ? ORDER BY server = ? DESC",
            *(project, server),
        )
        return (rows[0][0], Kind(rows[0][1])) if rows else None
