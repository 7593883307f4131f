"""The one Label Studio client. The SDK renews tokens; replies stay plain JSON, which is much faster."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import httpx

from dictionary.errors import HeadwordError
from label_configs.kinds import Json
from studio.workspace import Workspace

if TYPE_CHECKING:
    from label_studio_sdk import LabelStudio

_IDS_PER_REQUEST = 200
_ATTEMPTS = 3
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
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Unreachable(StudioError):
    pass


def connect(workspace: Workspace) -> "Client":
    """The server that the environment names, else the workspace's own. Nothing is sent yet."""
    url = os.environ.get("LABEL_STUDIO_URL", "").strip().rstrip("/")
    key = os.environ.get("LABEL_STUDIO_API_KEY", "").strip()
    own = workspace.recall("local_url")
    if url:
        if not key:
            raise HeadwordError("LABEL_STUDIO_URL is set, so LABEL_STUDIO_API_KEY must hold an access token.")
        if not url.startswith(("http://", "https://")):
            raise HeadwordError(f"LABEL_STUDIO_URL must start with http:// or https://, but is {url!r}.")
        if not key.isascii() or not key.isprintable():
            raise HeadwordError("LABEL_STUDIO_API_KEY holds characters that no token has. Copy it again.")
        return Client(url, key, local=url == own)
    if not own:
        raise Unreachable(
            f"The workspace {workspace.path} has no Label Studio yet. Run `headword up` in another terminal, "
            "or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY to use an existing server."
        )
    return Client(own, workspace.secrets.token, local=True)


class Client:
    """The token goes to `url` alone: requests take paths, and redirects are not followed."""

    def __init__(self, url: str, key: str, *, local: bool) -> None:
        self.url, self.key, self.local = url, key, local
        self.clock = datetime.now(UTC)
        """The server's time at its latest reply."""
        self._http = httpx.Client(timeout=httpx.Timeout(300, connect=10), trust_env=not local)

    def get(self, path: str, **parameters: Any) -> Any:
        return self.request("GET", path, params=parameters)

    def send(self, method: str, path: str, body: Any = None, **parameters: Any) -> Any:
        content = json.dumps(body, separators=(",", ":")) if body is not None else None
        return self.request(method, path, params=parameters, content=content)

    def request(self, method: str, path: str, **options: Any) -> Any:
        """A POST is never repeated here: it may have arrived, and only the next listing can tell."""
        for attempt in range(1, _ATTEMPTS + 1):
            with self._explained():
                headers = self._authorization(refresh=attempt > 1)
                if options.get("content"):
                    headers["Content-Type"] = "application/json"
                response = self._http.request(method, self.url + path, headers=headers, **options)
            expired = response.status_code == 401 and attempt == 1
            if not expired and (not response.is_server_error or method == "POST"):
                break
            time.sleep(0.5 * (attempt - 1))
        if "Date" in response.headers:
            self.clock = parsedate_to_datetime(response.headers["Date"])
        if not response.is_success:
            raise self._refusal(response.status_code, f"{method} {path}", response.text)
        try:
            return response.json() if response.content else None
        except ValueError as error:
            raise StudioError(f"{self.url} does not answer like Label Studio. Check the address.") from error

    def check(self) -> None:
        self.get("/api/current-user/whoami")

    def listing(self, path: str, key: str, **parameters: Any) -> Iterator[Json]:
        """Every item of a paged list, whatever page size the server allows."""
        seen = 0
        for page in count(1):
            reply = self.get(path, page=page, page_size=_IDS_PER_REQUEST, **parameters)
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
    ) -> Iterator[Json]:
        """Some fields of a project's tasks: all, or those with these ids, updated since a time, or with
        someone's unsubmitted draft.

        Unlike fetching one task, this never asks the backend for a prediction.
        """
        filters = [task_filter("draft_exists", "equal", "Boolean", True)] if started else []
        filters += [task_filter("updated_at", "greater", "Datetime", since)] if since else []
        for chunk in [None] if ids is None else _chunks(ids):
            query: Json = {"filters": {"conjunction": "and", "items": filters}, "hiddenColumns": _UNWANTED}
            if chunk:
                query["selectedItems"] = {"all": False, "included": chunk}
            options = {"include": include, "resolve_uri": False, "query": json.dumps(query)}
            yield from self.listing("/api/tasks", "tasks", project=project, **options)

    def task_totals(self, project: int) -> list[int]:
        """How many tasks, submitted annotations and predictions a project has."""
        reply = self.get("/api/tasks", project=project, page_size=1, include="id")
        return [reply[key] for key in ("total", "total_annotations", "total_predictions")]

    def exported(self, project: int, ids: Sequence[int]) -> Iterator[list[Json]]:
        """Tasks with their annotations, in batches. The server keeps a file of each, so ask only for news."""
        for chunk in _chunks(ids):
            options = {
                "exportType": "JSON",
                "download_all_tasks": True,
                "download_resources": False,
                "ids[]": chunk,
            }
            yield self.get(f"/api/projects/{project}/export", **options)

    @cached_property
    def _sdk(self) -> "LabelStudio":
        from label_studio_sdk import LabelStudio

        return LabelStudio(base_url=self.url, api_key=self.key, httpx_client=self._http)  # type: ignore[no-untyped-call]

    def _authorization(self, *, refresh: bool) -> dict[str, str]:
        if "." not in self.key:  # a legacy token needs no exchange, and the SDK takes a second to load
            return {"Authorization": f"Token {self.key}"}
        from label_studio_sdk.core.api_error import ApiError

        try:
            return self._sdk.get_auth_headers(refresh=refresh)
        except ApiError as error:
            raise self._refusal(error.status_code or 401, "the token's renewal", str(error.body)) from None
        except ValueError as error:
            raise StudioError(f"{self.url} does not answer like Label Studio. Check the address.") from error

    def _refusal(self, status: int, action: str, body: str) -> StudioError:
        if status == 401:
            return StudioError(
                f"Label Studio at {self.url} refused the access token. Copy a current one from its "
                "Account & Settings page into LABEL_STUDIO_API_KEY.",
                status,
            )
        detail = (
            ""
            if body.lstrip().startswith("<")
            else ": " + " ".join(body.replace(self.key, "…").split())[:300]
        )
        return StudioError(f"Label Studio at {self.url} answered {status} to {action}{detail}", status)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (httpx.TransportError, httpx.InvalidURL) as error:
            advice = "Start it with `headword up`." if self.local else "Check LABEL_STUDIO_URL."
            raise Unreachable(f"Cannot reach Label Studio at {self.url} ({error}). {advice}") from error


def task_filter(column: str, operator: str, kind: str, value: object) -> Json:
    return {"filter": f"filter:tasks:{column}", "operator": operator, "type": kind, "value": value}


def _chunks(ids: Sequence[int]) -> list[list[int]]:
    return [list(ids[at : at + _IDS_PER_REQUEST]) for at in range(0, len(ids), _IDS_PER_REQUEST)]
