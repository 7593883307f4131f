"""OpenRouter and compatible servers (vLLM, Ollama, llama.cpp), through Chat Completions."""

import re
from typing import Any, ClassVar

from ml_backend.engines.base import MAX_OUTPUT_TOKENS, Part, Reply, Request, Stop, Usage
from ml_backend.engines.faults import Denied, Halt, ServiceError, error_in_reply
from ml_backend.engines.images import ROUTED, data_url
from ml_backend.engines.openai_sdk import OpenAIService
from ml_backend.engines.service import amount, count, field

_STOPS = {
    "stop": Stop.COMPLETE,
    "eos": Stop.COMPLETE,
    "length": Stop.CUT_OFF,
    "repetition": Stop.CUT_OFF,
    "content_filter": Stop.BLOCKED,
}
_NO_HOST = re.compile(
    r"endpoints .*data policy|ZDR violation|No allowed providers|meets your routing requirements"
)


class Chat(OpenAIService):
    def send(self, request: Request, without: frozenset[str]) -> str:
        return self.post(self.client.chat.completions.with_raw_response.create, self.body(request, without))

    def body(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        system = [{"role": "system", "content": request.instructions}] if request.instructions else []
        content = [_part(part) for part in request.shared + request.parts]
        arguments: dict[str, Any] = {"messages": [*system, {"role": "user", "content": content}]}
        if "cap" not in without:
            arguments["max_tokens"] = MAX_OUTPUT_TOKENS
        if request.schema and "schema" not in without:
            shape = {"name": request.task, "strict": True, "schema": request.schema}
            arguments["response_format"] = {"type": "json_schema", "json_schema": shape}
        return arguments

    def usage(self, body: dict[str, Any]) -> Usage:
        counts = body.get("usage")
        return Usage(
            count(counts, "prompt_tokens"),
            count(counts, "prompt_tokens_details", "cached_tokens"),
            count(counts, "completion_tokens"),
            reported_cost=amount(counts, "cost"),
        )

    def read(self, body: dict[str, Any]) -> Reply:
        choice = body["choices"][0]
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise error_in_reply(choice.get("error") or "the model failed while it wrote")
        text = field(choice, "message", "content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if refusal := field(choice, "message", "refusal"):
            return Reply(text, Stop.REFUSED, str(refusal))
        reason = choice.get("finish_reason") or "no finish reason"
        native = str(choice.get("native_finish_reason") or reason)
        stop = Stop.BLOCKED if native in ("RECITATION", "SAFETY") else _STOPS.get(reason, Stop.CUT_OFF)
        return Reply(text, stop, "" if stop is Stop.COMPLETE else native)


class OpenRouter(Chat):
    title = "OpenRouter"
    key_names = ("OPENROUTER_API_KEY",)
    url_name = "OPENROUTER_BASE_URL"
    default_url = "https://openrouter.ai/api/v1"
    image_limits = ROUTED
    extras: ClassVar = {
        "cap": "max_tokens|maximum context length",
        "reasoning": "reasoning|requested parameters",
        "schema": "requested parameters",
    }

    def body(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        # Left to itself, OpenRouter may pick a host that ignores the schema, trains on pages or keeps them.
        extra: dict[str, Any] = {
            "provider": {"require_parameters": True, "data_collection": "deny", "zdr": True}
        }
        if "reasoning" not in without:
            extra["reasoning"] = {"effort": request.effort}
        arguments = super().body(request, without)
        content = arguments["messages"][-1]["content"]
        texts = [part for part in content[: len(request.shared)] if part["type"] == "text"]
        if texts and self.model.startswith("anthropic/"):  # Claude caches only up to a marked text.
            texts[-1]["cache_control"] = {"type": "ephemeral"}
        return arguments | {"extra_body": extra}

    def dead_end(self, error: ServiceError) -> Halt | None:
        if not _NO_HOST.search(error.message):
            return None
        return Denied(
            f"OpenRouter has no host for {self.model} that keeps no data (zero data retention) and that your "
            "account's privacy settings allow. Headword sends pages to no other. Name a model listed at "
            "https://openrouter.ai/api/v1/endpoints/zdr, or run this one yourself behind compatible:."
        )


class Compatible(Chat):
    title = "The compatible server"
    key_names = ("COMPATIBLE_API_KEY",)
    needs_key = False
    url_name = "--base-url"
    extras: ClassVar = {
        "cap": "max_tokens|maximum context length",
        "schema": "response_format|json_schema",
        "temperature": "temperature",
    }

    def address(self) -> str:
        return self.settings.base_url.strip()

    def body(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        arguments = super().body(request, without)
        if "temperature" not in without:
            # Servers default to 0.8 or 1, which is for chat. Repeated runs must differ, to be worth a vote.
            arguments["temperature"] = 0.6 if request.sample else 0.1
        return arguments


def _part(part: Part) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": data_url(part)}}
