"""Services that the openai package talks to."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ml_backend.engines.service import Service
from studio.environment import variable

if TYPE_CHECKING:
    from openai import OpenAI


class OpenAIService(Service):
    @cached_property
    def client(self) -> "OpenAI":
        import openai

        return openai.OpenAI(
            api_key=self.key or "none",
            base_url=self.url,
            max_retries=0,
            timeout=self.timeout,
            default_headers=self.headers(),
            http_client=self.http,
        )

    def headers(self) -> dict[str, Any]:
        """The SDK adds the OpenAI account's headers from the environment. They are for OpenAI alone."""
        from openai import omit

        custom = [line.partition(":")[0].strip() for line in variable("OPENAI_CUSTOM_HEADERS").split("\n")]
        names = [name for name in custom if name and name.lower() != "authorization"]
        left_out: dict[str, Any] = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *names], omit)
        return left_out | {"Authorization": f"Bearer {self.key or 'none'}"}

    def post(self, create: Callable[..., Any], arguments: dict[str, Any]) -> str:
        """`create` is a method under `with_raw_response`: the SDK's own reading trips on errors with 200."""
        return str(create(model=self.model, **arguments).http_response.text)
