"""A loopback proxy, for what stands between Headword and a Label Studio on another machine."""

import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote_plus

import httpx

HANG_UP = "hang up"


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes

    def has(self, *parts):
        return all(part in f"{self.method} {unquote_plus(self.target)}" for part in parts)


class Proxy:
    """Serves `upstream` under /studio. `intercept` may answer a request itself, or return HANG_UP."""

    def __init__(self, upstream):
        self.seen, self.intercept, self.clock_ahead = [], lambda seen: None, 0
        self._upstream = httpx.Client(base_url=upstream, trust_env=False, timeout=60)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/studio"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._upstream.close()

    def once(self, *parts, do):
        """Intercept the next request whose method and address hold all these parts."""
        before = self.intercept

        def intercept(seen):
            if not seen.has(*parts):
                return before(seen)
            self.intercept = before
            return do(seen)

        self.intercept = intercept

    def forward(self, seen):
        path = seen.target.removeprefix("/studio")
        return self._upstream.request(seen.method, path, headers=seen.headers, content=seen.body)


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        proxy, body = self.server.proxy, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.seen.append(seen := Seen(self.command, self.path, dict(self.headers), body))
        reply = proxy.intercept(seen) or proxy.forward(seen)
        if reply is HANG_UP:
            return
        self.send_response_only(reply.status_code)
        self.send_header("Date", self.date_time_string(time.time() + proxy.clock_ahead))
        for name in {"content-type", "location", "retry-after"}.intersection(reply.headers):
            self.send_header(name, reply.headers[name])
        self.end_headers()
        self.wfile.write(reply.content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay
