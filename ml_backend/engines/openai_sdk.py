"""Services that the openai package talks to."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ml_backend.engines.faults import ServiceError, transport_fault
from ml_backend.engines.service import CONNECT_TIMEOUT, Service, variable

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
            timeout=openai.Timeout(self.timeout, connect=CONNECT_TIMEOUT),
            default_headers=self.headers(),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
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
        import openai

        try:
            return str(create(model=self.model, **arguments).http_response.text)
        except openai.APIStatusError as error:
            raise ServiceError(error.status_code, error.body, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise transport_fault(error.__cause__ or error, self.title) from None
