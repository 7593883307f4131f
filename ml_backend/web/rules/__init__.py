"""The backend of the rules form: it reads and checks the rules, and shows what they do to a page."""

from ml_backend.web.rules.routes import rules_routes

__all__ = ["rules_routes"]
