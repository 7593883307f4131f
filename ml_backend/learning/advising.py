"""Choosing the advice for an LLM: a corrected example, the frequent confusions and the alphabet."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from dictionary.scripts import script_of
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning.advice import Advice
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.flags.letters import LetterInventory
from ml_backend.learning.rulebook import Rulebook
from ml_backend.learning.styled_text import is_mark

EXAMPLE_LINES = 15
MOST_CONFUSIONS = 12
MOST_LETTERS = 300
_INVALID_LETTERS = 2
"""The alphabet is sent once readers have written so many letters that the book lacks."""


def advise(
    corrected: Sequence[Transcript],
    pairs: Sequence[Pair],
    inventory: LetterInventory,
    rulebook: Rulebook,
    settings: Settings,
) -> Advice:
    """The advice for the next pages. `pairs` hold readings before any learned fix."""
    is_due = settings.use_alphabet == "always" or (
        settings.use_alphabet == "auto" and _invalid_letters(pairs, inventory) >= _INVALID_LETTERS
    )
    confusions = [confusion for confusion in _confusions(pairs) if rulebook.allows(confusion)]
    return Advice(
        _example(corrected), tuple(confusions[:MOST_CONFUSIONS]), _alphabet(inventory) if is_due else ""
    )


def _example(corrected: Sequence[Transcript]) -> Transcript | None:
    """The passage with the most different characters. Of equals the oldest, so that prompts stay cached."""
    passages = [
        page.body[start : start + EXAMPLE_LINES]
        for page in corrected
        for start in range(0, len(page.body), EXAMPLE_LINES)
    ]
    return (
        Transcript(columns=(max(passages, key=lambda lines: len(set("".join(lines)))),)) if passages else None
    )


def _confusions(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """Those made on several pages, the most frequent first. A mark is shown on its letter."""
    pages: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for pair in pairs:
        text = pair.draft.text
        for start, end, printed in pair.misreadings:
            base = text[start - 1] if is_mark(printed[:1] or " ") or is_mark(text[start]) else ""
            read = base + text[start:end]
            if (read + printed).strip():
                pages[read, unicodedata.normalize("NFC", base + printed)][id(pair.corrected)] += 1
    return sorted((key for key in pages if len(pages[key]) > 1), key=lambda key: -pages[key].total())


def _invalid_letters(pairs: Sequence[Pair], inventory: LetterInventory) -> int:
    """Letters that a reader wrote and that no corrected page has."""
    letters = Counter(
        "".join(pair.draft.text[start:end] for pair in pairs for start, end, _ in pair.misreadings).lower()
    )
    return sum(
        count
        for letter, count in letters.items()
        if (letter.isalpha() or is_mark(letter)) and letter not in inventory.counts
    )


def _alphabet(inventory: LetterInventory) -> str:
    """One line for each script. One with thousands of characters has no alphabet to give."""
    scripts: dict[str, list[str]] = defaultdict(list)
    for letter in sorted(inventory.counts, key=lambda letter: unicodedata.normalize("NFD", letter)):
        scripts[script_of(letter) or ""].append("◌" * is_mark(letter) + letter)
    return "\n".join(
        " ".join(letters)
        for script, letters in scripts.items()
        if script != "Hani" and len(letters) <= MOST_LETTERS
    )
