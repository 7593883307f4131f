"""How far a draft can be trusted, for sorting the worst pages first."""

from dictionary.page import Page


def confidence(page: Page) -> float:
    """From 0, for a page that could not be read, to 1, for one with no flag and no note."""
    if page.stage1 and page.stage1.failure:
        return 0.0
    words = max(len(page.transcript.text.split()), 1)
    return 1 / (1 + 4 * len(page.flags) / words + len(page.notes) / 2)
