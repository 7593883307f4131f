"""An outcome, and the base of the three lists of its kinds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from string import Formatter
from typing import Any

from dictionary.catalogue import ENGLISH, translations


class OutcomeKind(Enum):
    """A member's value is its English sentence. Its name is stored, and is unique among all kinds.

    Call it with the sentence's arguments to get an outcome: `FlagKind.MAY_BE(reading="aŋ")`.
    """

    def __call__(self, **arguments: "str | int | Outcome") -> "Outcome":
        if arguments.keys() != set(self.parameters):
            raise TypeError(f"{self.name} takes {self.parameters}, not {tuple(arguments)}")
        return Outcome(self, tuple(arguments[name] for name in self.parameters))

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for _, name, _, _ in Formatter().parse(self.value) if name))


@dataclass(frozen=True)
class Outcome:
    """A failure, a note, or the reason for a flag. `str()` words it in English."""

    kind: OutcomeKind
    values: "tuple[str | int | Outcome, ...]" = ()
    """One for each of the kind's parameters."""

    @property
    def arguments(self) -> "dict[str, str | int | Outcome]":
        return dict(zip(self.kind.parameters, self.values, strict=True))

    def words(self, language: str = ENGLISH) -> str:
        arguments = {
            name: value.words(language) if isinstance(value, Outcome) else value
            for name, value in self.arguments.items()
        }
        return translations(language).gettext(self.kind.value).format_map(arguments).removesuffix(": ")

    def causes(self) -> "Iterator[Outcome]":
        """The innermost outcomes among its arguments, in order; itself if it has none."""
        inner = [value for value in self.values if isinstance(value, Outcome)]
        if not inner:
            yield self
        for outcome in inner:
            yield from outcome.causes()

    def to_data(self) -> dict[str, Any]:
        """Its kind and arguments, for JSON. `stored.from_data` reads them back."""
        arguments = {
            name: value.to_data() if isinstance(value, Outcome) else value
            for name, value in self.arguments.items()
        }
        return {"kind": self.kind.name.lower(), "arguments": arguments}

    def __str__(self) -> str:
        return self.words()

    def __lt__(self, other: "Outcome") -> bool:
        return str(self) < str(other)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from dictionary.outcomes.stored import schema

        return schema()
