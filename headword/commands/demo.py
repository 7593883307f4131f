"""`headword demo`."""

from headword import options, sample
from headword.terminal import open_in_browser, progress_bars, say, until_interrupted, waiting_for

NAME = "sample"


def run(
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    port: options.Port = None,
    backend_port: options.BackendPort = None,
    browser: options.Browser = True,
) -> None:
    """Run a local Label Studio with a sample dictionary until Ctrl-C.

    \b
    Example:
      headword demo
    """
    from headword.jobs.import_ import import_dictionary
    from headword.jobs.servers import up

    starting = up(workspace, port=port, backend_port=backend_port, announce=say)
    with until_interrupted(), waiting_for(starting) as running:
        known = NAME in running.workspace.names()
        settings = {} if known else options.settings_changes(sample.FOLDER / "settings.yaml")
        say(f'Importing the dictionary "{NAME}".')
        with progress_bars() as progress:
            pages, intro = sample.FOLDER / "pages", sample.FOLDER / "introduction"
            import_dictionary(pages, NAME, workspace, settings, progress, intro=intro, client=running.client)
        print(running.welcome(), flush=True)
        if browser:
            open_in_browser(running.home_url)
        running.wait()
