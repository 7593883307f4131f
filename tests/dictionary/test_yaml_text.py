import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.rules import ParseRules
from dictionary.settings import Settings


@pytest.mark.parametrize("alphabet", ["!x a # ŋ", "!ŋ a", "! ǃ", "*a &b", "&a b", "# a", "a#b"])
def test_signs_of_yaml_are_letters(alphabet):
    settings = yaml_text.load(f"alphabet: {alphabet}\r\nmodel: local # the default\n", Settings, "")
    assert (settings.alphabet, settings.model) == (alphabet, "local")


def test_rules_lose_no_text():
    rules = ParseRules.parse(
        "markers:\n  sge: gloss of a phrase  # a comment\nrules: # for a model\n- A # marks a loan\n"
        "- So: # too\nvalues:\n- printed: !gu\n  means: *gu\n- {printed: !ka, means: x} # a comment\n"
        "relabel: # none"
    )
    assert rules.markers[0].description == "gloss of a phrase"
    assert rules.rules == ["A # marks a loan", "So: # too"]
    assert [(rule.printed, rule.means) for rule in rules.values] == [("!gu", "*gu"), ("!ka", "x")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("values:\n- printed: a\n  means: b # c", "line 3: .*put quotes around “b # c”"),
        ("values:\n- printed: a\n  means: #", "line 3: .*put quotes"),
        ("values:\n- printed: a\n  means: {headword}", "line 3: .*Put quotes"),
        ("rules:\n- one\n- {{a}}\n- two", "line 3: put quotes"),
        ("values:\n- {printed: a, means: b\n\nrelabel:\n", "line 2: "),
        ('rules:\n- "one\n- two\n', "line 2: "),
        ("rules:\n- one\nvaleus:\n- a", "line 3: valeus: there is no such key"),
    ],
)
def test_a_slip_is_refused_at_its_line(text, message):
    with pytest.raises(HeadwordError, match=message):
        ParseRules.parse(text)


FILE = """# Ours
alphabet: !ŋ a # b
voters:
- one

# The budget
max_cost: 5 # dollars
guidelines: |
  Be
  brief.
# The end
fields_model:
"""


def test_an_edit_keeps_the_other_lines():
    changed = yaml_text.edited(FILE, {"max_cost": 7.5, "voters": ["a", "b"], "flex": True}, "")
    assert changed == FILE.replace(": 5", ": 7.5 ").replace("- one", "- a\n- b") + "flex: true\n"
    assert yaml_text.edited("", {"flex": True}, "") == "flex: true\n"
    assert yaml_text.edited("---\na: b\n...\n", {"flex": True}, "") == "---\na: b\nflex: true\n...\n"


TEXT = st.text("a #!:\n*'", max_size=6)


@given(st.dictionaries(st.sampled_from(["guidelines", "fields_model", "base_url"]), TEXT))
def test_an_edit_gives_the_changed_settings(changes):
    changed = yaml_text.edited(FILE, changes, "")
    assert yaml_text.load(changed, Settings, "") == yaml_text.load(FILE, Settings, "").changed(changes)
    assert "# The end" in changed
