"""Stage 1: aligning and scoring the lines of a transcript."""
