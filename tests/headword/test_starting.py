"""`up` as far as it goes without Label Studio: its ports, and the signals that end it."""

import signal
import socket
import sys
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import pytest

from dictionary.errors import HeadwordError
from headword.jobs import servers
from headword.terminal import until_interrupted
from studio.local import server
from studio.workspace import Workspace


@pytest.fixture
def busy(monkeypatch):
    """A port in use, which is also the default for both servers."""

    @contextmanager
    def backend(space, client, host, port):
        yield server.Address(port, host).url

    monkeypatch.setattr(server, "running", lambda *arguments: nullcontext())
    monkeypatch.setattr(servers, "_backend", backend)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        monkeypatch.setattr(servers, "DEFAULT_PORT", port)
        monkeypatch.setattr(servers, "DEFAULT_BACKEND_PORT", port)
        yield port


def test_a_new_workspace_takes_free_ports_and_keeps_them(busy, tmp_path):
    with servers.up(tmp_path) as first:
        assert len({first.client.url, first.backend_url, server.Address(busy).url}) == 3
        assert first.client.url in first.welcome()
    with servers.up(tmp_path) as second:
        assert (second.client.url, second.backend_url) == (first.client.url, first.backend_url)


def test_an_address_that_people_have_does_not_move(busy, tmp_path):
    refused = pytest.raises(HeadwordError, match=f"port {busy}.*--port")
    with refused, servers.up(tmp_path, public_url="https://dictionary.example.org"):
        pass
    Workspace(tmp_path).record.label_studio_started(server.Address(busy).url, "", 0)
    with refused, servers.up(tmp_path):
        pass


def test_a_port_that_answers_is_taken_even_if_the_system_lets_us_bind_it(busy, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda address: SimpleNamespace(close=lambda: None))
    with pytest.raises(HeadwordError, match="in use"):
        server.require_free("127.0.0.1", busy, "--port")


@pytest.mark.parametrize(("before", "stops"), [(signal.SIG_DFL, True), (signal.SIG_IGN, False)])
def test_closing_the_terminal_stops_in_good_order_except_under_nohup(before, stops):
    hang_up = signal.SIGBREAK if sys.platform == "win32" else signal.SIGHUP
    handlers = {one: signal.getsignal(one) for one in (signal.SIGINT, signal.SIGTERM, hang_up)}
    signal.signal(hang_up, before)
    stopped = True
    try:
        with until_interrupted():
            signal.raise_signal(hang_up)
            stopped = False
    finally:
        for one, handler in handlers.items():
            signal.signal(one, handler)
    assert stopped == stops
