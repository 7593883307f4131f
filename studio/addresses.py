"""The addresses of servers, as people type them."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from dictionary.errors import HeadwordError


def checked_url(url: str, name: str, example: str) -> str:
    """Without its last slash. The error does not repeat it, since it may hold a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url.rstrip("/")
    raise HeadwordError(
        f"Set {name} to the server's address, with its http:// or https://, such as {example}."
    )


def ip_of(url: str) -> IPv4Address | IPv6Address | None:
    """The IP address that a URL names, with `localhost` as loopback. None for any other host name."""
    try:
        host = urlsplit(url.strip()).hostname or ""
        return ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return None
