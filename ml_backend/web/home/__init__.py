"""The home page under /headword/: server-rendered views of the workflow, with no script."""

from flask import Flask

from ml_backend.web.home import (  # noqa: F401 - importing a module adds its views
    exporting,
    history,
    importing,
    progress,
    proofreading,
    questions,
    repairs,
    settings,
    team,
)
from ml_backend.web.home.routing import SITE, Site, blueprint
from ml_backend.workflow.runner import Runner


def add_home(app: Flask, runner: Runner) -> None:
    app.extensions[SITE] = Site(runner)
    app.register_blueprint(blueprint)
