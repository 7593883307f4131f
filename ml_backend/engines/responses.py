"""OpenAI, through its Responses API."""

import os
import re
from typing import Any, ClassVar

from ml_backend.engines.base import MAX_OUTPUT_TOKENS, Part, Reply, Request, Stop, Usage
from ml_backend.engines.images import data_url
from ml_backend.engines.openai_sdk import OpenAIService
from ml_backend.engines.service import count, field
from studio.environment import variable


class OpenAI(OpenAIService):
    title = "OpenAI"
    key_names = ("OPENAI_API_KEY",)
    url_name = "OPENAI_BASE_URL"
    default_url = "https://api.openai.com/v1"
    extras: ClassVar = {"reasoning": "reasoning", "cache": "prompt_cache", "original": r"\.detail|'original'"}

    def headers(self) -> dict[str, Any]:
        """The SDK would send these untrimmed, and even when they are empty."""
        from openai import omit

        names = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
        return {header: variable(name) or omit for header, name in names.items() if name in os.environ}

    def send(self, request: Request, without: frozenset[str]) -> str:
        detail = "original" if self._version >= (5, 4) and "original" not in without else "high"
        shared = [_part(part, detail) for part in request.shared]
        content = shared + [_part(part, detail) for part in request.parts]
        arguments: dict[str, Any] = {
            "input": [{"role": "user", "content": content}],
            "max_output_tokens": MAX_OUTPUT_TOKENS,
            "store": False,
        }
        if request.instructions:
            arguments["instructions"] = request.instructions
        if request.schema:
            shape = {"type": "json_schema", "name": request.task, "strict": True, "schema": request.schema}
            arguments["text"] = {"format": shape}
        if "reasoning" not in without:
            arguments["reasoning"] = {"effort": request.effort}
        if self._version >= (5, 6) and "cache" not in without:
            # These models charge extra for writing to the cache, and by default write the page too.
            arguments["prompt_cache_options"] = {"mode": "explicit"}
            if shared:
                shared[-1]["prompt_cache_breakpoint"] = {"mode": "explicit"}
        if self.settings.flex:
            arguments["service_tier"] = "flex"
        return self.post(self.client.responses.with_raw_response.create, arguments)

    @property
    def _version(self) -> tuple[int, int]:
        found = re.match(r"gpt-(\d+)(?:\.(\d+))?", self.model)
        return (int(found[1]), int(found[2] or 0)) if found else (0, 0)

    def usage(self, body: dict[str, Any]) -> Usage:
        counts = body.get("usage")
        return Usage(
            count(counts, "input_tokens"),
            count(counts, "input_tokens_details", "cached_tokens"),
            count(counts, "output_tokens"),
            cache_write_tokens=count(counts, "input_tokens_details", "cache_write_tokens"),
            tier=str(body.get("service_tier") or "").removeprefix("auto"),
        )

    def read(self, body: dict[str, Any]) -> Reply:
        messages = [item for item in body.get("output") or [] if item["type"] == "message"]
        parts = [part for item in messages if item.get("phase") != "commentary" for part in item["content"]]
        text = "".join(part["text"] for part in parts if part["type"] == "output_text")
        if refusals := [part["refusal"] for part in parts if part["type"] == "refusal"]:
            return Reply(text, Stop.REFUSED, " ".join(refusals))
        if body["status"] == "completed":
            return Reply(text)
        reason = str(field(body, "incomplete_details", "reason") or body["status"])
        if body["status"] != "incomplete":
            return Reply(text, Stop.ERROR, reason)
        return Reply(text, Stop.BLOCKED if reason == "content_filter" else Stop.CUT_OFF, reason)


def _part(part: Part, detail: str) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "input_text", "text": part}
    return {"type": "input_image", "image_url": data_url(part), "detail": detail}
