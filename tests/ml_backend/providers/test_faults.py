"""Each way a provider fails, through each SDK."""

import socket
import threading
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from dictionary.outcomes import may_clear
from ml_backend.calls import Denied, Halt, failure_of, run_all
from ml_backend.calls import caller as caller_module
from ml_backend.calls.pacing import Gate
from ml_backend.engines.base import Stop
from ml_backend.engines.faults import ServiceError, Transient
from studio.store.replies import totals
from tests.providers import QUICK, WIRES, in_turn, raw, request, scan
from tests.standin import Fault

every_wire = pytest.mark.parametrize("spec", WIRES)
PASSING = [
    *map(Fault, ["rate limit", "server error", "error in 200", "html", "drop"]),
    *(Fault("raw", body) for body in ["", "null", "{}", '{"choices": [], "candidates": [], "output": 3}']),
    Fault("raw", "<h1>Bad gateway</h1>", status=502),
    Fault("raw", "<h1>Passerelle d\udce9faillante</h1>", status=502),
    Fault("raw", '{"candidates": [{"content'),
    Fault("raw", "{}", headers={"Content-Length": 99, "Connection": "close"}),
    Fault("raw", "{}", headers={"Content-Encoding": "gzip"}),
    Fault("server error", "half a pair: \ud800"),
    raw([{"error": {"status": "CANCELLED"}}], 499),
]


@every_wire
def test_passing_faults_are_tried_again(server, caller, database, spec):
    asker = caller()
    for number, fault in enumerate(PASSING):
        server.answer = in_turn(fault, "ok")
        assert asker.ask(spec, request(str(number))).text == "ok", fault
    assert len(server.seen) == totals(database, "book").calls == 2 * len(PASSING)


@every_wire
def test_a_timeout_is_tried_again(server, caller, database, monkeypatch, spec):
    monkeypatch.setenv("HEADWORD_TIMEOUT", "1")
    tried_again = threading.Event()

    def answer(seen):
        tried_again.wait(10) if len(server.seen) == 1 else tried_again.set()
        return "ok"

    server.answer = answer
    assert caller().ask(spec, request()).text == "ok"
    assert database.query("SELECT detail FROM calls")[0][0] == "timed out"


@every_wire
def test_a_fault_that_outlasts_the_tries_is_not_stored_as_the_answer(server, caller, spec):
    server.answer = lambda seen: Fault("server error")
    failure = failure_of(caller().ask(spec, request()))
    assert "HTTP 503" in str(failure) and may_clear(failure) and len(server.seen) == QUICK.tries
    server.answer = lambda seen: "ok"
    assert caller().ask(spec, request()).text == "ok"


@every_wire
def test_final_faults_are_recorded_with_their_cost_and_never_asked_twice(server, caller, database, spec):
    refused = Stop.BLOCKED if spec == "gemini" else Stop.REFUSED
    stops = {"cut off": Stop.CUT_OFF, "blocked": Stop.BLOCKED, "prompt blocked": Stop.BLOCKED}
    asker = caller()
    server.answer = lambda seen: Fault(seen.parts[-1], "so far")
    for kind, stop in (stops | {"refused": refused}).items():
        reply = asker.ask(spec, request(kind))
        assert reply.stop is stop and reply.detail and not may_clear(failure_of(reply))
        assert asker.ask(spec, request(kind)) == reply
    rows = database.query("SELECT stop, output_tokens, cost FROM calls")
    assert len(server.seen) == len(rows) == 4
    assert all(row["output_tokens"] and (row["cost"] > 0 or "compatible" in spec) for row in rows)


@every_wire
def test_a_bad_request_fails_its_page_at_once(server, caller, spec):
    server.answer = lambda seen: Fault("bad request", "The image is too small.")
    assert str(failure_of(caller().ask(spec, request()))) == "error: HTTP 400: The image is too small."
    assert len(server.seen) == 1


@every_wire
@pytest.mark.parametrize(
    ("kind", "error", "message"),
    [("bad key", Denied, "_API_KEY"), ("no model", Denied, "model's name"), ("quota", Halt, "is spent")],
)
def test_a_bad_key_or_spent_quota_stops_everything_at_once(server, caller, spec, kind, error, message):
    server.answer = lambda seen: Fault(kind)
    asker = caller(concurrency=2)
    with pytest.raises(error, match=message):
        list(run_all(range(100), lambda number: asker.ask(spec, request(str(number))), 2))
    assert len(server.seen) <= 2


@pytest.mark.parametrize(
    ("spec", "fault", "message"),
    [
        ("gemini", raw({"error": {"message": "API key expired. Please renew it."}}, 400), "GEMINI_API_KEY"),
        ("gemini", raw({"candidates": [{"finishReason": "PUP_LIMITED_DISABLED"}]}), "disabled the account"),
        ("gemini", Fault("raw", '<a href="/web_policy">Blocked</a>', status=403), "HTTP 403"),
        ("openai", Fault("raw", "Proxy Authentication Required", status=407), "HTTP 407"),
        ("openai", raw({"status": "failed", "error": {"code": "data_residency_mismatch"}}), "residency"),
        ("openai", raw({"error": {"message": "Not here.", "param": "service_tier"}}, 400), "--flex"),
        ("compatible:a", raw({"error": {"message": "image input is not supported"}}, 500), "image input"),
    ],
)
def test_what_would_befall_every_page_fails_none_and_is_not_stored(server, caller, spec, fault, message):
    server.answer = in_turn(fault, "ok")
    with pytest.raises(Denied, match=message):
        caller().ask(spec, request())
    assert caller().ask(spec, request()).text == "ok"


