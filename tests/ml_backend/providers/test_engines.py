"""What each engine sends, through the real SDKs."""

import json
from dataclasses import replace

import pytest

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.calls import Denied, check_model
from ml_backend.engines.base import Request, Stop, Usage
from ml_backend.engines.registry import parse_spec
from ml_backend.transcription.replies import SCHEMA
from tests.providers import WIRES, as_sent, in_turn, request, scan
from tests.standin import INPUT_TOKENS, KEYS, OUTPUT_TOKENS, Fault, StandIn

FULL = Request("transcript", "p1", "Be exact.", ("Page:", scan(1)), ("Rules.", scan(2), "More."), SCHEMA)


@pytest.mark.parametrize("spec", WIRES)
def test_constant_parts_go_first_and_letters_come_back_unchanged(server, caller, spec):
    server.answer = lambda seen: "ŋa\u0304 𒀭 שָׁלוֹם"
    reply = caller().ask(spec, FULL)
    [seen] = server.seen
    assert seen.parts == [
        "Be exact.",
        "Rules.",
        as_sent(scan(2).data),
        "More.",
        "Page:",
        as_sent(scan(1).data),
    ]
    assert seen.schema == SCHEMA
    assert (reply.text, reply.stop) == ("ŋa\u0304 𒀭 שָׁלוֹם", Stop.COMPLETE)
    assert reply.usage == Usage(INPUT_TOKENS, 0, OUTPUT_TOKENS)


def test_bare_gemini_is_flash_for_transcripts_and_pro_for_fields(server, caller):
    server.answer = lambda seen: "ok"
    for task in ("transcript", "rules", "fields"):
        caller().ask("gemini", replace(request(), task=task))
    assert ["flash" in seen.model for seen in server.seen] == [True, False, False]
    assert all("pro" in seen.model for seen in server.seen[1:])


@pytest.mark.parametrize(
    ("spec", "paid", "is_llm"),
    [
        ("local", False, False),
        ("tesseract:eng+san", False, False),
        ("mathpix", True, False),
        (" Gemini ", True, True),
        ("compatible:qwen3:8b", True, True),
        ("manual:C:\\requests", False, True),
    ],
)
def test_specs(spec, paid, is_llm):
    parsed = parse_spec(spec)
    assert (parsed.paid, parsed.is_llm, str(parsed).lower()) == (paid, is_llm, spec.strip().lower())


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gemeni", "Did you mean gemini"),
        ("gpt-5.5", "Did you mean openai:gpt-5.5"),
        ("", "Use one of: local, "),
        ("openrouter", "openrouter:MODEL"),
        ("local:eng", "Write just local"),
        ("gemini", "Set GEMINI_API_KEY"),
        ("openai", "Set OPENAI_API_KEY"),
        ("openrouter:a/b", "Set OPENROUTER_API_KEY"),
        ("mathpix", "Set MATHPIX_APP_KEY"),
        ("compatible:qwen", "Set --base-url"),
    ],
)
def test_a_bad_spec_or_missing_key_says_what_to_do(spec, message):
    with pytest.raises(HeadwordError, match=message):
        check_model(spec, Settings())


def test_a_key_is_trimmed_and_a_mangled_one_is_never_quoted(server, caller, monkeypatch):
    server.answer = lambda seen: "ok"
    monkeypatch.setenv("OPENAI_API_KEY", KEYS["openai"] + "\r\n")
    assert caller().ask("openai", request()).text == "ok"
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\nX-Other: 1")
    with pytest.raises(HeadwordError, match="Copy the key again") as raised:
        caller().check("openai")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("spec", WIRES[2:])
def test_nothing_of_an_openai_account_goes_to_another_server(server, caller, monkeypatch, spec):
    server.answer = lambda seen: "ok"
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: Bearer private")
    assert caller().ask(spec, request()).text == "ok"
    assert "private" not in str(server.seen[0].headers)


def test_a_compatible_server_gets_its_own_key(server, caller, monkeypatch):
    server.answer = lambda seen: "ok"
    monkeypatch.setenv("COMPATIBLE_API_KEY", "own")
    caller().ask("compatible:qwen", request())
    assert server.seen[0].headers["authorization"] == "Bearer own"


@pytest.mark.parametrize("spec", [*WIRES, "mathpix"])
def test_a_redirect_is_not_followed(server, caller, spec):
    with StandIn(lambda seen: "ok") as other:
        server.answer = lambda seen: Fault("raw", "{}", status=307, headers={"Location": other.base_url})
        with pytest.raises(Denied, match="HTTP 307"):
            caller().ask(spec, FULL)
    assert not other.seen


def test_a_key_quoted_in_an_error_reaches_neither_reply_nor_store(server, caller, database):
    server.answer = lambda seen: Fault("bad request", f"Not with {KEYS['openai']}.")
    assert caller().ask("openai", request()).detail == "HTTP 400: Not with [key]."
    assert database.query("SELECT detail FROM calls")[0][0] == "HTTP 400: Not with [key]."


