"""Gemini, through google-genai's generateContent."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ml_backend.engines.base import MAX_OUTPUT_TOKENS, Part, Reply, Request, Stop, Usage
from ml_backend.engines.faults import Denied, Halt, ServiceError
from ml_backend.engines.registry import GEMINI_FLASH
from ml_backend.engines.service import Service, count, field

if TYPE_CHECKING:
    from google.genai import Client

_STOPS = {
    "STOP": Stop.COMPLETE,
    "MAX_TOKENS": Stop.CUT_OFF,
    "CONTINUATION": Stop.CUT_OFF,
    "MALFORMED_RESPONSE": Stop.ERROR,
}
_NO_QUOTA = re.compile(r"limit: 0\b|'quotaValue': '0'")


class Gemini(Service):
    title = "Gemini"
    key_names = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    url_name = "GOOGLE_GEMINI_BASE_URL"
    default_url = "https://generativelanguage.googleapis.com"
    extras: ClassVar = {"thinking": "thinking", "resolution": "media.?resolution"}

    @cached_property
    def _client(self) -> "Client":
        from google.genai import Client, client, types

        options = types.HttpOptions(
            base_url=self.url,
            api_version="v1beta",  # Previews and the -latest names are not on the default, v1.
            timeout=int(self.timeout * 1000),
            # A Client closes an HTTP client of its own when it is collected, even in the middle of a call.
            httpx_client=self.http,
            async_client_args={"trust_env": False},  # Never used, but it would trip on a proxy's address.
        )
        live = client.DebugConfig(client_mode=None)  # A variable could have it record or replay.
        return Client(vertexai=False, api_key=self.key, http_options=options, debug_config=live)

    def send(self, request: Request, without: frozenset[str]) -> str:
        # Gemini spends a fixed number of tokens on an image. Small marks need the most it offers.
        sharp = request.task == "transcript" and "resolution" not in without
        parts = [_part(part, False) for part in request.shared]
        parts += [_part(part, sharp) for part in request.parts]
        contents: Any = {"role": "user", "parts": parts}
        config = self._config(request, without)
        response = self._client.models.generate_content(model=self.model, contents=contents, config=config)
        return (response.sdk_http_response and response.sdk_http_response.body) or ""

    def _config(self, request: Request, without: frozenset[str]) -> Any:
        config: dict[str, Any] = {
            "system_instruction": request.instructions or None,
            "max_output_tokens": MAX_OUTPUT_TOKENS,
            "store": False,
            "automatic_continuation": False,  # The SDK would resend, and pay, without limit.
            "automatic_function_calling": {"disable": True},
            "should_return_http_response": True,  # The SDK's own reading drops an error sent with 200.
        }
        if request.schema:
            config |= {"response_mime_type": "application/json", "response_json_schema": request.schema}
        if "thinking" not in without:
            config["thinking_config"] = {"thinking_level": request.effort}
        if self.settings.flex:
            config["service_tier"] = "flex"
        return config

    def dead_end(self, error: ServiceError) -> Halt | None:
        if error.status != 429 or not _NO_QUOTA.search(str(error.body)):
            return None
        other = "another model" if self.model == GEMINI_FLASH else f"gemini:{GEMINI_FLASH}"
        return Halt(
            f"The key in {self.key_name} has no quota at all for {self.model}, so waiting will not help. "
            f"Free keys have none for Pro models. Turn on billing for the key's project, or name {other} or "
            "local (for Stage 2 with --fields-model, or with --model in `headword label`)."
        )

    def usage(self, body: dict[str, Any]) -> Usage:
        counts = body.get("usageMetadata")
        return Usage(
            count(counts, "promptTokenCount"),
            count(counts, "cachedContentTokenCount"),
            count(counts, "candidatesTokenCount") + count(counts, "thoughtsTokenCount"),
            tier=str(field(counts, "serviceTier") or "").lower().removeprefix("unspecified"),
        )

    def read(self, body: dict[str, Any]) -> Reply:
        if reason := field(body, "promptFeedback", "blockReason"):
            return Reply("", Stop.BLOCKED, str(reason))
        candidate = body["candidates"][0]
        parts = field(candidate, "content", "parts") or []
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        reason = candidate.get("finishReason")
        if reason == "PUP_LIMITED_DISABLED":
            raise Denied(f"Google has limited or disabled the account of {self.key_name} ({reason}).")
        if not reason:
            return Reply(text, Stop.CUT_OFF, "no finish reason")
        return Reply(text, _STOPS.get(reason, Stop.BLOCKED), "" if reason == "STOP" else str(reason))


def _part(part: Part, sharp: bool) -> dict[str, Any]:
    if isinstance(part, str):
        return {"text": part}
    image = {"inline_data": {"data": part.data, "mime_type": part.media_type}}
    return image | {"media_resolution": {"level": "MEDIA_RESOLUTION_ULTRA_HIGH"}} if sharp else image
