"""The parse rules as the one box of their screen, and back."""

from collections.abc import Sequence

from dictionary.outcomes import Outcome
from label_configs.codec.boxes import box, notes_box, texts_of
from label_configs.kinds import Json


def encode(text: str, notes: Sequence[Outcome] = ()) -> list[Json]:
    return [box("rules", "pages", [text]), *notes_box("pages", list(map(str, notes)))]


def decode(result: Sequence[Json]) -> str:
    return "\n".join(texts_of(result, "rules"))
