"""Stored replies, prices and the budget."""

import threading
import time
from dataclasses import replace

import pytest

from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind
from dictionary.settings import Settings
from ml_backend.calls import Caller, Halt, run_all
from studio.store import replies
from studio.store.database import Database
from tests.providers import WIRES, in_turn, raw, request, scan
from tests.standin import OPENROUTER_COST, Fault

GPT_CALL = 0.045  # 3,000 tokens in at $5 a million and 1,000 out at $30.


@pytest.fixture(autouse=True)
def any_answer(server):
    server.answer = lambda seen: "ok"


def test_a_stored_reply_is_free_and_fresh_replaces_only_a_failed_one(server, caller, database):
    server.answer = in_turn("first", "second")
    assert [caller().ask("openai", request()).text for _ in range(2)] == ["first", "first"]
    assert caller().spent() == pytest.approx(GPT_CALL)
    first = caller().ask("openai", request(), fresh=True)
    assert first.text == "first"
    caller().reject(first, FailureKind.LOOPING())
    assert caller().ask("openai", request(), fresh=True).text == "second"
    assert caller(max_cost=0).ask("openai:gpt-5.5", request()).text == "second"
    assert replies.totals(database, "book") == replies.Totals(2, 6000, 2000, pytest.approx(2 * GPT_CALL))
    assert replies.totals(database, "other") == replies.Totals()


def test_the_key_covers_image_prompt_model_settings_and_sample(server, caller):
    asker, first = caller(), replace(request(), parts=(scan(1),))
    changes = [{"parts": (scan(2),)}, {"shared": ("a",)}, {"instructions": "b"}, {"effort": "high"}]
    for change in [{}, *changes, {"sample": 1}, {"name": "only renamed"}]:
        asker.ask("openai", replace(first, **change))
    asker.ask("openai:gpt-6-luna", first)
    assert len(server.seen) == 7


@pytest.mark.parametrize("fresh", [False, True])
def test_eight_requests_at_once_make_one_call(server, database, fresh):
    together = threading.Barrier(8)
    server.answer = lambda seen: time.sleep(0.3) or "ok"

    def ask(_):
        own = Caller(Database(database.path), "book", Settings())
        together.wait()
        return own.ask("openai", request(), fresh=fresh).text

    assert list(run_all(range(8), ask, 8)) == ["ok"] * 8
    assert len(server.seen) == 1


def test_prices(server, caller):
    assert caller().ask("gemini", request()).cost == pytest.approx(0.0045)  # Thoughts count as output.
    assert caller().ask(WIRES[2], request()).cost == OPENROUTER_COST
    assert caller(max_cost=0).ask("compatible:own", request()).cost == 0


@pytest.mark.parametrize(("spec", "name"), [("gemini", "serviceTier"), ("openai", "service_tier")])
def test_flex_is_asked_for_and_costs_half(server, caller, spec, name):
    assert caller(flex=True).estimate(spec, "transcript", 9) == caller().estimate(spec, "transcript", 9) / 2
    assert caller(flex=True).ask(spec, request("a")).cost == caller().ask(spec, request("b")).cost / 2
    assert [seen.body.get(name) for seen in server.seen] == ["flex", None]


def test_the_estimate_follows_what_this_book_has_cost(server, caller):
    assert caller().estimate("local", "transcript", 100) == 0
    assert caller().estimate("openai", "transcript", 100) == pytest.approx(14)
    assert not server.seen
    caller().ask("openai", request())
    assert caller().estimate("openai", "transcript", 100) == pytest.approx(100 * GPT_CALL)


@pytest.mark.slow
def test_callers_that_share_a_store_share_the_budget(server, database):
    callers = [Caller(Database(database.path), "book", Settings(max_cost=3, concurrency=16)) for _ in "abc"]
    server.answer = lambda seen: time.sleep(0.1) or "ok"
    with pytest.raises(Halt, match=r"budget of \$3.00"):
        list(run_all(range(500), lambda n: callers[n % 3].ask("openai", request(str(n))), 24))
    assert 3 - GPT_CALL < callers[0].spent() <= 3
    assert server.most_at_once > 1


def test_a_call_that_ends_while_the_next_is_weighed_does_not_stop_the_run(caller, database, monkeypatch):
    """Before any call has ended a page is taken to cost $0.14, which does not fit beside the first's cost."""
    first = replies.begin(database, replies.Call("book", "first", "transcript", "p1", "openai:gpt-5.5", 0, 1))
    ending = replies.Ending("complete", "", 1, GPT_CALL)
    finishing = threading.Thread(target=replies.finish, args=(database, first, ending))
    recent_costs = replies.recent_costs

    def then_the_first_ends(*arguments):
        costs = recent_costs(*arguments)
        if not finishing.ident:
            finishing.start()
            finishing.join(0.2)
        return costs

    monkeypatch.setattr(replies, "recent_costs", then_the_first_ends)
    assert caller(max_cost=0.15).ask("openai", request()).text == "ok"


def test_a_budget_below_one_call_makes_none(server, caller):
    with pytest.raises(Halt, match="--max-cost"):
        caller(max_cost=0.01).ask("openai", request())
    assert not server.seen


