"""Which engines there are, and what a model spec such as `openai:gpt-5.5` names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from dictionary.errors import HeadwordError

if TYPE_CHECKING:  # every `--help` loads this module
    from dictionary.settings import Settings
    from ml_backend.engines.base import Engine


@dataclass(frozen=True)
class Kind:
    home: str
    """`module.Class` in this package. It is built from the spec's argument, if it takes one, and the
    settings; building it checks keys and addresses, and calls nobody."""
    reader: Literal["machine", "service", "person"]
    argument: str = ""
    """What follows the colon, as help names it; empty where nothing may."""
    is_llm: bool = True
    defaults: Mapping[str, str] = field(default_factory=dict)
    """The model of a bare spec, by task."""
    prices: str = ""
    """The provider's name in genai-prices."""
    has_flex: bool = False
    reports_cost: bool = False


GEMINI_FLASH, GEMINI_PRO = "gemini-3-flash-preview", "gemini-3.1-pro-preview"
_GEMINI = {"transcript": GEMINI_FLASH, "rules": GEMINI_PRO, "fields": GEMINI_PRO}
_GPT = dict.fromkeys(_GEMINI, "gpt-5.5")

ENGINES = {
    "local": Kind("local.LocalEngine", "machine", is_llm=False),
    "tesseract": Kind("tesseract.TesseractEngine", "machine", "LANGS", is_llm=False),
    "gemini": Kind("gemini.Gemini", "service", "MODEL", defaults=_GEMINI, prices="google", has_flex=True),
    "openai": Kind("responses.OpenAI", "service", "MODEL", defaults=_GPT, prices="openai", has_flex=True),
    "openrouter": Kind("chat.OpenRouter", "service", "MODEL", prices="openrouter", reports_cost=True),
    "compatible": Kind("chat.Compatible", "service", "MODEL"),
    "mathpix": Kind("mathpix.Mathpix", "service", is_llm=False),
    "manual": Kind("manual.Manual", "person", "DIR"),
}


@dataclass(frozen=True)
class Spec:
    engine: str
    argument: str = ""

    def __str__(self) -> str:
        return f"{self.engine}:{self.argument}" if self.argument else self.engine

    @property
    def kind(self) -> Kind:
        return ENGINES[self.engine]

    @property
    def paid(self) -> bool:
        """A call may cost money, so none is repeated unasked. A compatible server may be a rented one."""
        return self.kind.reader == "service"

    @property
    def is_llm(self) -> bool:
        return self.kind.is_llm

    def for_task(self, task: str) -> "Spec":
        """With the model that a bare spec stands for."""
        return Spec(self.engine, self.argument or self.kind.defaults.get(task, ""))

    def build(self, settings: "Settings") -> "Engine":
        module, name = self.kind.home.split(".")
        maker = getattr(import_module(f"ml_backend.engines.{module}"), name)
        engine: Engine = maker(self.argument, settings) if self.kind.argument else maker(settings)
        return engine


LOCAL = Spec("local")


def parse_spec(spec: str) -> Spec:
    name, _, argument = (part.strip() for part in spec.partition(":"))
    name = name.lower()
    kind = ENGINES.get(name)
    if kind is None:
        raise HeadwordError(f"Unknown model {spec!r}. {_suggestion(spec)}Use one of: {spec_forms()}.")
    if argument and not kind.argument:
        raise HeadwordError(f"The model {name} takes nothing after a colon. Write just {name}.")
    if kind.argument and not argument and not kind.defaults:
        raise HeadwordError(f"The model {spec!r} is incomplete. Write {name}:{kind.argument}.")
    return Spec(name, argument)


def names_engine(text: str) -> bool:
    """Whether a setting that takes a model or a path holds a model."""
    return text.partition(":")[0].strip().lower() in ENGINES


def _suggestion(spec: str) -> str:
    if family := re.match(r"gemini-|gpt-", spec):
        return f"Did you mean {'openai' if family[0] == 'gpt-' else 'gemini'}:{spec}? "
    close = get_close_matches(spec.partition(":")[0].lower(), ENGINES, n=1)
    return f"Did you mean {close[0]}? " if close else ""


def spec_forms() -> str:
    def form(name: str, kind: Kind) -> str:
        if not kind.argument:
            return name
        return f"{name}[:{kind.argument}]" if kind.defaults else f"{name}:{kind.argument}"

    return ", ".join(form(name, kind) for name, kind in ENGINES.items())
