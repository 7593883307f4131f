"""The one Label Studio client. The SDK renews tokens; replies stay plain JSON, which is much faster."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from dictionary.errors import HeadwordError
from label_configs.kinds import Json

if TYPE_CHECKING:
    from label_studio_sdk import LabelStudio

Item = TypeVar("Item")

_PAGE_SIZE = 200
_IDS_PER_REQUEST = 100
"""Keeps an address under 2,048 characters, the least that common proxies allow."""
_PAUSES = (0.0, 0.5, 2.0)
"""Seconds before each repetition of a request."""
_LONGEST_PAUSE = 60
"""Seconds, whatever a rate limit asks for."""
_GATEWAY_FAILURES = (502, 503, 504)
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)
# A list works out `annotations_ids` and `draft_exists` only if it is told which other columns to leave out.
_SLOW_COLUMNS = [
    f"tasks:{column}"
    for column in (
        *("annotations_results", "annotators", "avg_lead_time", "completed_at", "file_upload"),
        *("predictions_model_versions", "predictions_results", "predictions_score"),
    )
]
_UNWANTED = {"explore": _SLOW_COLUMNS, "labeling": _SLOW_COLUMNS}


class StudioError(HeadwordError):
    """A request to Label Studio failed. `status` is HTTP's, or 0 if there is none."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Unreachable(StudioError):
    pass