@pytest.mark.parametrize(
    ("spec", "body", "stop"),
    [
        ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS", "content": {"role": "model"}}]}, "cut off"),
        ("gemini", {"candidates": [{"finishReason": "NOT_YET_INVENTED"}]}, "blocked"),
        ("openai", {"status": "incomplete", "output": None}, "cut off"),
        ("openai", {"status": "cancelled", "output": []}, "error"),
        ("compatible:a", {"choices": [{"finish_reason": "content_filter", "message": None}]}, "blocked"),
        ("compatible:a", {"choices": [{"message": {"refusal": "No \ud800"}}], "usage": None}, "refused"),
    ],
)
def test_an_ending_without_text_is_not_asked_again(server, caller, spec, body, stop):
    server.answer = lambda seen: raw(body)
    reply = caller().ask(spec, request())
    assert (reply.text, reply.stop, len(server.seen)) == ("", stop, 1)


@every_wire
def test_a_key_that_expires_in_a_run_loses_no_reply(server, caller, spec):
    server.answer = in_turn("first", Fault("bad key"), "second")
    asker = caller()
    with pytest.raises(Denied, match="refused the key"):
        list(run_all("ab", lambda text: asker.ask(spec, request(text)), 1))
    assert [caller().ask(spec, request(text)).text for text in "ab"] == ["first", "second"]
    assert len(server.seen) == 3


def test_errors_inside_a_reply_of_status_200(server, caller):
    broken = {"choices": [{"message": {"content": "half"}, "finish_reason": "error"}]}
    server.answer = in_turn(raw(broken), "ok")
    assert caller().ask(WIRES[2], request()).text == "ok"
    server.answer = in_turn(Fault("raw", '{"error": {"code": 403, "message": "Your input was flagged"}}'))
    assert caller().ask(WIRES[2], request("b")).stop is Stop.BLOCKED
    server.answer = in_turn(Fault("raw", '{"status": "failed", "error": {"code": "invalid_image"}}'))
    assert caller().ask("openai", request()).stop is Stop.ERROR
    server.answer = in_turn(Fault("raw", '{"error": {"code": 402, "message": "No credit"}}'))
    with pytest.raises(Halt, match="No credit"):
        caller().ask(WIRES[2], request("c"))


@every_wire
def test_the_wait_that_a_provider_asks_for_is_kept(server, caller, spec):
    times = []
    answers = in_turn(Fault("rate limit", wait=0.2), "ok")
    server.answer = lambda seen: times.append(time.monotonic()) or answers(seen)
    caller().ask(spec, request())
    assert times[1] - times[0] >= 0.2


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        ({}, {"retry-after-ms": "1500", "retry-after": "2"}, 1.5),
        ({"message": "Please try again in 250ms."}, {}, 0.25),
        ({"message": "Please retry in 23.5s."}, {}, 23.5),
        ({}, {"retry-after": formatdate(0, usegmt=True)}, 0),
        ({}, {"retry-after": "Fri Jan  1 00:00:30 2100", "date": "Fri, 01 Jan 2100 00:00:00 GMT"}, 30),
        ({}, {"retry-after": "soon"}, None),
    ],
)
def test_other_ways_of_saying_wait(body, headers, seconds):
    with pytest.raises(Transient) as raised:
        ServiceError(429, body, headers).settle("A service", "KEY", "")
    assert raised.value.wait == seconds


def test_waits_double_and_an_hour_long_one_stops_the_run(server, caller, monkeypatch):
    waits = []
    monkeypatch.setattr(caller_module, "pause", waits.append)
    unsaid = [Fault("server error", wait=wait) for wait in (None, 0, None, 0)]
    server.answer = in_turn(*unsaid, Fault("rate limit", wait=3600))
    with pytest.raises(Halt, match="60 minutes"):
        caller().ask("openai", request())
    assert waits == pytest.approx([0.001, 0.002, 0.004, 0.008], rel=0.26)


def test_an_outage_stops_the_run_instead_of_failing_every_page(server, caller):
    server.answer = lambda seen: Fault("server error")
    asker, failed = caller(), []
    with pytest.raises(Halt, match="stopped answering"):
        failed += run_all(range(100), lambda number: asker.ask("openai", request(str(number))), 1)
    assert len(failed) == 4


def test_a_server_that_is_not_running_stops_the_run(caller):
    with socket.socket() as ours:  # Bound, so that the port is nobody else's, but not listening.
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(Halt, match="Cannot connect"):
            caller(base_url=f"http://127.0.0.1:{ours.getsockname()[1]}/v1").ask("compatible:a", request())


def test_a_crash_of_the_local_engine_fails_one_page(caller, monkeypatch):
    monkeypatch.setattr("ml_backend.engines.local.LocalEngine.complete", lambda self, request: 1 / 0)
    assert "ZeroDivisionError" in str(failure_of(caller().ask("local", replace(request(), parts=(scan(),)))))


def test_a_burst_of_rate_limits_halves_concurrency_once_and_successes_restore_it():
    gate, sent = Gate(16), time.monotonic() - 1
    for _ in range(16):
        gate.slow_down(sent, 0)
    assert gate.limit == 8
    gate.slow_down(time.monotonic(), 0)
    assert gate.limit == 4
    for _ in range(130):
        gate.answered()
    assert gate.limit == 16


def test_concurrency_settles_at_what_the_provider_allows(server, caller):
    places, turned_away = threading.Semaphore(3), []

    def answer(seen):
        if not places.acquire(blocking=False):
            turned_away.append(seen)
            return Fault("rate limit", wait=0.02)
        time.sleep(0.03)
        places.release()
        return "ok"

    server.answer, asker = answer, caller(concurrency=16)
    replies = run_all(range(80), lambda number: asker.ask("compatible:a", request(str(number))), 16)
    assert [reply.text for reply in replies] == ["ok"] * 80
    assert len(turned_away) < 50
