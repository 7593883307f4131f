"""`headword team`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from headword import options
from headword.terminal import AsJson, print_json, print_table, say


def run(
    admin: Annotated[str | None, Option(metavar="EMAIL", help="Make this member an admin.")] = None,
    annotator: Annotated[str | None, Option(metavar="EMAIL", help="Make this member an annotator.")] = None,
    new_password: Annotated[str | None, Option(metavar="EMAIL", help="Give this member a new one.")] = None,
    remove: Annotated[str | None, Option(metavar="EMAIL", help="Close this account. Its work stays.")] = None,
    new_link: Annotated[bool, Option("--new-link", help="Replace the invitation link.")] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """List the team and its invitation link, and change roles.

    \b
    Example:
      headword team --admin you@example.org
    """
    from headword.jobs.team import team

    people = team(workspace)
    people.members()  # first, so that a server with no roles is refused before any change
    for email, role in ((admin, "admin"), (annotator, "annotator")):
        if email:
            people.set_role(email, role)
    if new_password:
        say(f"The new password of {new_password} is {people.reset_password(new_password)}")
    if remove:
        people.remove(remove)
    if new_link:
        people.renew_invitation()
    members, invitation = people.members(), people.invitation()
    if as_json:
        print_json({"members": list(map(asdict, members)), "invitation": invitation})
    else:
        print_table(["Email", "Name", "Role"], ((one.email, one.name, one.role) for one in members))
        print(f"Invitation: {invitation}")
