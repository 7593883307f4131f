"""The addresses of servers, as people type them."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from dictionary.errors import HeadwordError


def checked_url(url: str, name: str, example: str) -> str:
    """An HTTP address without its last slash. The error does not repeat it: it may hold a password."""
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


def with_dotted_host(url: str, caller_url: str) -> str:
    """The URL in a form that Label Studio, at `caller_url`, takes for a webhook.

    It refuses a host name with no dot, such as a container's, so that name gives way to its IP address.
    """
    parts = urlsplit(url)
    if "." in (host := parts.hostname or "") or ip_of(url):
        return url
    with suppress(OSError, UnicodeError):
        address, caller = ip_address(socket.gethostbyname(host)), ip_of(caller_url)
        # A machine's own name often stands for loopback, which means nothing on another machine.
        if parts.scheme == "http" and (not address.is_loopback or (caller and caller.is_loopback)):
            return parts._replace(netloc=f"{address}:{parts.port or 80}").geturl()
    raise HeadwordError(
        f"Label Studio takes no webhook to {host}, a host name with no dot, so submissions are picked up by "
        "polling. Give --public-url this machine's full name or its IP address."
    )
