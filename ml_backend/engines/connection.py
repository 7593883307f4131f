"""The HTTP client that every SDK is given, so that all services fail, wait and decode alike."""

import time
from contextlib import closing
from typing import Any

import httpx2

from dictionary.errors import HeadwordError
from ml_backend.engines.faults import Denied, ServiceError, Transient, json_or_text
from studio.addresses import ip_of

CONNECT_TIMEOUT = 15.0


class Connection(httpx2.Client):
    """Returns only successes, with status 200. Anything else is a ServiceError, Transient or Denied."""

    def __init__(self, url: str, seconds: float) -> None:
        self._seconds = seconds
        limits = httpx2.Limits(max_connections=None)  # The caller's gate counts them.
        try:
            # A client with its own transport takes no proxy, which would carry pages off this machine.
            direct = httpx2.HTTPTransport(limits=limits) if _is_this_machine(url) else None
            super().__init__(transport=direct, limits=limits)
        except OSError as error:
            raise HeadwordError(f"Cannot read the certificates that SSL_CERT_FILE names: {error}.") from None
        except (ImportError, ValueError, httpx2.InvalidURL):  # Their text can quote the proxy's password.
            raise HeadwordError(
                "Cannot use the proxy that HTTPS_PROXY, HTTP_PROXY or ALL_PROXY names. Give an http:// "
                "address, or install socksio for a socks5:// one."
            ) from None

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        request.extensions["timeout"] = httpx2.Timeout(self._seconds, connect=CONNECT_TIMEOUT).as_dict()
        options |= {"stream": True, "follow_redirects": False}  # A redirect would take a key's header along.
        deadline = time.monotonic() + self._seconds
        try:
            with closing(super().send(request, **options)) as response:
                text = _text_of(response, deadline)
        except httpx2.RequestError as error:
            raise _fault(error) from None
        if not response.is_success:
            raise ServiceError(response.status_code, json_or_text(text), response.headers)
        return httpx2.Response(200, text=text, request=request)


def _text_of(response: httpx2.Response, deadline: float) -> str:
    """JSON is UTF-8, whatever charset a gateway declares."""
    chunks = []
    for chunk in response.iter_bytes():
        # httpx2 limits only each silence, and some services send spaces to keep the line open.
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("no reply in time")
        chunks.append(chunk)
    return b"".join(chunks).decode("utf-8-sig", "replace")


def _fault(error: httpx2.RequestError) -> Exception:
    """The error's own text is never told: it can quote a header."""
    if isinstance(error, httpx2.LocalProtocolError):
        return Denied("A header set in the environment holds a line break or another forbidden character.")
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Transient("cannot connect", "unreachable")
    if isinstance(error, httpx2.TimeoutException):
        return Transient("timed out", "timeout")
    return Transient(f"the connection broke ({type(error).__name__})", "broken")


def _is_this_machine(url: str) -> bool:
    address = ip_of(url)
    return address is not None and (address.is_loopback or address.is_unspecified)
