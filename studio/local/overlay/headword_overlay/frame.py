"""Around Label Studio's own pages: a way back to the home page, and no controls that would be refused."""

import os
from typing import Any

from django.utils.html import format_html

from . import Handler, access
from .bridge import ROOT

_ADMINS_CONTROLS = (
    *(f'[aria-label="{label}"]' for label in ("Create new project", "Open New Tab")),
    *(f"[data-testid=dm-{name}-button]" for name in ("import", "export")),
    *(".lsf-project-card__menu", 'a[href$="/settings"]', 'a[href$="/organization"]'),
)
_STYLE = """
.hw-way-home { position: fixed; top: 0; left: 0; z-index: 1001; width: 180px; padding-left: 20px;
  box-sizing: border-box; background: #1d3d35; font: 700 18px/47px Georgia, serif }
.hw-way-home, .hw-way-home:hover { color: #fff; text-decoration: none }
body:has(.hw-editor) .hw-way-home, body:not(:has(.lsf-menu-header)) .hw-way-home { display: none }
.lsf-project-card__title-text, .lsf-project-card__title-text * { white-space: normal !important }
"""


def adapt_pages(respond: Handler) -> Handler:
    """Middleware. The link is only on a server that Headword started, which is sure to have a home page."""

    def handle(request: Any) -> Any:
        response = respond(request)
        is_page = not response.streaming and response.get("Content-Type", "").startswith("text/html")
        if not (is_page and request.user.is_authenticated):
            return response
        added = ""
        if os.environ.get("HEADWORD_BACKEND_URL"):
            added += f"<style>{_STYLE}</style>"
            # Without a target, Label Studio would load it as one of its own views.
            added += format_html(
                '<a class="hw-way-home" href="{}" target="_top">← Headword</a>', access.prefix() + ROOT
            )
        if access.role_of(request.user) is not access.Role.ADMIN:
            added += f"<style>{', '.join(_ADMINS_CONTROLS)} {{ display: none !important }}</style>"
        before, end, after = response.content.rpartition(b"</body>")
        response.content = before + added.encode() + end + after if end else response.content
        return response

    return handle
