"""PDFs, images and folders of them, as pages."""

from converters.scans.source import SourcePage, open_source

__all__ = ["SourcePage", "open_source"]
