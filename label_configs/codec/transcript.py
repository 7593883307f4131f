"""Stage 1: a page as the boxes of the transcript screen, and back."""

import re
from collections.abc import Iterable, Sequence

from dictionary import markup, scripts
from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.codec.boxes import box, comments_of, notes_box, notes_on, texts_of
from label_configs.kinds import Json

NO_TEXT = "No dictionary text on this page"

# A line that starts with <b> is laid out left to right, because b is its first letter. Pages with
# right-to-left text show these brackets instead, which have no direction and mirror.
BRACKETS = {"<b>": "❰", "</b>": "❱", "<i>": "⟅", "</i>": "⟆"}
_TAGS = {bracket: tag for tag, bracket in BRACKETS.items()}
_ESCAPE = "\u2060"  # invisible; it precedes a bracket that is really printed
_SPECIAL = f"[{_ESCAPE}{''.join(_TAGS)}]"


def encode(page: Page) -> list[Json]:
    transcript = page.transcript
    brackets = any(map(scripts.has_right_to_left, transcript.lines))

    def shown(lines: Iterable[str]) -> str:
        text = re.sub(_SPECIAL, _ESCAPE + r"\g<0>", "\n".join(lines))
        return markup.TAG.sub(lambda tag: BRACKETS[tag[0].lower()], text) if brackets else text

    result = [
        box("header", "page", [shown(transcript.header)]),
        box("columns", "page", map(shown, transcript.columns or [()])),
        box("footer", "page", [shown(transcript.footer)]),
        *notes_box("page", notes_on(page, page.stage1.failure if page.stage1 else None)),
    ]
    if page.no_text:
        choice = {"type": "choices", "value": {"choices": [NO_TEXT]}}
        result.append({"id": "no_text", "from_name": "no_text", "to_name": "page", **choice})
    return result


def decode(page_id: str, result: Sequence[Json]) -> Page:
    def typed(name: str) -> list[str]:
        pattern = f"{_ESCAPE}({_SPECIAL})|[{''.join(_TAGS)}]"
        return [
            re.sub(pattern, lambda mark: mark[1] or _TAGS[mark[0]], text) for text in texts_of(result, name)
        ]

    return Page(
        page_id,
        Transcript.of(typed("columns"), "\n".join(typed("header")), "\n".join(typed("footer"))),
        no_text=any(item.get("from_name") == "no_text" and item["value"].get("choices") for item in result),
        comments=comments_of(result),
    )
