"""What the SDKs and their HTTP client would do if left to themselves."""

import gc
import json
import logging
import threading
import time
from dataclasses import replace

import pytest

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.calls import Denied, check_model, run_all
from ml_backend.engines.faults import Transient
from ml_backend.engines.registry import parse_spec
from tests import standin
from tests.providers import WIRES, in_turn, request, scan
from tests.standin import KEYS, Fault, StandIn

every_service = pytest.mark.parametrize("spec", [*WIRES, "mathpix"])
PAGE = replace(request(), parts=(scan(),))
WORD = "ŋāé"
FOR_ANY_SERVICE = {
    "candidates": [{"content": {"parts": [{"text": WORD}]}, "finishReason": "STOP"}],
    "status": "completed",
    "output": [{"type": "message", "content": [{"type": "output_text", "text": WORD}]}],
    "choices": [{"message": {"content": WORD}, "finish_reason": "stop"}],
    "text": WORD,
}


@pytest.fixture
def engine(server):
    server.answer = lambda seen: "ok"
    return lambda spec: parse_spec(spec).for_task("transcript").build(Settings(base_url=server.base_url))


@every_service
def test_a_reply_is_utf_8_whatever_a_gateway_says(server, engine, spec):
    body = json.dumps(FOR_ANY_SERVICE, ensure_ascii=False)
    latin = {"Content-Type": "application/json; charset=ISO-8859-1"}
    server.answer = in_turn(Fault("raw", body, headers=latin), Fault("raw", "\ufeff" + body, status=203))
    assert [WORD in engine(spec).complete(PAGE).text for _ in range(2)] == [True, True]


@every_service
def test_a_page_for_this_machine_never_goes_through_a_proxy(engine, monkeypatch, spec):
    with StandIn(lambda seen: "from the proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", "socks5"))
        monkeypatch.setenv("no_proxy", "")
        assert "ok" in engine(spec).complete(PAGE).text


@pytest.mark.parametrize(
    ("name", "value"), [("SSL_CERT_FILE", "no-such.pem"), ("HTTPS_PROXY", "gopher://me:secret@proxy.invalid")]
)
def test_bad_network_settings_are_named_before_any_call(monkeypatch, name, value):
    monkeypatch.delenv(name.lower(), raising=False)
    monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(HeadwordError, match=name) as raised:
        check_model("compatible:a", Settings(base_url="https://models.invalid/v1"))
    assert "secret" not in str(raised.value)


def test_spaces_that_keep_the_line_open_do_not_extend_the_time_limit(engine, monkeypatch):
    def trickle(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 200\r\n\r\n")
        for _ in range(200):
            handler.wfile.write(b" ")
            time.sleep(0.02)

    monkeypatch.setattr(standin._Handler, "do_POST", trickle)
    monkeypatch.setenv("HEADWORD_TIMEOUT", "0.2")
    with pytest.raises(Transient, match="timed out"):
        engine(WIRES[2]).complete(PAGE)


def test_gemini_has_a_short_limit_for_connecting_and_tells_the_server_the_long_one(server, engine):
    gemini, sent = engine("gemini"), []
    gemini.http.event_hooks["request"].append(sent.append)
    gemini.complete(PAGE)
    assert sent[0].extensions["timeout"] == {"connect": 15, "read": 600, "write": 600, "pool": 600}
    assert server.seen[0].headers["x-server-timeout"] == "600"


def test_more_calls_at_once_than_the_usual_pool_holds(server, engine):
    together, gemini = threading.Barrier(101, timeout=30), engine("gemini")
    gemini.complete(request())
    server.answer = lambda seen: str(together.wait())
    assert len(set(run_all(range(101), lambda _: gemini.complete(request()).text, 101))) == 101


def test_a_call_outlives_the_sdk_client_that_began_it(server, engine, monkeypatch):
    """From Python 3.12 on, each thread that starts at once builds a client, and all but one are dropped."""
    monkeypatch.setenv("HEADWORD_TIMEOUT", "10")
    gemini = engine("gemini")

    def answer(seen):
        del gemini._client
        gc.collect()
        time.sleep(0.05)
        return "ok"

    server.answer = answer
    assert gemini.complete(PAGE).text == "ok" and not gemini.http.is_closed


@every_service
def test_connections_are_closed_with_their_engine(engine, spec):
    service = engine(spec)
    service.complete(PAGE)
    http = service.http
    del service
    assert http.is_closed


def test_googles_variables_do_not_change_the_call(server, engine, monkeypatch, tmp_path):
    switches = {"HTTP_CLIENT": "httpx", "CLIENT_MODE": "record", "API_VERSION": "v1", "USE_VERTEXAI": "1"}
    for name, value in (switches | {"REPLAYS_DIRECTORY": str(tmp_path)}).items():
        monkeypatch.setenv(f"GOOGLE_GENAI_{name}", value)
    monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", f"{server.url}/vertex")
    gemini = engine("gemini")
    assert not gemini._client.vertexai
    server.answer = in_turn(Fault("drop"), "ok")
    with pytest.raises(Transient, match="connection broke"):
        gemini.complete(PAGE)
    assert gemini.complete(PAGE).text == "ok" and not list(tmp_path.iterdir())


def test_an_openai_account_is_trimmed_like_its_key(server, engine, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1\r")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "")
    engine("openai").complete(PAGE)
    headers = server.seen[0].headers
    assert headers["openai-organization"] == "org-1" and "openai-project" not in headers


@pytest.mark.parametrize(
    ("spec", "variables"),
    [
        ("gemini:gemini 3 flash", {}),
        ("gemini", {"GEMINI_API_KEY": "auth_tokens/secret"}),
        ("openai", {"OPENAI_ORG_ID": "secret é"}),
        ("openai", {"OPENAI_CUSTOM_HEADERS": "X-Gateway: secret\rmore"}),
    ],
)
def test_a_request_that_cannot_be_made_stops_the_run_at_no_cost(
    server, caller, database, monkeypatch, spec, variables
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(Denied) as raised:
        caller().ask(spec, PAGE)
    assert "secret" not in str(raised.value) and not server.seen
    assert [tuple(row) for row in database.query("SELECT stop, cost FROM calls")] == [("error", 0)]


@every_service
def test_debug_logs_hold_neither_key_nor_page(server, engine, caplog, spec):
    server.answer = in_turn(Fault("bad request"), "ok")
    with caplog.at_level(logging.DEBUG), caplog.at_level(logging.DEBUG, "openai"):
        for _ in range(2):
            engine(spec).complete(replace(PAGE, instructions="restricted"))
    assert "HTTP Request" in caplog.text
    assert not any(text in caplog.text for text in (*KEYS.values(), "restricted", "base64"))
