"""`headword accept`."""

from dataclasses import asdict

from typer import Exit

from dictionary.wording import counted, named
from headword import options
from headword.jobs import DEFAULT_AUTHOR
from headword.terminal import AsJson, print_json, progress_bars, say


def run(
    name: options.Name,
    pages: options.StoredPages = None,
    author: options.Author = DEFAULT_AUTHOR,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Accept drafted transcripts unread, so that they go on to the fields.

    Without --pages, it accepts the pages that are a PDF's own text, with no flag or note. Accepted pages
    teach nothing and are not gold. Anyone can still correct them.

    \b
    Example:
      headword accept Yuanga --pages 12-14
    """
    from headword.jobs.accept import accept

    with progress_bars() as progress:
        result = accept(workspace, name, pages, progress, author=author)
    if as_json:
        print_json(asdict(result))
    elif result.accepted:
        print(f"Accepted {counted(len(result.accepted), 'page')} unread: {named(result.accepted)}.")
    elif pages is None:
        print("No untouched page is a PDF's own text with no flag or note. Choose pages with --pages.")
    if result.left:
        say(f"Left, since they have no draft or someone has worked on them: {named(result.left)}.")
    raise Exit(1 if result.left else 0)
