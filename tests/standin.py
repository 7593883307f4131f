"""A loopback server in place of the providers. It says what the SDKs send, never how well a model reads.

with StandIn(lambda seen: transcript_json(["aba n. water"])) as server:
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)

It speaks Gemini's generateContent, OpenAI's Responses, Chat Completions and Mathpix. A request that the real
service would turn down, or that breaks our own rules, gets a 400 and fails the `with` block.
"""

import base64
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEYS = {name: f"standin-{name}-key" for name in ("gemini", "openai", "openrouter", "mathpix")}
INPUT_TOKENS, OUTPUT_TOKENS, THOUGHT_TOKENS = 3000, 1000, 200
"""The usage of every reply. The output includes the thoughts."""
OPENROUTER_COST = 0.0125
_ERRORS = {
    "rate limit": (429, "rate_limit_exceeded", "Too many requests."),
    "quota": (429, "insufficient_quota", "You exceeded your current quota."),
    "bad key": (401, "invalid_api_key", "Incorrect API key provided."),
    "no model": (404, "model_not_found", "The model does not exist."),
    "server error": (503, "server_error", "The model is overloaded."),
    "bad request": (400, "invalid_value", "The request is invalid."),
    "error in 200": (502, "server_error", "The upstream provider failed."),
}
_ENDINGS = ("cut off", "blocked", "prompt blocked", "refused", "empty", "no usage")


@dataclass(frozen=True)
class Fault:
    kind: str
    """A key of `_ERRORS`, one of `_ENDINGS`, "html" (a web page with status 200), "drop" (no reply at all)
    or "raw" (`text` is the body, sent with `status`; "\\udce9" is the byte E9)."""
    text: str = ""
    """What the model wrote before it ended, or the error's message."""
    wait: float | None = 0.001
    """The seconds that an error asks the client to wait; None says nothing."""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def __post_init__(self):
        assert self.kind in (*_ERRORS, *_ENDINGS, "html", "drop", "raw"), self.kind


@dataclass
class Seen:
    provider: str
    model: str
    body: dict
    headers: dict
    parts: list
    """Instructions and content in the order sent: text as str, images as bytes."""
    schema: dict | None = None

    @property
    def text(self):
        return "\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self):
        return [part for part in self.parts if isinstance(part, bytes)]


def transcript_json(*columns, header=(), footer=()):
    """A Stage 1 reply."""
    return json.dumps({"header": header, "columns": columns, "footer": footer}, ensure_ascii=False)


