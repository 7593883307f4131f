"""Stage 1: from a scan to each reader's transcript of it."""

from ml_backend.transcription.transcriber import Transcriber, check_readers

__all__ = ["Transcriber", "check_readers"]
