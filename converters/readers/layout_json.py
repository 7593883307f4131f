"""The JSON of MinerU and PaddleOCR-VL. Both give blocks of Markdown, not printed lines."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from converters.readers import markdown
from converters.readers.blocks import Block, arrange
from dictionary.errors import HeadwordError
from dictionary.transcript import Transcript

MAX_PAGES = 100_000

_MAX_GAP_IN_WORD = 0.15
"""In line heights."""
_PART_OF_WORD = re.compile(
    r"\$\$[\s{}]*(?:\^|\\(?:bar|acute|grave|hat|tilde|breve|dot|ddot|check|mathring)\b)"
)
_CLOSERS = tuple(".,;:)]")
_MINERU_TEXTS = (
    *(
        "image_caption",
        "img_caption",
        "table_caption",
        "code_caption",
        "content",
        "text",
        "list_items",
        "code_body",
    ),
    *("table_body", "image_footnote", "img_footnote", "table_footnote"),
)


def parse(data: Any, source: str) -> tuple[str, list[Transcript]] | None:
    """The tool's name and its pages, or None for JSON of another kind."""
    items = data if isinstance(data, list) else [data]
    if not items or not all(isinstance(item, dict) for item in items):
        return None
    try:
        results = [item.get("res") or item.get("prunedResult") or item for item in items]
        if all("parsing_res_list" in result for result in results):
            return "paddleocr-vl", [arrange(map(_paddle_block, one["parsing_res_list"])) for one in results]
        if "pdf_info" in items[0]:
            return "mineru", [arrange(_middle_blocks(page)) for page in items[0]["pdf_info"]]
        if all("type" in item and ("bbox" in item or "page_idx" in item) for item in items):
            return "mineru", _mineru_pages(items, source)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise HeadwordError(f"{source} is not as MinerU or PaddleOCR-VL writes it ({error!r}).") from error
    return None


def _block(text: str, box: Any, kind: Any) -> Block:
    if not box:
        return Block(markdown.to_lines(text), None, str(kind))
    left, top, right, bottom = map(float, box)
    return Block(markdown.to_lines(text), (left, top, right, bottom), str(kind))


def _paddle_block(item: Any) -> Block:
    return _block(item.get("block_content") or "", item.get("block_bbox"), item.get("block_label"))


def _mineru_pages(items: list[Any], source: str) -> list[Transcript]:
    """The pages of a content list. It leaves an empty block where it took a paragraph's end off a page."""
    pages = defaultdict(list)
    last_page = -1
    for item in items:
        page = int(item.get("page_idx", 0))
        if item["type"] == "text" and item.get("text") == "" and 0 <= last_page < page:
            raise HeadwordError(
                f"{source}: MinerU moved the top of page {page + 1} to the page before. "
                "Give its _middle.json, which keeps each line on its page."
            )
        last_page = page if item["type"] == "text" else last_page
        parts = [item[key] for key in _MINERU_TEXTS if item.get(key)]
        text = "\n".join("\n".join(part) if isinstance(part, list) else part for part in parts)
        pages[page].append(_block(text, item.get("bbox"), item["type"]))
    if not 0 <= min(pages) <= max(pages) < MAX_PAGES:
        raise ValueError(f"page_idx must lie between 0 and {MAX_PAGES:,}")
    return [arrange(pages[index]) for index in range(max(pages) + 1)]


def _middle_blocks(page: Any) -> list[Block]:
    """`preproc_blocks` still has each block on its own page; `para_blocks` joins paragraphs across pages."""
    blocks = (page.get("preproc_blocks") or page.get("para_blocks") or []) + page.get("discarded_blocks", [])
    return [_block(_middle_text(one), one.get("bbox"), one["type"]) for one in blocks]


def _middle_text(block: Any) -> str:
    lines = [_middle_line(line["spans"]) for line in block.get("lines", ())]
    return "\n".join(lines + [_middle_text(inner) for inner in block.get("blocks", ())])


def _middle_line(spans: list[Any]) -> str:
    """A line's text. MinerU drops the spaces between spans, and makes a formula of an accented letter."""
    parts = [_span_text(span) for span in spans[:1]]
    for before, span in pairwise(spans):
        text = _span_text(span)
        in_word = _PART_OF_WORD.match(parts[-1]) or _PART_OF_WORD.match(text) or text.startswith(_CLOSERS)
        spaced = parts[-1].endswith(" ") or text.startswith(" ")
        parts += [text] if spaced or (in_word and _touches(before, span)) else [" ", text]
    return "".join(parts)


def _touches(before: Any, span: Any) -> bool:
    if not (before.get("bbox") and span.get("bbox")):
        return True
    left, top, _, bottom = span["bbox"]
    return bool(left - before["bbox"][2] <= _MAX_GAP_IN_WORD * (bottom - top))


def _span_text(span: Any) -> str:
    text: str = span.get("content") or span.get("html") or ""
    return f"$${text}$$" if text and "equation" in span.get("type", "") else text
