"""`headword questions`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from headword import options
from headword.jobs import DEFAULT_AUTHOR
from headword.terminal import AsJson, print_json

if TYPE_CHECKING:
    from studio.store.questions import Question


def run(
    name: options.Name,
    closed: Annotated[bool, Option("--all", help="List the closed ones too.")] = False,
    ask: Annotated[tuple[str, str] | None, Option(metavar="PAGE TEXT", help="Ask about a page.")] = None,
    line: Annotated[int | None, Option(help="With --ask: the line, counted from 1.")] = None,
    answer: Annotated[tuple[int, str] | None, Option(metavar="N TEXT", help="Answer a question.")] = None,
    close: Annotated[int | None, Option(metavar="N", help="Close a question.")] = None,
    reopen: Annotated[int | None, Option(metavar="N", help="Open it again.")] = None,
    author: options.Author = DEFAULT_AUTHOR,
    offline: options.Offline = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """List annotators' open questions and notes, answer them and close them.

    \b
    Example:
      headword questions Yuanga
      headword questions Yuanga --answer 1 "It is a long vowel." --close 1
    """
    from headword.jobs import questions as jobs

    changed = []
    if ask:
        changed.append(jobs.ask_question(workspace, name, *ask, line=line, author=author))
    if answer:
        changed.append(jobs.answer_question(workspace, name, *answer, author=author))
    if close is not None:
        changed.append(jobs.close_question(workspace, name, close, author=author))
    if reopen is not None:
        changed.append(jobs.close_question(workspace, name, reopen, reopen=True))
    shown = list({one.id: one for one in changed}.values()) or jobs.questions(
        workspace, name, closed=closed, offline=offline
    )
    if as_json:
        print_json({"questions": list(map(asdict, shown))})
    else:
        print("\n\n".join(map(_described, shown)) or "No open questions.")


def _described(question: "Question") -> str:
    place = (question.page or "the parse rules") + (f", line {question.line}" if question.line else "")
    state = "" if question.closed_by is None else f", closed by {question.closed_by}"
    lines = [f"{question.id}. {place} ({question.stage}), {question.asked[:10]}{state}"]
    lines += [f"   > {question.quote}"] if question.quote else []
    said = [(question.author, question.text), *((one.author, one.text) for one in question.answers)]
    return "\n".join([*lines, *(f"   {author or 'unknown'}: {text}" for author, text in said)])
