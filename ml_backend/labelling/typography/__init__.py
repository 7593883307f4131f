"""A first draft from typography alone, for a book with no corrected pages yet."""

from ml_backend.labelling.typography.fields import label

__all__ = ["label"]
