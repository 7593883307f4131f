"""Errors whose cause or remedy is particular to one service."""

import json

import pytest

from ml_backend.calls import Denied, Halt, failure_of
from ml_backend.engines.faults import storable
from tests.providers import request
from tests.standin import KEYS, Fault


def error(status, message, sent_with=None, **more):
    body = json.dumps({"error": {"code": status, "message": message, **more}})
    return lambda seen: Fault("raw", body, status=sent_with or status)


@pytest.mark.parametrize("sent_with", [400, 200])
@pytest.mark.parametrize(
    "raw",
    [
        "image exceeds 5 MB",
        {"message": "image exceeds 5 MB"},
        json.dumps({"type": "error", "error": {"message": "image exceeds\n5 MB"}}),
    ],
)
def test_openrouter_passes_on_the_hosts_own_reason(server, caller, raw, sent_with):
    metadata = {"raw": raw, "provider_name": "Anthropic"}
    server.answer = error(400, "Provider returned error", sent_with, metadata=metadata)
    failure = str(failure_of(caller().ask("openrouter:a/b", request())))
    assert failure.endswith("Provider returned error (Anthropic: image exceeds 5 MB)")


def test_a_key_in_the_hosts_reason_is_hidden(server, caller):
    server.answer = error(400, "Provider returned error", metadata={"raw": f"Bad: {KEYS['openrouter']}"})
    assert str(failure_of(caller().ask("openrouter:a/b", request()))).endswith("(the host: Bad: [key])")


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (404, "No endpoints found matching your data policy (Zero data retention)."),
        (404, "No endpoints available matching your guardrail restrictions and data policy."),
        (404, "0 endpoints out of 2 requested are available. ZDR violation (guardrail): 2 excluded"),
        (404, "No allowed providers are available for the selected model."),
        (503, "There is no available model provider that meets your routing requirements"),
    ],
)
def test_a_model_with_no_host_that_keeps_no_data_stops_everything(server, caller, status, message):
    server.answer = error(status, message, metadata={"failed_step": "data_policy"})
    with pytest.raises(Denied, match=r"no host for a/b that keeps no data.*Name a model"):
        caller().ask("openrouter:a/b", request())
    assert len(server.seen) == 1


def test_a_free_gemini_key_is_told_what_helps_when_it_has_no_quota_at_all(server, caller):
    message = "Quota exceeded for metric: generate_content_free_tier_requests, limit: 0. Please retry in 5s."
    server.answer = error(429, message, details=[{"retryDelay": "5s"}])
    with pytest.raises(Halt, match=r"waiting will not help.*billing.*gemini:gemini-3-flash.*--fields-model"):
        caller().ask("gemini:gemini-3.1-pro-preview", request())
    assert len(server.seen) == 1


def test_half_a_surrogate_pair_costs_no_other_character():
    assert storable("\ufeffa\ud800b\udc00\U00012000\ud800") == "\ufeffa\ufffdb\ufffd\U00012000\ufffd"
