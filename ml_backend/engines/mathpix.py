"""Mathpix's OCR, through its endpoint for single images."""

import json
from functools import cached_property
from typing import Any

import httpx

from converters import markdown
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.engines.faults import ServiceError, transport_fault
from ml_backend.engines.images import data_url
from ml_backend.engines.service import CONNECT_TIMEOUT, Service, secret

_MAX_BYTES = 1_450_000  # Two megabytes in base64.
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

    def __init__(self, settings: Settings) -> None:
        super().__init__("", settings)
        self._app = secret("MATHPIX_APP_ID", self.title)

    @cached_property
    def _client(self) -> httpx.Client:
        timeout = httpx.Timeout(self.timeout, connect=CONNECT_TIMEOUT)
        return httpx.Client(headers={"app_id": self._app, "app_key": self.key}, timeout=timeout)

    def send(self, request: Request, without: frozenset[str]) -> str:
        scan = [part for part in request.parts if isinstance(part, Scan)][-1]
        body = {
            "src": data_url(scan, _MAX_BYTES),
            "formats": ["text"],
            "metadata": {"improve_mathpix": False},  # Or it keeps the page.
        }
        try:
            response = self._client.post(f"{self.url}/v3/text", json=body)
        except httpx.RequestError as error:
            raise transport_fault(error, self.title) from None
        if response.status_code != 200:
            raise ServiceError(response.status_code, response.text, response.headers)
        return response.text

    def error_in(self, body: dict[str, Any]) -> ServiceError:
        if info := body.get("error_info"):
            return ServiceError(_STATUS_OF.get(info.get("id"), 400), info, {})
        return super().error_in(body)

    def read(self, body: dict[str, Any]) -> Reply:
        """`raw` is Mathpix's own text, which is what a model gets as its hint."""
        page = {"header": [], "columns": markdown.to_transcript(body["text"]).columns, "footer": []}
        return Reply(json.dumps(page | {"raw": body["text"]}, ensure_ascii=False))
