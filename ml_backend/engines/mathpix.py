"""Mathpix's OCR, through its endpoint for single images."""

import json
from typing import Any

from converters.readers import markdown
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.engines.environment import secret
from ml_backend.engines.faults import ServiceError
from ml_backend.engines.images import ImageLimits, data_url
from ml_backend.engines.service import Service

_STATUS_OF = {
    "http_unauthorized": 401,
    "invalid_credentials": 401,
    "account_disabled": 401,
    "http_max_requests": 429,
    "sys_exception": 500,
}


class Mathpix(Service):
    title = "Mathpix"
    key_names = ("MATHPIX_APP_KEY",)
    url_name = "MATHPIX_BASE_URL"
    default_url = "https://api.mathpix.com"
    image_limits = ImageLimits(image_bytes=1_450_000)  # Two megabytes in base64.

    def __init__(self, settings: Settings) -> None:
        super().__init__("", settings)
        self._headers = {"app_id": secret("MATHPIX_APP_ID", self.title), "app_key": self.key}

    def send(self, request: Request, without: frozenset[str]) -> str:
        body = {
            "src": data_url(request.scan),
            "formats": ["text"],
            "enable_document_layout": True,  # Or it takes the page for a snippet, and reads across columns.
            "metadata": {"improve_mathpix": False},  # Or it keeps the page.
        }
        return self.http.post(f"{self.url}/v3/text", json=body, headers=self._headers).text

    def error_in(self, body: dict[str, Any]) -> ServiceError | None:
        if info := body.get("error_info"):
            return ServiceError(_STATUS_OF.get(info.get("id"), 400), info, {})
        return super().error_in(body)

    def read(self, body: dict[str, Any]) -> Reply:
        """`raw` is Mathpix's own text, which is what a model gets as its hint."""
        page = {"header": [], "columns": markdown.to_transcript(body["text"]).columns, "footer": []}
        return Reply(json.dumps(page | {"raw": body["text"]}, ensure_ascii=False))
