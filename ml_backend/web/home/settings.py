"""A dictionary's settings as a form. The import has the same fields, and the models besides."""

from collections.abc import Mapping
from typing import Any, get_args
from urllib.parse import parse_qsl

from flask import request

from dictionary.errors import HeadwordError
from dictionary.settings import Language, Order, RareStyle, Settings
from ml_backend.web.home import wording
from ml_backend.web.home.rendering import _, link, redirect, render
from ml_backend.web.home.routing import BOOK, book, view

_OFFERED_MODELS = ("local", "gemini", "openai")


@view(BOOK + "/settings")
def settings() -> Any:
    form = as_form(book().settings)
    return render("settings.html", form=form, opened=form, file=book().workspace.settings_file(book().name))


@view(BOOK + "/settings", "POST")
def save_settings() -> Any:
    """Saves the fields that differ from what the form was opened with, so that another tab's changes stay."""
    workspace, name, stored = book().workspace, book().name, book().settings
    opened = dict(parse_qsl(request.form.get("opened", "")))
    typed = {key: request.form.get(key, "").replace("\r\n", "\n") for key in as_form(stored)}
    form = as_form(stored) | {key: value for key, value in typed.items() if value != opened.get(key, "")}
    try:
        about = stored.about.model_dump() | {key: form.get(key, "") for key in wording.ABOUT}
        changed = stored.changed(changes(form) | {"about": about})
    except HeadwordError as error:
        return render(
            "settings.html",
            form=form,
            opened=as_form(stored),
            file=workspace.settings_file(name),
            error=str(error),
        ), 400
    # `changed` only adds languages.
    kept = {
        slot: one
        for slot, one in changed.languages.items()
        if slot not in wording.LANGUAGES or _names(form, slot)
    }
    workspace.save_settings(name, changed.model_copy(update={"languages": kept}))
    return redirect(link("settings", saved=1))


def as_form(settings: Settings) -> dict[str, str]:
    form = {key: str(getattr(settings.about, key)) for key in wording.ABOUT}
    languages = {slot: Language() for slot in wording.LANGUAGES}
    languages.update((str(slot), language) for slot, language in settings.languages.items())
    for slot, language in languages.items():
        form |= {slot: language.name, f"{slot}_tag": language.tag}
    is_offered = settings.model in _OFFERED_MODELS
    return form | {
        "alphabet": settings.alphabet,
        "guidelines": settings.guidelines,
        "by_rows": "on" * (settings.order is Order.ROWS),
        "right_to_left": "on" * settings.right_to_left,
        **{str(style): "on" * (style in settings.keep_styles) for style in get_args(RareStyle)},
        "as_images": "on" * (not settings.pdf_text),
        "max_cost": "" if settings.max_cost is None else f"{settings.max_cost:.10g}",
        "model": settings.model if is_offered else "",
        "other_model": "" if is_offered else settings.model,
        "fields_model": settings.fields_model,
    }


def changes(form: Mapping[str, str]) -> dict[str, Any]:
    """The settings that the form's shared fields give."""
    budget = form.get("max_cost", "").strip()
    try:
        max_cost = float(budget) if budget else None
    except ValueError:
        raise HeadwordError(_("{text} is not a number.", text=budget)) from None
    return {
        "languages": {slot: named for slot in wording.LANGUAGES if (named := _names(form, slot))},
        **{key: form.get(key, "").replace("\r\n", "\n").strip() for key in ("alphabet", "guidelines")},
        "order": Order.ROWS if form.get("by_rows") else Order.COLUMNS,
        "right_to_left": bool(form.get("right_to_left")),
        "keep_styles": [style for style in get_args(RareStyle) if form.get(style)],
        "pdf_text": not form.get("as_images"),
        "max_cost": max_cost,
    }


def models(form: Mapping[str, str]) -> dict[str, str]:
    model = form.get("model") or form.get("other_model", "").strip()
    if not model:
        raise HeadwordError(_("Name the model."))
    return {"model": model, "fields_model": form.get("fields_model", "").strip()}


def _names(form: Mapping[str, str], slot: str) -> dict[str, str]:
    language = {"name": form.get(slot, "").strip(), "tag": form.get(f"{slot}_tag", "").strip()}
    return language if any(language.values()) else {}
