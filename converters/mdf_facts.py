"""Facts about the book in an MDF file's header, such as `\\_rights`. Toolbox and FLEx pass over them."""

from collections.abc import Sequence

from dictionary.about import About
from dictionary.entry import Field

_READ_BACK = ("title", "author", "year", "source", "rights", "access")
"""Not the credits: only the settings say who agrees to be named now."""


def with_facts(header: Sequence[Field], about: About) -> tuple[Field, ...]:
    """The header with each fact that `about` gives, in its old place if it had one."""
    facts = {f"_{key}": value for key, value in about.facts().items()}
    kept = [Field(code, facts.pop(code, value), line) for code, value, line in header]
    return (*kept, *(Field(code, value) for code, value in facts.items()))


def completed(about: About, header: Sequence[Field]) -> About:
    """The facts, with the header's in place of those that are not given."""
    written = {code[1:]: value for code, value, _ in header}
    return about.model_copy(update={key: getattr(about, key) or written.get(key, "") for key in _READ_BACK})
