"""`headword history`."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from dictionary.errors import HeadwordError
from dictionary.wording import named
from headword import options
from headword.jobs import DEFAULT_AUTHOR
from headword.terminal import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ml_backend.workflow.history import PageVersion

_CHANGES_SHOWN = 2


def run(
    name: options.Name,
    page: Annotated[str, Argument(metavar="PAGE", help="Its id, or the number in that.")],
    show: Annotated[int | None, Option(metavar="N", help="Print this version.")] = None,
    restore: Annotated[int | None, Option(metavar="N", help="Make this version count again.")] = None,
    author: options.Author = DEFAULT_AUTHOR,
    offline: options.Offline = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """List every version of a page, or go back to one.

    Going back adds a copy of that version, so it can itself be taken back.

    \b
    Example:
      headword history Yuanga 12
      headword history Yuanga 12 --restore 1
    """
    from headword.jobs.history import history, restore_version

    if restore is not None:
        versions = [restore_version(workspace, name, page, restore, author=author)]
    else:
        versions = [
            one for one in history(workspace, name, page, offline=offline) if show in (None, one.number)
        ]
    if show is not None and not versions:
        raise HeadwordError(f'{page} has no version {show}. `headword history "{name}" {page}` lists them.')
    if as_json:
        print_json({"versions": list(map(_as_data, versions))})
    elif restore is not None:
        print(f"Version {restore} of {versions[0].page.id} counts again, as version {versions[0].number}.")
    elif show is not None:
        print("\n".join(versions[0].lines))
    elif versions:
        _print_list(versions)
    else:
        print("Nobody has submitted this page yet.")


def _as_data(version: "PageVersion") -> dict[str, Any]:
    facts = {one.name: getattr(version, one.name) for one in fields(version)}
    return facts | {"page": version.page.id, "lines": version.lines}


def _print_list(versions: list["PageVersion"]) -> None:
    rows, before = [], dict[str, set[str]]()
    for one in versions:
        lines = one.lines
        new = [line for line in lines if line not in before.get(one.stage, lines)]
        before[one.stage] = set(lines)
        words = {"live": "", "edited": "" if one.how == "unsubmitted" else "overwritten"}
        state = "counts" if one.counts else words.get(one.state, one.state)
        rows.append(
            (one.number, one.stage, one.saved, one.author, one.how, state, named(new, _CHANGES_SHOWN, "\n"))
        )
    print_table(["Version", "Stage", "Saved", "By", "How", "State", "New in it"], rows)
