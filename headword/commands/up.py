"""`headword up`."""

from typing import Annotated

from typer import Option

from headword import options
from headword.terminal import open_in_browser, say, until_interrupted, waiting_for


def run(
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    port: options.Port = None,
    backend_port: options.BackendPort = None,
    host: Annotated[str, Option(help="The address that Label Studio listens on.")] = "127.0.0.1",
    public_url: Annotated[str, Option(metavar="URL", help="Where other machines reach Label Studio.")] = "",
    browser: options.Browser = True,
) -> None:
    """Run a local Label Studio and the backend until Ctrl-C.

    \b
    Example:
      headword up --workspace dictionaries --port 8080
    """
    from headword.jobs.servers import up

    starting = up(
        workspace, port=port, backend_port=backend_port, host=host, public_url=public_url, announce=say
    )
    with until_interrupted(), waiting_for(starting) as running:
        print(running.welcome(), flush=True)
        if browser:
            open_in_browser(running.home_url)
        running.wait()
