"""Tesseract, for scripts that the local engine lacks. It reads the image, never a PDF's own text."""

from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.engines.local import answer
from ml_backend.ocr.tess import TesseractRecogniser


class TesseractEngine:
    def __init__(self, languages: str, settings: Settings) -> None:
        """`languages` are Tesseract's names joined by `+`. A missing one raises HeadwordError."""
        self._settings = settings
        self._recogniser = TesseractRecogniser(languages, settings.right_to_left)

    def complete(self, request: Request) -> Reply:
        return answer(request, self._recogniser, self._settings)