class Client:
    """Makes requests to one Label Studio. The token goes to `url` alone: redirects are not followed."""

    def __init__(self, url: str, key: str, *, local: bool) -> None:
        self.url, self.key, self.local = url, key, local
        self.clock = datetime.now(UTC)
        """The time of the latest reply. A proxy gives its own, not Label Studio's."""
        self.refusal: Unreachable | None = None
        """Raised in place of every request, where the workspace must not use the server."""
        self._names: dict[int, str] = {}
        self._renewing = threading.Lock()
        self._http = httpx.Client(
            timeout=httpx.Timeout(300, connect=10),
            trust_env=not local,
            event_hooks={"response": [self._received]},  # the SDK's renewals pass through it too
        )

    def get(self, path: str, **parameters: Any) -> Any:
        return self.request("GET", path, params=parameters)

    def send(self, method: str, path: str, body: Any = None, **parameters: Any) -> Any:
        return self.request(method, path, params=parameters, content=None if body is None else compact(body))

    def delete(self, path: str) -> None:
        """Deletes something, unless it is already gone."""
        try:
            self.request("DELETE", path)
        except StudioError as error:
            if error.status != 404:
                raise

    def request(self, method: str, path: str, **options: Any) -> Any:
        with self._explained():
            response = self._persist(method, path, options)
            return None if response.status_code == 204 else response.json()

    def download(self, path: str) -> bytes:
        with self._explained():
            return self._persist("GET", path, {}).content

    def name_of(self, user: int) -> str:
        """A user's name, or else their email address; empty if the server has no such user."""
        if user not in self._names:
            self._names |= {user: ""} | {
                one["id"]: f"{one['first_name']} {one['last_name']}".strip() or one["email"]
                for one in self.get("/api/users/")
            }
        return self._names[user]

    def check(self) -> None:
        self.get("/api/current-user/whoami")

    def listing(self, path: str, key: str, **parameters: Any) -> Iterator[Json]:
        """Every item of a paged list, whatever page size the server allows."""
        seen = 0
        for page in count(1):
            reply = self.get(path, page=page, page_size=_PAGE_SIZE, **parameters)
            yield from reply[key]
            seen += len(reply[key])
            if not reply[key] or seen >= reply.get("total", reply.get("count", 0)):
                return

    def tasks(
        self,
        project: int,
        include: str,
        ids: Sequence[int] | None = None,
        since: str = "",
        started: bool = False,
        **options: Any,
    ) -> Iterator[Json]:
        """Some fields of a project's tasks, `id` among them: of all, or those with these ids, updated since a
        time, or with someone's unsubmitted draft.

        Unlike fetching one task, this never asks the backend for a prediction. Each page starts after the
        last id of the one before: numbered pages skip a task whenever an earlier one leaves the list.
        """
        filters = [task_filter("draft_exists", "equal", "Boolean", True)] if started else []
        filters += [task_filter("updated_at", "greater", "Datetime", since)] if since else []
        options |= {"project": project, "include": include, "page_size": _PAGE_SIZE, "resolve_uri": False}
        for chunk in [None] if ids is None else batches(ids, _IDS_PER_REQUEST):
            query: Json = {"hiddenColumns": _UNWANTED}
            if chunk:
                query["selectedItems"] = {"all": False, "included": list(chunk)}
            after: list[Json] = []
            while True:
                query["filters"] = {"conjunction": "and", "items": filters + after}
                reply = self.get("/api/tasks/", query=compact(query), **options)
                yield from reply["tasks"]
                if not 0 < len(reply["tasks"]) < reply["total"]:
                    break
                after = [task_filter("id", "greater", "Number", reply["tasks"][-1]["id"])]

    def overview(self, project: int) -> tuple[list[int], datetime | None]:
        """How many tasks, submitted annotations and predictions a project has, and its latest update."""
        query = compact({"ordering": ["-tasks:updated_at"]})
        reply = self.get("/api/tasks/", project=project, page_size=1, include="updated_at", query=query)
        latest = next((datetime.fromisoformat(task["updated_at"]) for task in reply["tasks"]), None)
        return [reply[key] for key in ("total", "total_annotations", "total_predictions")], latest

    def _persist(self, method: str, path: str, options: Json) -> httpx.Response:
        """Makes a request, and repeats it after a pause for as long as that is safe and may help."""
        if self.refusal:
            raise self.refusal

        def attempt() -> httpx.Response:
            try:
                return self._attempt(method, self.url + path, options, renew=False)
            except httpx.HTTPStatusError as error:
                if error.response.status_code != 401:
                    raise
            return self._attempt(method, self.url + path, options, renew=True)

        return Retrying(
            retry=retry_if_exception(partial(_may_repeat, method)),
            wait=_pause,
            stop=stop_after_attempt(len(_PAUSES) + 1),
            reraise=True,
        )(attempt)

    def _attempt(self, method: str, url: str, options: Json, *, renew: bool) -> httpx.Response:
        headers = self._authorization(renew=renew)
        if options.get("content"):
            headers["Content-Type"] = "application/json"
        return self._http.request(method, url, headers=headers, **options)

    def _received(self, response: httpx.Response) -> None:
        try:
            self.clock = parsedate_to_datetime(response.headers["Date"]).replace(tzinfo=UTC)
        except (KeyError, ValueError):  # uWSGI by itself sends no date
            self.clock = datetime.now(UTC)
        response.read()
        response.raise_for_status()

    @cached_property
    def _sdk(self) -> "LabelStudio":
        from label_studio_sdk import LabelStudio

        return LabelStudio(base_url=self.url, api_key=self.key, httpx_client=self._http)  # type: ignore[no-untyped-call]

    def _authorization(self, *, renew: bool) -> dict[str, str]:
        if "." not in self.key:  # a legacy token needs no exchange, and the SDK takes a second to load
            return {"Authorization": f"Token {self.key}"}
        from label_studio_sdk.core.api_error import ApiError

        try:
            with self._renewing:  # the SDK can hand one thread the token that another has just discarded
                return self._sdk.get_auth_headers(refresh=renew)
        except ApiError:  # it found the personal token expired, without asking
            raise self._token_refused("") from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPStatusError as error:
            raise self._error_for(error.response) from None
        except (httpx.RequestError, httpx.InvalidURL) as error:
            advice = "Start it with `headword up`." if self.local else "Check LABEL_STUDIO_URL."
            raise Unreachable(f"Cannot reach Label Studio at {self.url} ({error}). {advice}") from error
        except ValueError as error:
            raise StudioError(f"{self.url} does not answer like Label Studio. Check the address.") from error

    def _error_for(self, response: httpx.Response) -> StudioError:
        status, request, cause = response.status_code, response.request, _cause(response)
        if status == 401:
            return self._token_refused(cause)
        if status in _GATEWAY_FAILURES:
            return Unreachable(
                f"Cannot reach Label Studio at {self.url}: its proxy answered {status}.", status
            )
        if status == 413:
            size = int(request.headers["Content-Length"]) / 2**20
            cause = f"{size:.1f} MB is more than its proxy takes. In nginx, raise client_max_body_size."
        elif response.has_redirect_location:
            target = response.headers["Location"].partition("?")[0]
            cause = f"it points to {target}. Check LABEL_STUDIO_URL."
        detail = ": " + " ".join(cause.replace(self.key, "…").split())[:300] if cause else ""
        action = f"{request.method} {request.url.path}"
        return StudioError(f"Label Studio at {self.url} answered {status} to {action}{detail}", status)

    def _token_refused(self, cause: str) -> StudioError:
        place = "`token` in the workspace's secrets.yaml" if self.local else "LABEL_STUDIO_API_KEY"
        advice = (
            "Its legacy tokens are turned off. Turn them on under Organization, or copy a personal one"
            if "legacy token" in cause
            else "Copy a current one"
        )
        return StudioError(
            f"Label Studio at {self.url} refused the access token. {advice} from its Account & Settings page "
            f"into {place}.",
            401,
        )


def task_filter(column: str, operator: str, kind: str, value: object) -> Json:
    return {"filter": f"filter:tasks:{column}", "operator": operator, "type": kind, "value": value}


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def _may_repeat(method: str, error: BaseException) -> bool:
    """A POST is repeated only if it was turned away. If it may have arrived, only a listing can tell."""
    status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0
    return status == 429 or (method != "POST" and (status >= 500 or isinstance(error, _DROPPED)))


def _pause(state: RetryCallState) -> float:
    """Seconds until the next try: longer each time, or as long as a rate limit asks."""
    usual = _PAUSES[state.attempt_number - 1] if state.attempt_number <= len(_PAUSES) else 0
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, httpx.HTTPStatusError) and error.response.status_code == 429:
        asked = error.response.headers.get("Retry-After", "")
        return min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else usual + 1
    return usual


def _cause(response: httpx.Response) -> str:
    """Why a request was refused, without the fresh id that would make one fault look like many."""
    try:
        body = response.json()
        return str(body.get("validation_errors") or body["detail"])
    except (ValueError, AttributeError, KeyError):
        return "" if response.text.lstrip().startswith("<") else response.text
