"""The model of a dictionary: pages, transcripts, spans, entries and settings. No network, no Label Studio."""
