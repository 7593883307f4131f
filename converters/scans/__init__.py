"""PDFs, images and folders of them, as pages."""

from converters.scans.source import SourcePage, left_out, open_source, unique_fingerprints

__all__ = ["SourcePage", "left_out", "open_source", "unique_fingerprints"]
