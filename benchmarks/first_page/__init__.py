"""Stage 2 on a book that has few or no corrected pages."""
