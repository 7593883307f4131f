import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary.errors import HeadwordError
from dictionary.rules import ParseRules, RelabelRule, ValueRule


def test_reads_what_a_person_types():
    rules = ParseRules.parse(
        "markers:\n  \\lx: headword\n  sge:\nrules:\n- Note: senses are numbered\n- Bold starts an entry.\n"
        "abbreviations:\n  no: number\n  n.: noun\n"
        'values:\n- {printed: "~", means: "{headword}"}\nrelabel:\n',
        "rules.yaml",
    )
    assert [(rule.marker, rule.description) for rule in rules.markers] == [("lx", "headword"), ("sge", "")]
    assert rules.rules == ["Note: senses are numbered", "Bold starts an entry."]
    assert rules.abbreviations == {"no": "number", "n.": "noun"}
    assert rules.in_force().values == [ValueRule(printed="~", means="{headword}")]


def test_reads_what_is_pasted_from_elsewhere():
    pasted = "```yaml\nmarkers:\n\tLX:\xa0headword\n\xa0\xa0ge: gloss\nrules:\n-\xa0Be brief.\n```\n"
    expected = ParseRules(markers={"lx": "headword", "ge": "gloss"}, rules=["Be brief."])
    assert ParseRules.parse(pasted, "screen") == expected


def test_reads_the_json_of_the_mudidi_dataset():
    markers = [{"marker": "\\ge", "description": "gloss"}, {"marker": "ge", "description": "after a dash"}]
    data = {"dictionary_name": "X", "markers": markers, "rules": ["𒀀 is a sign"], "abbreviations": None}
    rules = ParseRules.parse(json.dumps(data, indent="\t"), "rules.json")
    assert [(rule.marker, rule.description) for rule in rules.markers] == [("ge", "gloss; after a dash")]
    assert rules.rules == ["𒀀 is a sign"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("markers:\n  two words: x", "cannot be a marker"),
        ("markers:\n  entry: x", "cannot be a marker"),
        ("marker:\n  lx: x", "marker"),
        ("rules:\n- one\n two: [", "line"),
        ('{"rules": [', "not valid JSON"),
        ("values:\n- {printed: '', means: x}", "printed"),
        ("relabel:\n- {marker: de, becomes: ge, use: perhaps}", "use"),
        ("values:\n- {printed: '~', means: '{headwrod}'}", r"line 2.*\{headwrod\}.*Did you mean \{headword"),
        ("markers:\n  dialx:\nrelabel:\n- marker: ph\n  becomes: dailx", "line 5.*no marker dailx"),
        ("looks:\n- {look: italik, marker: gn}", "line 2.*is no look"),
        ("entries:\n- {starts: root}", "Give a sign or a look"),
    ],
)
def test_mistakes_name_the_file(text, message):
    with pytest.raises(HeadwordError, match=f"(?s)rules.yaml.*{message}"):
        ParseRules.parse(text, "rules.yaml")


def test_rules_submitted_with_0_2_0_keep_their_unlisted_markers():
    rules = ParseRules.parse("relabel:\n- {marker: ge, becomes: sge}", submitted=True)
    assert rules.relabel[0].becomes == "sge"
    with pytest.raises(HeadwordError, match="no marker sge"):
        ParseRules.parse(rules.to_yaml(), submitted=True)


def test_a_proposal_is_accepted_by_changing_one_word():
    rules = ParseRules(relabel=[RelabelRule(marker="de", becomes="ge", use=False)])
    assert rules.in_force() == ParseRules()
    accepted = ParseRules.parse(rules.to_yaml().replace("  use: no", "  use: yes"), "screen")
    assert accepted.proposals == []
    assert accepted.in_force().relabel == [RelabelRule(marker="de", becomes="ge")]


TEXT = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp"]) | st.sampled_from(":#-*~ \n'\""), max_size=12
)


@given(st.lists(TEXT, max_size=3), st.dictionaries(TEXT, TEXT, max_size=3), TEXT)
def test_yaml_round_trip(sentences, abbreviations, means):
    rules = ParseRules(
        markers={"lx": means, "1s": ""},
        rules=sentences,
        abbreviations=abbreviations,
        values=[ValueRule(printed="~", means=means, markers=("xv",), use=False)],
    )
    assert ParseRules.parse(rules.to_yaml(), "screen") == rules
