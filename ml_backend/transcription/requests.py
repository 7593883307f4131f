"""Stage 1's request: the task, then the book, then what it has taught, and the page last."""

from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from ml_backend.engines.base import Request
from ml_backend.engines.registry import Spec, names_engine, parse_spec
from ml_backend.learning import Advice
from ml_backend.prompts import render
from ml_backend.transcription.replies import SCHEMA


def build_request(
    spec: Spec,
    scan: Scan,
    settings: Settings,
    advice: Advice | None = None,
    *,
    hint: str = "",
    sample: int = 0,
    is_column: bool = False,
) -> Request:
    if not spec.is_llm:
        return Request("transcript", scan.id, "", (scan,), sample=sample)
    advice = advice or Advice()
    if _wants_plain_text(spec, settings):
        # An OCR model knows a few fixed prompts and no system message, and copies out an example.
        task = render("transcript-plain", model_is_glm="glm-ocr" in spec.argument.lower())
        page = render("transcript-page", hint=hint, is_column=is_column) if hint else ""
        words = "\n\n".join(filter(None, [_book(settings, Advice(), plain=True), page, task]))
        return Request("transcript", scan.id, "", (scan, words), (), None, settings.transcript_effort, sample)
    example = advice.example.body if advice.example else ()
    learned = render("transcript-advice", example=example, confusions=advice.confusions)
    return Request(
        "transcript",
        scan.id,
        render("transcript", styles=settings.keep_styles),
        parts=(render("transcript-page", hint=hint, is_column=is_column), scan),
        shared=tuple(filter(None, [_book(settings, advice, plain=False), learned])),
        schema=SCHEMA,
        effort=settings.transcript_effort,
        sample=sample,
    )


def named_models(settings: Settings) -> list[Spec]:
    """Every model that Stage 1 may call."""
    hint = [settings.ocr_hint] if names_engine(settings.ocr_hint) else []
    specs = [settings.model, *settings.voters, *settings.fallback_models, *hint]
    return [parse_spec(spec).for_task("transcript") for spec in specs]


def _wants_plain_text(spec: Spec, settings: Settings) -> bool:
    """Beside a compatible server's OCR model, a hosted model still gets its schema."""
    compatible = any(other.engine == "compatible" for other in named_models(settings))
    return settings.plain_text and (spec.engine == "compatible" or not compatible)


def _book(settings: Settings, advice: Advice, *, plain: bool) -> str:
    named = [(role, language.name or language.tag) for role, language in sorted(settings.languages.items())]
    return render(
        "transcript-book",
        plain=plain,
        by_rows=settings.order is Order.ROWS,
        right_to_left=settings.right_to_left,
        languages=[(role, name) for role, name in named if name],
        alphabet="" if settings.use_alphabet == "never" else settings.alphabet or advice.alphabet,
        guidelines=settings.guidelines,
    )
