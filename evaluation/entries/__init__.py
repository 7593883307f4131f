"""Stage 2: matching and scoring the entries of an MDF page."""
