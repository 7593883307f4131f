"""Other tools' readings of a page, as transcripts."""
