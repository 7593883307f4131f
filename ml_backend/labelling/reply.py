"""Reading MDF out of whatever a model answered."""

import re

from rapidfuzz import fuzz

from converters import mdf
from dictionary import markup
from dictionary.letters import fold
from dictionary.markers import MARKERS, is_marker
from dictionary.page import MARKS

_LEAST_PERCENT_ALIKE = 85
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FIELD = re.compile(r"[\s>*`-]*\\+([A-Za-z0-9][\w.+-]*)[*`:]*(?:\s+(.*))?")
_NEXT_FIELD = re.compile(r"[ \t]\\([a-z]+)(?= )")


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply)


def read(reply: str, printed: str) -> mdf.MdfFile:
    """The MDF in a reply, without fences and chatter. `printed` text tells a wrapped value from those."""
    page = fold(printed)
    lines: list[str] = []
    open_field = False
    for line in markup.plain(without_thoughts(reply)).splitlines():
        found = _FIELD.fullmatch(line)
        if found:
            code = found[1].lower() if found[1].lower() in MARKERS else found[1]
            open_field = is_marker(code) and code not in MARKS
            lines += [f"\\{code} {_one_a_line((found[2] or '').rstrip('`'))}"] if open_field else []
        elif open_field and not line.lstrip().startswith("```") and _is_printed(line, page):
            lines.append(" " + line.strip())
        else:
            open_field = False
    return mdf.parse("\n".join(lines))


def _one_a_line(value: str) -> str:
    return _NEXT_FIELD.sub(lambda found: f"\n\\{found[1]}" if found[1] in MARKERS else found[0], value)


def _is_printed(line: str, page: str) -> bool:
    letters = fold(line)
    return bool(letters) and (
        letters in page or fuzz.partial_ratio(letters, page, score_cutoff=_LEAST_PERCENT_ALIKE) > 0
    )
