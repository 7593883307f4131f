"""Which Label Studio a workspace uses."""

from dictionary.errors import HeadwordError
from studio.addresses import checked_url
from studio.client import Client, Unreachable
from studio.environment import variable
from studio.workspace import Workspace


class IsACopy(Unreachable):
    """The workspace is a copy of another, whose Label Studio it must neither follow nor change."""


def connect(workspace: Workspace) -> Client:
    """A client for the server that the environment names, else the workspace's own. Nothing is sent yet."""
    url, key = variable("LABEL_STUDIO_URL").rstrip("/"), variable("LABEL_STUDIO_API_KEY")
    own = workspace.servers.local_url
    if url:
        if not key:
            raise HeadwordError("LABEL_STUDIO_URL is set, so LABEL_STUDIO_API_KEY must hold an access token.")
        checked_url(url, "LABEL_STUDIO_URL", "https://labels.example.org")
        if not key.isascii() or not key.isprintable():
            raise HeadwordError("LABEL_STUDIO_API_KEY holds characters that no token has. Copy it again.")
    elif not own and not workspace.original:
        raise Unreachable(
            f"The workspace {workspace.path} has no Label Studio yet. Run `headword up` in another terminal, "
            "or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY to use an existing server."
        )
    client = Client(url, key, local=url == own) if url else Client(own, workspace.secrets.token, local=True)
    if original := workspace.original:
        client.refusal = IsACopy(
            f"{workspace.path} is a copy of the workspace {original}, so it leaves that one's Label Studio "
            "alone. To work on with the copy, see `headword backup --help`."
        )
    elif not url and not workspace.is_running:  # whatever answers at its address is another's server
        client.refusal = Unreachable(f"Cannot reach Label Studio at {own}. Start it with `headword up`.")
    return client
