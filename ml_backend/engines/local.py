"""The default engine: a PDF's own text where it has one, and otherwise OCR on this machine."""

from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.ocr.rapid import RapidRecogniser
from ml_backend.ocr.reading import answer


class LocalEngine:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._recogniser = RapidRecogniser()

    def complete(self, request: Request) -> Reply:
        return answer(request, self._recogniser, self._settings, text_layer=True)
