"""The client against replies that a healthy Label Studio does not give."""

from uuid import uuid4

import pytest
from httpx import Response

from studio.client import Client, StudioError, Unreachable
from tests.proxy import HANG_UP, Proxy

KEY = "0123456789" * 4
FINE = Response(200, json={"id": 1})


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", (taken := []).append)
    return taken


@pytest.fixture
def proxy(pauses):
    with Proxy("") as running:
        yield running


def answering(proxy, *replies, local=False):
    """A client that gets these replies, and then the last one for ever."""
    proxy.intercept = lambda seen: replies[min(len(proxy.seen), len(replies)) - 1]
    return Client(proxy.url, KEY, local=local)


def failure(client, method="GET"):
    with pytest.raises(StudioError) as raised:
        client.send(method, "/api/x", {})
    return raised.value


@pytest.mark.parametrize("fault", [HANG_UP, Response(500), Response(502, html="<h1>Bad Gateway</h1>")])
def test_only_what_cannot_arrive_twice_is_repeated(proxy, fault):
    assert answering(proxy, fault, FINE).get("/api/x") == {"id": 1}
    proxy.seen.clear()
    failure(answering(proxy, fault, FINE), "POST")
    assert len(proxy.seen) == 1


def test_a_rate_limit_is_waited_out(proxy, pauses):
    limits = [Response(429, headers={"Retry-After": seconds}) for seconds in ("7", "86400", "soon")]
    assert answering(proxy, *limits, FINE).send("POST", "/api/x", {}) == {"id": 1}
    assert pauses == [7, 60, 3]


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_proxy_with_no_server_behind_it_counts_as_no_server(proxy, status):
    assert isinstance(failure(answering(proxy, Response(status))), Unreachable)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(200), "does not answer like Label Studio"),
        (Response(200, html="<form>Sign in</form>"), "does not answer like Label Studio"),
        (Response(301, headers={"Location": "https://example.org/api/x?a"}), "https://example.org/api/x."),
        (Response(413, html="<h1>Too Large</h1>"), "client_max_body_size"),
        (Response(403, text=f"no entry for {KEY}"), "no entry for …"),
        (Response(400, json=["a list"]), "a list"),
    ],
)
def test_a_refusal_names_its_cause(proxy, reply, cause):
    assert cause in str(failure(answering(proxy, reply))) and len(proxy.seen) == 1


def test_one_fault_reads_the_same_each_time(proxy):
    """The backend logs a message again whenever it changes."""
    body = {"detail": "Validation error", "exc_info": "x" * 400, "validation_errors": {"title": ["Too long"]}}
    client = answering(proxy, *(Response(400, json={"id": str(uuid4())} | body) for _ in range(2)))
    [message] = {str(failure(client)) for _ in range(2)}
    assert "Too long" in message


def test_the_workspaces_own_token_is_not_looked_for_in_the_environment(proxy):
    assert "secrets.yaml" in str(failure(answering(proxy, Response(401), local=True)))


def test_a_deletion_whose_reply_was_lost_is_done(proxy):
    answering(proxy, HANG_UP, Response(404)).delete("/api/x")
    assert len(proxy.seen) == 2