def test_a_call_whose_process_died_counts_as_an_ordinary_one(caller, database):
    replies.begin(database, replies.Call("book", "dead", "transcript", "p1", "openai:gpt-5.5", 0.9, 5))
    with pytest.raises(Halt, match=r"\$0.90 is spent"):
        caller(max_cost=1).ask("openai", request())
    assert caller(max_cost=2).ask("openai", request()).text == "ok"
    assert replies.totals(database, "book").unpriced_calls == 1


def test_the_running_total_counts_each_call_once_in_whatever_order_they_end(database):
    charges = replies.Charges(database, "book")
    calls = [
        replies.begin(database, replies.Call(book, str(number), "transcript", "p1", "openai", 100, 500))
        for number, book in enumerate(["book", "book", "other", "book"])
    ]
    assert charges.total() == 0
    for index, cost, total in [(3, 1, 1), (2, 50, 1), (0, None, 101), (1, 10, 111)]:
        replies.finish(database, calls[index], replies.Ending("complete", "", 1, cost))
        assert charges.total() == charges.total() == replies.charged(database, "book") == total


def test_replies_without_usage_do_not_slip_past_the_budget(server, caller, database):
    server.answer = lambda seen: Fault("no usage", "ok")
    with pytest.raises(Halt):
        list(run_all(range(50), lambda n: caller(max_cost=0.5).ask("openai", request(str(n))), 1))
    assert replies.totals(database, "book").unpriced_calls == len(server.seen) == 3


@pytest.mark.parametrize(
    ("spec", "body", "cost"),
    [
        ("gemini", {"usageMetadata": {"promptTokenCount": 2000, "thoughtsTokenCount": 30000}}, 0.091),
        ("openai", {"error": {"code": "server_error"}, "usage": {"output_tokens": 1000}}, 0.03),
        (WIRES[2], {"choices": [{"finish_reason": "error"}], "usage": {"prompt_tokens": 9, "cost": 2}}, 2),
    ],
)
def test_a_billed_try_without_an_answer_is_counted_but_sets_no_estimate(server, caller, spec, body, cost):
    server.answer = in_turn(raw(body), "ok")
    answer = caller().ask(spec, request())
    assert caller().spent() == pytest.approx(cost + answer.cost)
    assert caller().estimate(spec, "transcript", 1) == answer.cost


@pytest.mark.parametrize("fault", [Fault("raw", '{"output": [{"ty'), Fault("raw", "Timeout", status=504)])
def test_tries_that_may_have_been_billed_count_against_the_budget(server, caller, fault):
    server.answer = lambda seen: fault
    with pytest.raises(Halt, match="budget"):
        caller(max_cost=0.3).ask("openai", request())
    assert len(server.seen) == 2


@pytest.mark.parametrize(
    ("flex", "tier", "details", "cost"),
    [
        (False, "default", {"cached_tokens": 1000}, 0.0101),
        (False, "default", {"cache_write_tokens": 1000}, 0.0125),
        (False, "priority", None, 0.024),
        (False, "flex", None, 0.006),
        (True, "default", None, 0.012),
        (False, None, {"cached_tokens": "many", "cache_write_tokens": 1e300}, 0.012),
    ],
)
def test_the_price_follows_the_tier_and_the_cache_that_the_reply_names(
    server, caller, flex, tier, details, cost
):
    usage = {"input_tokens": 1000, "output_tokens": 1000, "input_tokens_details": details}
    server.answer = lambda seen: raw({"status": "completed", "service_tier": tier, "usage": usage})
    assert caller(flex=flex).ask("openai:gpt-6.2-sol", request()).cost == pytest.approx(cost)


def test_an_unknown_price_is_not_taken_for_zero(server, caller, database, monkeypatch):
    assert caller().estimate("openai:gpt-99", "transcript", 10) is None
    caller().ask("openai:gpt-99", request())
    assert replies.totals(database, "book").unpriced_calls == 1
    for spec in ("openai:gpt-99", "mathpix", "compatible:rented"):
        with pytest.raises(HeadwordError, match=f"No price is known for {spec}.*HEADWORD_PRICES"):
            caller(max_cost=5, base_url="https://models.invalid/v1").check(spec)
    monkeypatch.setenv("HEADWORD_PRICES", "openai:gpt-99=1/10, mathpix=0.005")
    assert caller(max_cost=5).ask("openai:gpt-99", request("b")).cost == pytest.approx(0.013)
    assert caller(max_cost=5).estimate("mathpix", "transcript", 100) == pytest.approx(0.5)
    monkeypatch.setenv("HEADWORD_PRICES", "cheap")
    with pytest.raises(HeadwordError, match="SPEC=IN/OUT"):
        caller().check("openai")


def test_openrouter_keeps_a_budget_by_the_cost_it_reports(server, caller):
    asker = caller(max_cost=0.1)
    with pytest.raises(Halt):
        list(run_all(range(50), lambda n: asker.ask("openrouter:new/model", request(str(n))), 8))
    assert asker.spent() == pytest.approx(0.1)
