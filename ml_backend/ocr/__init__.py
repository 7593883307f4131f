"""Reading a page on this machine: its ink, its layout, its letters and their typefaces."""
