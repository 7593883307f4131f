"""Proofreading the book: its tables, the check's findings, replacements, and the learned rules."""

from collections import Counter
from itertools import islice
from typing import Any

from flask import abort, request

from converters.check import KINDS
from dictionary import markup
from dictionary.errors import HeadwordError
from label_configs.kinds import Kind
from ml_backend.web.home import wording
from ml_backend.web.home.jobs import Background, Job
from ml_backend.web.home.rendering import Batch, _, link, render
from ml_backend.web.home.routing import BOOK, book, site, start, view
from ml_backend.workflow import lessons as learning
from ml_backend.workflow import proofreading, replacing

_ROOT = BOOK + "/proofreading"


@view(_ROOT + f"/<any({', '.join(map(repr, wording.TABLES))}):table>", everyone=True)
def table(table: str) -> Any:
    """A table, or with `text`, every place of one of its rows."""
    proof, is_current = _proof()
    text, search = request.args.get("text"), markup.clean(request.args.get("find", "")).casefold()
    kind, shown = proofreading.Table(table), {"table": table, "is_current": is_current, "text": text}
    if proof is None:
        return render("table.html", batch=None, **shown)
    if text is not None:
        numbers = Batch.of(range(next((row.total for row in proof.tables[kind] if row.text == text), 0)))
        places = list(islice(proof.places(kind, text), numbers.start, numbers.start + len(numbers.rows)))
        batch = Batch(places, numbers.start, numbers.total, numbers.size)
        return render("table.html", batch=batch, proof=proof, **shown)
    rows = (
        [row for row in proof.tables[kind] if search in row.text.casefold()] if search else proof.tables[kind]
    )
    return render("table.html", batch=Batch.of(rows), proof=proof, **shown)


@view(_ROOT + "/findings", everyone=True)
def findings() -> Any:
    proof, is_current = _proof()
    counts = Counter(finding.kind for finding in proof.findings) if proof else Counter()
    kind = request.args.get("kind") or next(iter(counts), "")
    batch = Batch.of([one for one in proof.findings if one.kind == kind]) if proof else None
    return render(
        "findings.html",
        proof=proof,
        batch=batch,
        counts=counts,
        kind=kind,
        advice=KINDS,
        is_current=is_current,
    )


@view(_ROOT + "/replace")
def preview_replacement() -> Any:
    asked, shown = (
        request.args,
        {"made": replacing.made(book().store)[::-1], "is_current": True, "batch": None},
    )
    if asked.get("old"):
        rule = replacing.rule_for(asked["old"], asked.get("new", ""), "whole_word" in asked)
        store = book().store
        key = rule, proofreading.revision(book()), store.tasks.all(Kind.TRANSCRIPT)
        preview, is_current = _background("replace").get(key, lambda: replacing.preview(store, rule))
        shown |= {
            "is_current": is_current,
            "preview": preview,
            "batch": Batch.of(preview.changes + preview.drafts) if is_current and preview else None,
        }
    return render("replace.html", **shown)


@view(_ROOT + "/replace", "POST")
def replace() -> Any:
    one, form = book(), request.form
    rule = replacing.rule_for(form.get("old", ""), form.get("new", ""), "whole_word" in form)
    seen = form.get("seen", type=int)
    stale = _("A replacement has been made since this preview. Look at its lines again.")

    def work(job: Job) -> replacing.Replacement:
        if seen not in (None, len(replacing.made(one.store))):  # made twice, n → ng would give ngg
            raise HeadwordError(stale)
        return replacing.apply(one, rule, job.progress)

    return start(_("Replace"), link("preview_replacement"), work, "replaced")


@view(_ROOT + "/undo", "POST")
def undo() -> Any:
    one, number = book(), request.form.get("number", 0, type=int)
    if not 0 < number < 2**31:
        abort(404, _("There is no such page."))
    back = link("preview_replacement")
    return start(_("Undo"), back, lambda job: replacing.undo(one, number, job.progress), "replaced")


@view(_ROOT + "/lessons")
def lessons() -> Any:
    transcripts = site().runner.worker(book().name).transcripts
    learned, is_current = _background("lessons").get(
        transcripts.digest(), lambda: learning.lessons(transcripts)
    )
    return render("lessons.html", batch=learned and Batch.of(learned.rules), is_current=is_current)


@view(_ROOT + "/lessons", "POST")
def change_lessons() -> Any:
    transcripts, form = site().runner.worker(book().name).transcripts, request.form
    off, on = form.getlist("off"), form.getlist("on")
    add = [(form["read"], form.get("printed", ""))] if "read" in form else []
    return start(
        _("Learned rules"), link("lessons"), lambda _: learning.lessons(transcripts, off=off, on=on, add=add)
    )


def _proof() -> tuple[proofreading.Proof | None, bool]:
    one = book()
    return _background("proof").get(proofreading.revision(one), lambda: proofreading.proofread(one))


def _background(purpose: str) -> Background[Any]:
    return site().backgrounds.setdefault(book(), {}).setdefault(purpose, Background())
