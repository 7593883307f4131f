"""The parse rules as the one box of their screen, and back."""

from collections.abc import Sequence

from label_configs.codec.boxes import box, notes_box, texts_of
from label_configs.kinds import Json


def encode(text: str, notes: Sequence[str] = ()) -> list[Json]:
    return [box("rules", "pages", [text]), *notes_box("pages", notes)]


def decode(result: Sequence[Json]) -> str:
    return "\n".join(texts_of(result, "rules"))
