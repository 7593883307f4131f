"""Gemini, through google-genai's generateContent."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ml_backend.engines.base import Part, Reply, Request, Stop, Usage
from ml_backend.engines.faults import ServiceError, transport_fault
from ml_backend.engines.images import fitted
from ml_backend.engines.service import MAX_OUTPUT_TOKENS, Service, count

if TYPE_CHECKING:
    from google.genai import Client

_STOPS = {
    "STOP": Stop.COMPLETE,
    "MAX_TOKENS": Stop.CUT_OFF,
    "CONTINUATION": Stop.CUT_OFF,
    "MALFORMED_RESPONSE": Stop.ERROR,
}


class Gemini(Service):
    title = "Gemini"
    key_names = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    url_name = "GOOGLE_GEMINI_BASE_URL"
    default_url = "https://generativelanguage.googleapis.com"
    extras: ClassVar = {"thinking": "thinking", "resolution": "media.?resolution"}

    @cached_property
    def _client(self) -> "Client":
        from google.genai import Client, types

        options = types.HttpOptions(
            base_url=self.url,
            api_version="v1beta",  # Previews and the -latest names are not on the default, v1.
            timeout=int(self.timeout * 1000),
            client_args={"follow_redirects": False},  # A redirect would take the key's header along.
        )
        return Client(vertexai=False, api_key=self.key, http_options=options)

    def send(self, request: Request, without: frozenset[str]) -> str:
        import httpx2
        from google.genai import errors

        # Gemini spends a fixed number of tokens on an image. Small marks need the most it offers.
        sharp = request.task == "transcript" and "resolution" not in without
        parts = [_part(part, False) for part in request.shared]
        parts += [_part(part, sharp) for part in request.parts]
        contents: Any = {"role": "user", "parts": parts}
        try:
            response = self._client.models.generate_content(
                model=self.model, contents=contents, config=self._config(request, without)
            )
        except errors.APIError as error:
            raise ServiceError(error.code, error.details, getattr(error.response, "headers", {})) from None
        except httpx2.RequestError as error:
            raise transport_fault(error, self.title) from None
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

    def read(self, body: dict[str, Any]) -> Reply:
        counts = body.get("usageMetadata")
        usage = Usage(
            count(counts, "promptTokenCount"),
            count(counts, "cachedContentTokenCount"),
            count(counts, "candidatesTokenCount") + count(counts, "thoughtsTokenCount"),
        )
        if reason := (body.get("promptFeedback") or {}).get("blockReason"):
            return Reply("", Stop.BLOCKED, str(reason), usage)
        candidate = body["candidates"][0]
        parts = (candidate.get("content") or {}).get("parts") or []
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        reason = candidate.get("finishReason")
        if not reason:
            return Reply(text, Stop.CUT_OFF, "no finish reason", usage)
        return Reply(text, _STOPS.get(reason, Stop.BLOCKED), "" if reason == "STOP" else str(reason), usage)


def _part(part: Part, sharp: bool) -> dict[str, Any]:
    if isinstance(part, str):
        return {"text": part}
    scan = fitted(part)
    image = {"inline_data": {"data": scan.data, "mime_type": scan.media_type}}
    return image | {"media_resolution": {"level": "MEDIA_RESOLUTION_ULTRA_HIGH"}} if sharp else image
