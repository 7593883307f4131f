"""`headword replace`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Exit, Option

from dictionary.errors import HeadwordError
from dictionary.wording import counted
from headword import options
from headword.terminal import AsJson, print_json, print_table, progress_bars, say


def run(
    name: options.Name,
    old: Annotated[str | None, Argument(help="The mistake.")] = None,
    new: Annotated[str | None, Argument(help="What it should be.")] = None,
    whole_word: Annotated[bool, Option("--whole-word", help="Only where it is a word by itself.")] = False,
    apply: Annotated[
        bool, Option("--apply", help="Make the changes; otherwise they are only shown.")
    ] = False,
    undo: Annotated[int | None, Option(metavar="NUMBER", help="Take an earlier replacement back.")] = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Replace a mistake in every corrected transcript and untouched draft.

    \b
    Example:
      headword replace Yuanga ñ ŋ
      headword replace Yuanga ñ ŋ --apply
      headword replace Yuanga --undo 1
    """
    from headword.jobs.replace import replace_text, undo_replacement

    with progress_bars() as progress:
        if undo is not None and old is None:
            result = undo_replacement(workspace, name, undo, progress)
        elif undo is None and old is not None and new is not None:
            result = replace_text(workspace, name, old, new, progress, whole_word=whole_word, apply=apply)
        else:
            raise HeadwordError(
                "Give either the old and the new text, or --undo with a replacement's number."
            )
    if as_json:
        print_json(asdict(result))
    else:
        changes = [*result.changes, *result.drafts]
        print_table(["Page", "Before", "After"], (asdict(change).values() for change in changes))
        lines = counted(len(result.changes), "line")
        lines += f", and {len(result.drafts):,} of untouched drafts," if result.drafts else ""
        if result.id is not None:
            print(f'{lines} changed. To undo: headword replace "{name}" --undo {result.id}')
        elif undo is not None:
            print(f"{lines} changed back.")
        else:
            print(f"{lines} would change." + (" Add --apply to go ahead." if changes else ""))
    for page, reason in result.left.items():
        say(f"Left on {page}: {reason}.")
    raise Exit(1 if result.left and (apply or undo is not None) else 0)
