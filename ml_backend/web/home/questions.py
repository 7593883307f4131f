"""The notes and questions on a dictionary's pages, and their answers."""

from typing import Any

from flask import g, request

from ml_backend.web.home.rendering import Batch, link, redirect, render
from ml_backend.web.home.routing import BOOK, book, view
from ml_backend.workflow import questions as workflow


@view(BOOK + "/questions", everyone=True)
def questions() -> Any:
    every, closed = book().store.questions.all(), "closed" in request.args
    chosen = [one for one in every if (one.closed_by is not None) == closed]
    return render("questions.html", batch=Batch.of(chosen), closed=closed, others=len(every) - len(chosen))


@view(BOOK + "/questions", "POST", everyone=True)
def ask() -> Any:
    form, page = request.form, book().select_one(request.form.get("page", ""))
    asked = workflow.ask(book().store, page, form.get("text", ""), g.visitor.name, form.get("line", type=int))
    return redirect(link("page", page=page, _anchor=f"question-{asked.id}"))


@view(BOOK + "/questions/<int:number>", "POST", everyone=True)
def answer(number: int) -> Any:
    """Answers, closes or reopens. Text that was typed is kept, whichever button was pressed."""
    store, author, form = book().store, g.visitor.name, request.form
    if form.get("text", "").strip() or not ("close" in form or "reopen" in form):
        question = workflow.answer(store, number, form.get("text", ""), author)
    if "close" in form:
        question = workflow.close(store, number, author)
    elif "reopen" in form:
        question = workflow.reopen(store, number)
    anchor = f"question-{number}"
    if "on_page" in form:
        return redirect(link("page", page=question.page, _anchor=anchor))
    return redirect(link("questions", _anchor=anchor, **{"from": form.get("from", type=int)}))
