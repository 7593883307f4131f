"""Installs, starts and stops the local Label Studio, which has a Python environment of its own."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import uv

from dictionary.errors import HeadwordError
from studio.workspace import Workspace

VERSION = "1.23.2"
PREDICT_TIMEOUT = 100
_START_SECONDS = 1200
_PORTS_TRIED = 20
_HERE = Path(__file__).parent
# Label Studio also reads bare names such as HOST and DEBUG, so it inherits nothing but these.
_INHERITED = {
    *("PATH", "HOME", "LANG", "TZ", "TMPDIR", "HEADWORD_ALLOWED_BACKENDS"),
    *("TEMP", "TMP", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
}


@dataclass(frozen=True)
class Address:
    port: int
    host: str = "127.0.0.1"
    public_url: str = ""
    """How browsers on other machines reach it, through a proxy."""
    backend_url: str = ""
    """Where its overlay finds the backend."""

    @property
    def url(self) -> str:
        return f"http://{'127.0.0.1' if self.host == '0.0.0.0' else self.host}:{self.port}"


def require_free(host: str, port: int, option: str) -> None:
    """Label Studio would move to the next port without saying so."""
    if cause := _obstacle(host, port):
        raise HeadwordError(
            f"Cannot listen on port {port} of {host}: {cause}. "
            f"Stop what uses it, or choose another with {option}."
        )


def free_port(host: str, wanted: int, but: int | None = None) -> int:
    """The first free port from `wanted` on, or `wanted` itself if none is near."""
    near = range(wanted, min(wanted + _PORTS_TRIED, 2**16))
    return next((port for port in near if port != but and not _obstacle(host, port)), wanted)


def _obstacle(host: str, port: int) -> str:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        return str(error.strerror).partition(" (")[0]
    # Windows and macOS let us bind one address beside a program that listens on all of them.
    with socket.socket() as probe:
        probe.settimeout(0.1)
        taken = probe.connect_ex(("127.0.0.1" if host == "0.0.0.0" else host, port)) == 0
    return "Address already in use" if taken else ""


def install(announce: Callable[[str], None]) -> str:
    """The interpreter of an environment with Label Studio. Only the first call needs the network."""
    command = [
        uv.find_uv_bin(),
        "tool",
        "run",
        "--python",
        sys.executable,
        "--from",
        f"label-studio=={VERSION}",
    ]
    command += ["--constraints", "constraints.txt"]  # relative, since uv splits this option at spaces
    for network in (["--offline"], []):
        if not network:
            announce(f"Installing Label Studio {VERSION}, once: about 300 MB to download.")
        found = subprocess.run(
            [*command, *network, "python", "-X", "utf8", "-c", "import sys; print(sys.executable)"],
            cwd=_HERE,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if found.returncode == 0:
            return found.stdout.strip()
    raise HeadwordError(
        f"Could not install Label Studio {VERSION}, which needs the network once:\n{found.stderr}"
    )


@contextmanager
def running(
    workspace: Workspace, address: Address, announce: Callable[[str], None]
) -> Iterator[subprocess.Popen[bytes]]:
    """Label Studio, ready for requests. It ends with this block, or with this process."""
    python = install(announce)
    first = "" if workspace.servers.local_url else " Making its database takes about a minute, once."
    announce(f"Starting Label Studio.{first}")
    workspace.images.mkdir(parents=True, exist_ok=True)
    workspace.server_folder.mkdir(mode=0o700, exist_ok=True)
    log_path = workspace.server_folder / "server.log"
    arguments = ["start", "--no-browser", "--internal-host", address.host, "--port", str(address.port)]
    with log_path.open("wb") as log:
        process = subprocess.Popen(
            [python, "-m", "label_studio.server", *arguments, "--enable-legacy-api-token"],
            env=_environment(workspace, address),
            cwd=workspace.server_folder,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Ctrl-C must reach only us: we still need the server for a last copy of the corrections.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    try:
        _wait_until_ready(process, address.url, log_path)
        yield process
    finally:
        process.kill()
        process.communicate()


def _wait_until_ready(process: subprocess.Popen[bytes], url: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as http:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if http.get(f"{url}/health", timeout=60).is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.2)
    raise HeadwordError(f"Label Studio did not start. Its log is {log}.")


def _environment(workspace: Workspace, address: Address) -> dict[str, str]:
    secrets = workspace.secrets
    settings = {
        "BASE_DATA_DIR": str(workspace.server_folder),
        "USERNAME": secrets.email,
        "PASSWORD": secrets.password,
        "USER_TOKEN": secrets.token,
        "DISABLE_SIGNUP_WITHOUT_LINK": "true",
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
        "ML_TIMEOUT_PREDICT": str(PREDICT_TIMEOUT),
        "LOCAL_FILES_SERVING_ENABLED": "true",
        "LOCAL_FILES_DOCUMENT_ROOT": str(workspace.images),
    }
    if address.public_url:
        settings["HOST"] = settings["CSRF_TRUSTED_ORIGINS"] = address.public_url.rstrip("/")
    return {
        **{name: value for name, value in os.environ.items() if name.upper() in _INHERITED},
        **{f"LABEL_STUDIO_{name}": value for name, value in settings.items()},
        "DJANGO_SETTINGS_MODULE": "headword_settings",
        "PYTHONPATH": str(_HERE / "overlay"),
        "PYTHONUTF8": "1",
        "HEADWORD_EXIT_WITH_PARENT": "1",
        "HEADWORD_BACKEND_URL": address.backend_url,
        "HEADWORD_BACKEND_SECRET": secrets.backend,
    }
