"""The backend's routes: four for Label Studio itself, and those under /headword/ for people's browsers.

They use only what both Flask 1.1 and Flask 3 have.
"""

import hmac
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, abort, jsonify, request
from waitress import wasyncore
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from label_configs.kinds import Json
from ml_backend.web.editor import editor_routes
from ml_backend.web.home import add_home
from ml_backend.web.model import DEADLINE, MOST_WAITING, HeadwordModel
from ml_backend.web.rules import rules_routes
from ml_backend.web.visitor import visitor
from ml_backend.workflow.runner import Runner
from studio.projects import MODEL_VERSION, authorization

MAX_REQUEST_BYTES = 128 * 2**20
MAX_UPLOAD_BYTES = 2 * 2**30
"""The limit for scans or a backup, which the home page streams to disk."""
_SPARE_THREADS = 8
"""The server has so many threads beyond those that may be waiting for drafts."""


def create_app(runner: Runner, secret: str, deadline: float = DEADLINE) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    expected = authorization(secret).encode()

    def model_for(project: Any) -> HeadwordModel | None:
        """A project comes as "3.1798880390", as 3, or in a webhook as an object."""
        number = re.match(r"[0-9]{1,15}\b", str(project.get("id") if isinstance(project, dict) else project))
        found = runner.worker_of(int(number[0])) if number else None
        return HeadwordModel(*found, deadline) if found else None

    @app.before_request
    def authenticate() -> None:
        given = request.headers.get("Authorization", "").encode()
        if request.path != "/health" and not hmac.compare_digest(given, expected):
            abort(401, "This backend needs its secret.")
        if request.path.startswith("/headword/"):
            visitor()

    @app.route("/headword/me")
    def me() -> Any:
        return jsonify(visitor().model_dump())

    @app.route("/health")
    def health() -> Any:
        return jsonify(status="UP")

    @app.route("/setup", methods=["POST"])
    def setup() -> Any:
        # The body holds an access token, which is neither used nor logged.
        return jsonify(model_version=MODEL_VERSION)

    @app.route("/predict", methods=["POST"])
    def predict() -> Any:
        body = _body()
        tasks = body.get("tasks")
        if not isinstance(tasks, list) or not all(isinstance(task, dict) for task in tasks):
            abort(400, "tasks must be a list of tasks.")
        model = model_for(body.get("project"))
        return jsonify(results=model.predict(tasks) if model else [[] for _ in tasks])

    @app.route("/webhook", methods=["POST"])
    def webhook() -> Any:
        body = _body()
        if model := model_for(body.get("project")):
            model.process_event(body.get("action"), body, job_id=None, additional_params={})
        return jsonify(status="ok")

    app.register_blueprint(editor_routes(runner))
    app.register_blueprint(rules_routes(runner))
    add_home(app, runner)
    app.register_error_handler(Exception, _refusal)
    return app


@contextmanager
def serving(app: Flask, host: str, port: int) -> Iterator[None]:
    """Serves the app in a thread, for the length of a `with` block.

    It has enough threads that health checks and webhooks are answered while others wait for drafts.
    """
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=sockets,
        host=host,
        port=port,
        threads=MOST_WAITING + _SPARE_THREADS,
        max_request_body_size=MAX_UPLOAD_BYTES,
        ident=None,
    )
    threading.Thread(target=server.run, name="backend", daemon=True).start()
    try:
        yield
    finally:
        # Its open connections too, or the bridge would go on reaching this app through them.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))


def _body() -> Json:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        abort(400, "Send a JSON object, as application/json.")
    return body


def _refusal(error: Exception) -> Any:
    if not isinstance(error, HTTPException):
        logging.getLogger("headword").exception("%s failed", request.path)
        return jsonify(error="The backend failed. Its log says why."), 500
    challenge = {"WWW-Authenticate": 'Basic realm="headword"'} if error.code == 401 else {}
    return jsonify(error=error.description), error.code, challenge
