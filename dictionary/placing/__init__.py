"""Placing MDF onto a transcript. The MDF gives markers and places; every letter comes from the transcript."""

from dictionary.placing.corrected import with_corrections
from dictionary.placing.pages import place, place_entries

__all__ = ["place", "place_entries", "with_corrections"]
