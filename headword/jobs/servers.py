"""Running the backend, alone or with the workspace's own Label Studio."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import Timeout

from dictionary.errors import HeadwordError
from studio.addresses import checked_url
from studio.client import Client, Unreachable
from studio.connecting import connect
from studio.local import server
from studio.workspace import Workspace

DEFAULT_PORT = 8080
DEFAULT_BACKEND_PORT = 9090


@dataclass(frozen=True)
class Running:
    """The servers that `up` or `serve` has started."""

    workspace: Workspace
    client: Client
    backend_url: str
    process: subprocess.Popen[bytes] | None = None

    @property
    def home_url(self) -> str:
        """The page that lists the dictionaries."""
        return f"{self.workspace.servers.public_url or self.client.url}/headword/"

    def welcome(self) -> str:
        secrets = self.workspace.secrets
        return (
            f"Headword is ready at {self.home_url}\n"
            f"  Email:     {secrets.email}\n"
            f"  Password:  {secrets.password}\n"
            f"  Workspace: {self.workspace.path}\n"
            "Ctrl-C stops it. Your work is kept."
        )

    def wait(self) -> None:
        """Blocks until Ctrl-C. Raises if the local Label Studio stops first."""
        while self.process is None or self.process.poll() is None:
            time.sleep(0.5)
        raise HeadwordError(f"Label Studio stopped. Its log is in {self.workspace.server_folder}.")


@contextmanager
def up(
    workspace: str | Path,
    *,
    port: int | None = None,
    backend_port: int | None = None,
    host: str = "127.0.0.1",
    public_url: str = "",
    announce: Callable[[str], None] = lambda message: None,
) -> Iterator[Running]:
    """A local Label Studio and the backend, for a `with` block. Ports are chosen if not given."""
    space = Workspace(workspace)
    # People and proxies hold on to Label Studio's address, so it only moves before anyone has it.
    port = port or urlsplit(space.servers.local_url).port
    port = port or (DEFAULT_PORT if public_url else server.free_port(host, DEFAULT_PORT, but=backend_port))
    usual = space.servers.backend_port or DEFAULT_BACKEND_PORT
    backend_port = backend_port or server.free_port("127.0.0.1", usual, but=port)
    if port == backend_port:
        raise HeadwordError(f"--port and --backend-port must differ, but both are {port}.")
    address = server.Address(port, host, _checked_url(public_url), server.Address(backend_port).url)
    with (
        _alone(space, (host, port, "--port"), ("127.0.0.1", backend_port, "--backend-port")),
        server.running(space, address, announce) as process,
    ):
        space.stand_alone()  # a copy has its own Label Studio from here on
        space.record.label_studio_started(address.url, address.public_url, backend_port)
        client = Client(address.url, space.secrets.token, local=True)
        try:
            with _backend(space, client, "127.0.0.1", backend_port) as url:
                yield Running(space, client, url, process)
        finally:
            _last_copy(space, client)


@contextmanager
def serve(
    workspace: str | Path, *, host: str = "127.0.0.1", port: int = DEFAULT_BACKEND_PORT, public_url: str = ""
) -> Iterator[Running]:
    """The backend alone, for the length of a `with` block. Label Studio may come up later."""
    space, public_url = Workspace(workspace), _checked_url(public_url)
    client = connect(space)
    if client.refusal:
        raise client.refusal
    with suppress(Unreachable):
        client.check()
    with _alone(space, (host, port, "--port")), _backend(space, client, host, port, public_url) as url:
        yield Running(space, client, url)


@contextmanager
def _alone(space: Workspace, *ports: tuple[str, int, str]) -> Iterator[None]:
    """Ports are checked before a new workspace's first file is made."""
    with ExitStack() as stack:
        if not space.exists:
            for port in ports:
                server.require_free(*port)
        try:
            stack.enter_context(space.lock("backend").acquire(timeout=0))
        except Timeout:
            raise HeadwordError(
                f"Headword is already running on the workspace {space.path}. "
                "`headword status --credentials` shows its address and login."
            ) from None
        for port in ports:
            server.require_free(*port)
        yield


@contextmanager
def _backend(space: Workspace, client: Client, host: str, port: int, public_url: str = "") -> Iterator[str]:
    from ml_backend.web.app import create_app, serving
    from ml_backend.workflow.runner import Runner
    from studio.projects import links_given

    runner, url = Runner(space, client), public_url or server.Address(port, host).url
    with serving(create_app(runner, space.secrets.backend), host, port):
        space.record.backend_started(url, links_given())
        runner.start()
        try:
            yield url
        finally:
            runner.stop()
            space.record.backend_stopped()


def _last_copy(space: Workspace, client: Client) -> None:
    """Copies the last submissions. The store is then known to be complete, so `export` needs no server."""
    from ml_backend.workflow.book import Book
    from ml_backend.workflow.sync import catch_up

    with suppress(Unreachable):
        for book in (Book(space, name, client) for name in space.names()):
            if not book.store.record.server:
                catch_up(book)
        space.record.label_studio_stopped()


def _checked_url(url: str) -> str:
    return url and checked_url(url, "--public-url", "https://dictionary.example.org")
