"""Rules that Headword suggests. A proposal has `use` false, and does nothing until a person accepts it."""

from ml_backend.labelling.proposals.first_pages import opening_pages, propose_from_pages
from ml_backend.labelling.proposals.from_corrections import propose

__all__ = ["opening_pages", "propose", "propose_from_pages"]
