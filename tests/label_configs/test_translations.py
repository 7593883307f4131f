"""The translations that ship are whole, and keep each text's placeholders."""

import re

import pytest

from dictionary import catalogue
from label_configs import messages


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


@pytest.fixture(scope="module")
def texts():
    return messages.texts()


@pytest.mark.parametrize("language", ["fr", "es", "id"])
def test_every_text_is_translated(language, texts):
    """If not, run `python -m label_configs.messages` and fill in the blanks."""
    translated = {str(one.id): one.string for one in messages.stored(language) if one.id}
    assert "Submit" in texts and [text for text in texts if not translated.get(text)] == []
    assert [text for text, words in translated.items() if placeholders(words) != placeholders(text)] == []
    assert catalogue.messages(language)["Submit"] == translated["Submit"] != "Submit"
