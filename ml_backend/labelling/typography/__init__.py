"""A draft from typography and the parse rules, with no model and no corrected page."""

from ml_backend.labelling.typography.cursor import HEADWORD_CUE, Guess
from ml_backend.labelling.typography.draft import draft

__all__ = ["HEADWORD_CUE", "Guess", "draft"]
