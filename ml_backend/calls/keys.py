"""The key of a stored reply: all that the answer depends on, and nothing else."""

import hashlib
import json
from functools import cache
from importlib.metadata import version

from dictionary.settings import Settings
from ml_backend.engines.base import Part, Request
from ml_backend.engines.registry import Spec

_OCR_SETTINGS = {"order", "right_to_left", "alphabet", "languages", "pdf_text", "keep_styles"}


def key_of(spec: Spec, request: Request, settings: Settings) -> str:
    facts: list[object] = [str(spec), request.task, request.sample]
    if spec.is_llm:
        facts += [request.instructions, request.schema, request.effort]
        facts += [_fact(part) for part in request.shared + request.parts]
        facts += [settings.base_url.strip().rstrip("/")] if spec.engine == "compatible" else []
    else:
        facts += [_fact(request.scan), settings.order, settings.right_to_left]
        if not spec.paid:  # Reading again is free, so an upgrade brings its better reader.
            facts += [repr(request.scan.text_layer), settings.model_dump(include=_OCR_SETTINGS), _release()]
    facts += [request.recogniser.version] if request.recogniser else []
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def _fact(part: Part) -> object:
    return part if isinstance(part, str) else [hashlib.sha256(part.data).hexdigest()]


@cache
def _release() -> str:
    return version("headword")
