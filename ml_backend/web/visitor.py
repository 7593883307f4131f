"""The signed-in person behind a request under /headword/, as the overlay's bridge describes her."""

from enum import StrEnum

from flask import abort, request
from pydantic import BaseModel, ValidationError

from dictionary import catalogue


class Role(StrEnum):
    ADMIN = "admin"
    ANNOTATOR = "annotator"


class Visitor(BaseModel):
    id: int
    """Of her account in Label Studio."""
    email: str
    name: str
    role: Role


def visitor() -> Visitor:
    """The header can be trusted, since the request also carried the backend's secret."""
    try:
        return Visitor.model_validate_json(request.headers.get("X-Headword-User", ""))
    except ValidationError:
        abort(403, "Open this page through Label Studio.")


def language() -> str:
    """The one that she chose, or else her browser's, among those that have a catalogue."""
    return request.accept_languages.best_match(catalogue.languages()) or catalogue.ENGLISH


def link_prefix() -> str:
    """What goes before /headword/ or /projects/ in a link: the path under which a proxy serves them."""
    return request.headers.get("X-Headword-Prefix", "")
