"""The translations that ship are whole, and keep each text's placeholders."""

import re

import pytest

from dictionary import catalogue
from dictionary.settings import Settings
from label_configs import messages
from label_configs.labels import name_of


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


@pytest.fixture(scope="module")
def texts():
    return messages.texts()


@pytest.mark.parametrize("language", ["fr", "es", "id"])
def test_every_text_is_translated(language, texts):
    """If not, run `python -m label_configs.messages` and fill in the blanks."""
    translated = {str(one.id): one.string for one in messages.stored(language, catalogue.FOLDER) if one.id}
    assert "Submit" in texts and [text for text in texts if not translated.get(text)] == []
    assert [text for text, words in translated.items() if placeholders(words) != placeholders(text)] == []
    assert catalogue.messages(language)["Submit"] == translated["Submit"] != "Submit"


def test_another_language_is_one_file_even_if_no_library_knows_it(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    monkeypatch.setattr(catalogue, "languages", catalogue.languages.__wrapped__)
    monkeypatch.setattr(messages, "texts", lambda: ["Submit", "Skip"])
    assert messages.update("bi", tmp_path) == ["Submit", "Skip"]
    path = tmp_path / "bi.po"
    path.write_text(
        path.read_text("utf-8").replace('"Submit"\nmsgstr ""', '"Submit"\nmsgstr "Sendem"'), "utf-8"
    )
    assert messages.update("bi", tmp_path) == ["Skip"]
    assert catalogue.own_names() == {"en": "English", "bi": "bi"}
    assert name_of("lx", Settings(), "bi") == "headword"
