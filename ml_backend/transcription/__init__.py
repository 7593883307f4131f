"""Stage 1: from a scan to each reader's transcript of it."""

from ml_backend.transcription.transcriber import DAMAGED, Transcriber, check_readers

__all__ = ["DAMAGED", "Transcriber", "check_readers"]
