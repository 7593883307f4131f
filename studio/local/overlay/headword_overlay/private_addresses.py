"""The one exception to Label Studio's guard against requests to private addresses: Headword's backend.

Label Studio can only turn the guard off altogether. It checks a URL when that is saved or used, and checks
again at each connection, so a redirect from the backend to another private address is still refused.
"""

import os
import socket
from contextlib import suppress
from importlib import import_module
from typing import Any

from . import Handler

_VARIABLES = ("HEADWORD_BACKEND_URL", "HEADWORD_ALLOWED_BACKENDS")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def allow_backend(respond: Handler) -> Handler:
    """Makes the exception. It is listed as middleware only to be called once Label Studio has loaded."""
    guard: Any = import_module("core.utils.io")
    check_url, guarded = guard.validate_url_for_ssrf, guard._SsrfGuardedConnectionMixin
    connect_guarded = guarded._new_conn

    def check_unless_backend(url: str, block_local_urls: bool = True) -> None:
        check_url(url, block_local_urls and not _is_backend(*_host_and_port(url)))

    def connect(connection: Any) -> Any:
        if _is_backend(connection.host, connection.port):
            return super(guarded, connection)._new_conn()
        return connect_guarded(connection)

    for module in (guard, import_module("webhooks.serializers")):
        vars(module)["validate_url_for_ssrf"] = check_unless_backend
    guarded._new_conn = connect
    return respond


def _is_backend(host: str, port: int) -> bool:
    """Whether it is a backend's own host and port, or that host's IP address."""
    urls = (url for name in _VARIABLES for url in os.environ.get(name, "").split())
    for backend, backend_port in map(_host_and_port, urls):
        with suppress(OSError):  # its name does not resolve while it is down
            if (
                backend
                and port == backend_port
                and (host == backend or host == socket.gethostbyname(backend))
            ):
                return True
    return False


def _host_and_port(url: str) -> tuple[str, int]:
    """A URL's host and port, as the library that makes the request reads them; empty if it cannot."""
    try:
        parts = import_module("urllib3.util").parse_url(url)
    except ValueError:
        return "", 0
    return parts.host or "", parts.port or _DEFAULT_PORTS.get(parts.scheme, 0)
