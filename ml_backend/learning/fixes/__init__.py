"""Changes that corrected pages have shown to be right."""