class StandIn:
    def __init__(self, answer):
        self.answer = answer
        self.seen = []
        self.problems = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.base_url = f"{self.url}/compatible/v1"
        self.environment = {
            "GOOGLE_GEMINI_BASE_URL": f"{self.url}/gemini",
            "GEMINI_API_KEY": KEYS["gemini"],
            "OPENAI_BASE_URL": f"{self.url}/openai/v1",
            "OPENAI_API_KEY": KEYS["openai"],
            "OPENROUTER_BASE_URL": f"{self.url}/openrouter/v1",
            "OPENROUTER_API_KEY": KEYS["openrouter"],
            "MATHPIX_BASE_URL": f"{self.url}/mathpix",
            "MATHPIX_APP_ID": "standin",
            "MATHPIX_APP_KEY": KEYS["mathpix"],
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self._server.shutdown()
        self._server.server_close()
        assert kind or not self.problems, self.problems

    def respond(self, path, headers, body):
        """The status, headers and body, or None to drop the connection."""
        try:
            seen = _read(path, headers, json.loads(body))
            with self._lock:
                self.seen.append(seen)
                self._at_once += 1
                self.most_at_once = max(self.most_at_once, self._at_once)
            try:
                known = seen.provider not in KEYS or KEYS[seen.provider] in str(headers)
                answer = self.answer(seen) if known else Fault("bad key")
            finally:
                with self._lock:
                    self._at_once -= 1
            return _write(seen, answer)
        except Exception as error:
            self.problems.append(f"{path}: {error!r}")
            return 400, {}, json.dumps({"error": {"message": "The stand-in turned the request down."}})


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients time out and get killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = len(body) == length and self.server.standin.respond(self.path, headers, body)
        if not response:
            self.close_connection = True
            return
        status, headers, text = response
        data = text.encode(errors="surrogateescape")
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _read(path, headers, body):
    provider, _, rest = path[1:].partition("/")
    for other, key in KEYS.items():
        assert other == provider or key not in str(headers), f"the key of {other} went to {provider}"
    assert not any(key in path for key in KEYS.values()), "a key is in the address"
    if provider == "gemini":
        model = re.fullmatch(r"v1beta/models/(.+):generateContent", rest)[1]
        return Seen(provider, model, body, headers, *_read_gemini(body))
    if provider == "mathpix":
        assert rest == "v3/text" and headers["app_id"] and len(body["src"]) <= 2_000_000
        assert body["metadata"]["improve_mathpix"] is False, "Mathpix would keep the page"
        assert body["enable_document_layout"] is True, "Mathpix would read the page as a snippet"
        return Seen(provider, "", body, headers, [_data_url(body["src"])])
    assert rest == ("v1/responses" if provider == "openai" else "v1/chat/completions")
    parts, shape = _read_responses(body) if provider == "openai" else _read_chat(body)
    if shape:
        assert shape["name"] and shape["strict"]
        _check_strict(shape["schema"])
    assert provider == "compatible" or "temperature" not in body
    if provider == "openrouter":
        assert body["provider"]["data_collection"] == "deny" and body["provider"]["zdr"] is True
    return Seen(provider, body["model"], body, headers, parts, shape and shape["schema"])


def _read_gemini(body):
    config = body["generationConfig"]
    assert body["store"] is False and config["maxOutputTokens"] and "temperature" not in config
    parts = []
    for content in [body.get("systemInstruction", {"parts": []}), *body["contents"]]:
        for part in content["parts"]:
            if image := part.get("inlineData"):
                media_type = image.get("mimeType") or image["mime_type"]
                parts.append(_image(media_type, base64.urlsafe_b64decode(image["data"])))
            else:
                assert part["text"], "Gemini refuses an empty text"
                parts.append(part["text"])
    return parts, config.get("responseJsonSchema")


def _read_responses(body):
    assert body["store"] is False and body["max_output_tokens"]
    parts = [body["instructions"]] if "instructions" in body else []
    for part in (part for message in body["input"] for part in message["content"]):
        parts.append(part["text"] if part["type"] == "input_text" else _data_url(part["image_url"]))
    return parts, body.get("text", {}).get("format")


def _read_chat(body):
    assert "max_completion_tokens" not in body, "Ollama knows only max_tokens"
    parts = []
    for content in (message["content"] for message in body["messages"]):
        for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            parts.append(part["text"] if part["type"] == "text" else _data_url(part["image_url"]["url"]))
    return parts, body.get("response_format", {}).get("json_schema")


def _check_strict(schema):
    if isinstance(schema, dict) and schema.get("type") == "object":
        assert schema.get("additionalProperties") is False, "a strict schema allows no further properties"
        assert set(schema["required"]) == set(schema["properties"]), "a strict schema requires everything"
    if isinstance(schema, dict | list):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            _check_strict(inner)


def _data_url(url):
    head, _, data = url.partition(";base64,")
    return _image(head.removeprefix("data:"), base64.b64decode(data, validate=True))


def _image(media_type, data):
    assert data.startswith({"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8"}[media_type])
    return data


def _write(seen, answer):
    kind, text = (answer.kind, answer.text) if isinstance(answer, Fault) else ("", answer)
    if kind == "drop":
        return None
    if kind == "raw":
        return answer.status, answer.headers, text
    if kind == "html":
        return 200, {"Content-Type": "text/html"}, "<html><body>Sign in to use this network</body></html>"
    if kind in _ERRORS:
        return _error(seen.provider, answer)
    if seen.provider == "mathpix":
        return 200, {}, json.dumps({"text": text})
    writer = {"gemini": _gemini, "openai": _responses}.get(seen.provider, _chat)
    body = writer(kind, text)
    if seen.provider == "openrouter":
        body["usage"]["cost"] = OPENROUTER_COST
    if kind == "no usage":
        body = {name: value for name, value in body.items() if not name.startswith("usage")}
    return 200, {}, json.dumps(body)


def _error(provider, fault):
    status, code, message = _ERRORS[fault.kind]
    error = {"code": code, "message": fault.text or message}
    headers = {} if fault.wait is None else {"Retry-After": f"{fault.wait:g}"}
    if provider == "gemini":
        details = [{"@type": "google.rpc.RetryInfo", "retryDelay": f"{fault.wait:g}s"}] if headers else []
        if fault.kind == "quota":
            details.append({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]})
        if fault.kind == "bad key":
            status, details = 400, [{"reason": "API_KEY_INVALID"}]
        error, headers = error | {"code": status, "details": details}, {}
    elif provider == "openrouter":
        status = 402 if fault.kind == "quota" else status
        error["code"] = status
    return 200 if fault.kind == "error in 200" else status, headers, json.dumps({"error": error})


def _gemini(kind, text):
    usage = {
        "promptTokenCount": INPUT_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS - THOUGHT_TOKENS,
        "thoughtsTokenCount": THOUGHT_TOKENS,
    }
    if kind == "prompt blocked":
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
    reason = {"cut off": "MAX_TOKENS", "blocked": "RECITATION", "refused": "SAFETY"}.get(kind, "STOP")
    content = {"content": {"role": "model", "parts": [{"text": text}]}} if text else {}
    return {"candidates": [content | {"finishReason": reason}], "usageMetadata": usage}


def _responses(kind, text):
    reason = "content_filter" if "blocked" in kind else "max_output_tokens" if kind == "cut off" else None
    refusal = {"type": "refusal", "refusal": text or "I cannot help with that."}
    part = refusal if kind == "refused" else {"type": "output_text", "text": text}
    return {
        "status": "incomplete" if reason else "completed",
        "error": None,
        "incomplete_details": reason and {"reason": reason},
        "output": [{"type": "reasoning", "summary": []}, {"type": "message", "content": [part]}],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _chat(kind, text):
    reason = "content_filter" if "blocked" in kind else "length" if kind == "cut off" else "stop"
    refusal = {"content": None, "refusal": text or "I cannot help with that."}
    message = refusal if kind == "refused" else {"content": text or None}
    return {
        "choices": [{"message": {"role": "assistant"} | message, "finish_reason": reason}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }
