"""`headword serve`."""

from typing import Annotated

from typer import Option

from headword import options
from headword.terminal import until_interrupted


def run(
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    host: Annotated[str, Option(envvar="HEADWORD_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, Option("--port", "--backend-port", min=1, max=65535, help="The port to listen on.")
    ] = 9090,
    public_url: Annotated[
        str,
        Option(envvar="HEADWORD_PUBLIC_URL", metavar="URL", help="Where Label Studio reaches the backend."),
    ] = "",
) -> None:
    """Run the backend alone, for an existing Label Studio.

    LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY name the server.

    \b
    Example:
      headword serve --host 0.0.0.0 --public-url http://192.168.1.5:9090
    """
    from headword.jobs.servers import serve

    with until_interrupted(), serve(workspace, host=host, port=port, public_url=public_url) as running:
        print(
            f"The backend is at {running.backend_url}, for {running.client.url}. Ctrl-C stops it.", flush=True
        )
        running.wait()
