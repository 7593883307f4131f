"""The default engine: a PDF's own text where it has one, and otherwise OCR on this machine."""

import json

from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request
from ml_backend.ocr.book.alphabet import recogniser_of
from ml_backend.ocr.rapid import RapidRecogniser
from ml_backend.ocr.reading import read_page
from ml_backend.ocr.words import Recogniser


class LocalEngine:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stock = RapidRecogniser(settings.right_to_left)

    def complete(self, request: Request) -> Reply:
        own = request.recogniser and recogniser_of(request.recogniser, self._settings.right_to_left)
        return answer(request, own or self._stock, self._settings, text_layer=True)


def answer(
    request: Request, recogniser: Recogniser, settings: Settings, *, text_layer: bool = False
) -> Reply:
    """The reply of an OCR engine on this machine."""
    if request.task != "transcript" or not any(isinstance(part, Scan) for part in request.parts):
        raise HeadwordError("An OCR engine only transcribes page images. Name an LLM for this step.")
    page = read_page(request.scan, recogniser, settings, text_layer=text_layer)
    return Reply(json.dumps(page, ensure_ascii=False, separators=(",", ":")))