@pytest.mark.parametrize(
    ("spec", "word", "complaint"),
    [
        ("gemini:gemini-2.5-flash", "thinking_level", "Thinking level is not supported for this model."),
        ("openai:gpt-4o", "reasoning", "Unsupported parameter: 'reasoning.effort'."),
        ("openrouter:qwen/qwen3-vl", "reasoning", "No endpoints can handle the requested parameters."),
        ("openrouter:qwen/small", "max_tokens", "This endpoint's maximum context length is 32000 tokens."),
        ("compatible:qwen", "max_tokens", "'max_tokens' is too large: 32768."),
    ],
)
def test_a_parameter_that_the_model_lacks_is_left_out_from_then_on(server, caller, spec, word, complaint):
    server.answer = lambda seen: Fault("bad request", complaint) if word in str(seen.body) else "ok"
    asker = caller()
    assert [asker.ask(spec, request(text)).text for text in "ab"] == ["ok", "ok"]
    assert len(server.seen) == 3


def test_the_cached_prefix_is_marked_where_a_provider_needs_that(server, caller):
    for spec in ("openai:gpt-6.2-sol", "openai:gpt-5.5", WIRES[2]):
        caller().ask(spec, FULL)
    new, old, claude = (seen.body for seen in server.seen)
    assert [n for n, part in enumerate(new["input"][0]["content"]) if "prompt_cache_breakpoint" in part] == [
        2
    ]
    assert new["prompt_cache_options"] == {"mode": "explicit"} and "prompt_cache" not in str(old)
    assert [n for n, part in enumerate(claude["messages"][1]["content"]) if "cache_control" in part] == [2]


def test_gemini_thoughts_are_not_text(server, caller):
    parts = [{"text": "Hmm.", "thought": True}, {"text": "a"}, {"text": "b"}]
    body = {"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]}
    server.answer = lambda seen: Fault("raw", json.dumps(body))
    assert caller().ask("gemini", request()).text == "ab"


def test_gemini_is_not_left_to_continue_by_itself(server, caller):
    candidate = {"content": {"parts": [{"text": "a"}]}, "finishReason": "CONTINUATION"}
    body = {"candidates": [candidate | {"continuationToken": "YQ=="}]}
    server.answer = in_turn(Fault("raw", json.dumps(body)), "b")
    assert caller().ask("gemini", request()).stop is Stop.CUT_OFF
    assert len(server.seen) == 1


def test_mathpix_answers_as_an_ocr_engine_and_keeps_its_own_text(server, caller):
    server.answer = lambda seen: "\\textbf{kaʔa} \\(^{2}\\) water\nʻōlelo"
    page = json.loads(caller().ask("mathpix", FULL).text)
    assert page["columns"] == [["<b>kaʔa</b> ² water", "ʻōlelo"]]
    assert page["raw"].startswith("\\textbf") and server.seen[0].images == [as_sent(scan(1).data)]


def test_mathpix_sends_its_errors_with_status_200(server, caller):
    def error(name):
        return Fault("raw", json.dumps({"error": "No.", "error_info": {"id": name, "message": "No."}}))

    server.answer = in_turn(error("sys_exception"), error("image_decode_error"), error("invalid_credentials"))
    assert caller().ask("mathpix", FULL).stop is Stop.ERROR
    assert len(server.seen) == 2
    with pytest.raises(Denied, match="MATHPIX_APP_KEY"):
        caller().ask("mathpix", FULL)


def test_manual_writes_the_request_and_reads_the_reply_as_notepad_saves_it(caller, tmp_path):
    spec, folder = f"manual:{tmp_path / 'chat'}", tmp_path / "chat" / "p1-transcript"
    waiting = caller().ask(spec, FULL)
    assert waiting.stop is Stop.WAITING and str(folder / "reply.txt") in waiting.detail
    assert (folder / "image-2.jpg").read_bytes() == as_sent(scan(1).data)
    assert "attach image-1.jpg, image-2.jpg" in (folder / "README.txt").read_text(encoding="utf-8")
    prompt = (folder / "prompt.txt").read_text(encoding="utf-8")
    assert prompt.startswith("Be exact.\n\nRules.\n\n[Attached: image-1.jpg]") and "code block" in prompt

    (folder / "reply.txt").write_bytes("é\r\n".encode("cp1252"))
    assert "Save the file as UTF-8" in caller().ask(spec, FULL).detail
    (folder / "reply.txt").write_bytes("ŋa\r\nb".encode("utf-16"))
    assert caller().ask(spec, replace(FULL, instructions="A newer prompt.")).text == "ŋa\nb"
    assert caller().ask(spec, replace(FULL, parts=(scan(3),))).stop is Stop.WAITING
    assert caller().ask(spec, replace(FULL, sample=1)).stop is Stop.WAITING


def test_a_manual_request_stays_inside_its_folder(caller, tmp_path):
    caller().ask(f"manual:{tmp_path / 'chat'}", replace(FULL, name="../outside"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chat", "store"]
