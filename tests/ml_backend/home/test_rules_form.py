"""The routes behind the rules form. tests/end_to_end/editor has the form itself."""

import pytest

from dictionary.rules import ParseRules
from label_configs.kinds import Kind
from ml_backend.workflow import sync
from tests.memory_studio import PROJECTS

BOOK = "Oŋāri"


@pytest.fixture
def ask(drafted):
    def run(action, text, status=200, kind=Kind.RULES, **more):
        path = f"/headword/projects/{PROJECTS[kind]}/rules/{action}"
        reply = drafted.ask("POST", path, json={"text": text, **more})
        assert reply.status_code == status
        return reply.json

    return run


def values(checked, marker):
    fields = (field for entry in checked["sample"]["entries"] for field in entry["fields"])
    return [field["value"] for field in fields if field["marker"] == marker]


def test_the_form_has_rows_for_every_section_and_keeps_comments(ask):
    text = "# Mine\r\nmarkers:\r\n  sge: gloss # 2  # ask Mere\r\n"
    text += "rules:\r\n- | # why\r\n  a\r\n  # b\r\n# last\r\n"
    sections = ask("open", text)["rules"]
    assert set(sections) == set(ParseRules.model_fields)
    assert sections["markers"] == {
        "rows": [{"marker": "sge", "description": "gloss # 2  # ask Mere"}],
        "comments": ["# Mine", "# sge: gloss # 2  # ask Mere"],
    }
    assert sections["rules"] == {"rows": [{"value": "a\n# b"}], "comments": ["# - | # why", "# last"]}


@pytest.mark.parametrize(
    ("text", "path", "line"),
    [
        ('looks:\n- {"look": ["bold"], "marker": ""}', ["looks", 0, "marker"], 0),
        ('entries:\n- {"starts": "root"}', ["entries", 0], 0),
        ('spellings:\n  "": "c"', ["spellings", "", "[key]"], 0),
        ('spellings:\n  "a": "b"\n  "a": "c"', [], 3),
    ],
)
def test_a_slip_has_its_place(ask, text, path, line):
    [slip] = ask("check", text)["slips"]
    assert (slip["path"], slip["line"]) == (path, line)
    assert ask("open", text)["rules"] is None and ask("propose", text)["proposed"] is None


def test_rules_that_delete_or_cannot_act_get_a_warning(ask):
    text = """
looks:
- {look: [bold, italic], marker: ps, use: no}
- {look: [bold, italic], marker: ps}
- {look: [italic, bold], marker: nt}
values: [{printed: x, means: ""}]
styles: [{style: underline}]
spellings: {a: b, h: ""}"""
    places = sorted(one["path"] for one in ask("check", text)["warnings"])
    assert places == [["looks", 2], ["spellings", 1], ["styles", 0], ["values", 0]]


def test_a_slip_in_a_text_names_its_line(ask):
    [slip] = ask("check", "markers:\n  lx: word\nlook:\n- a", in_form=False)["slips"]
    assert "line 3" in slip["message"]


def test_the_sample_follows_the_rules_that_are_used(ask):
    before = ask("check", "looks:", sample="page-0002")
    headwords = values(before, "lx")
    rule = "case:\n- {markers: [lx], becomes: capitalised, use: %s}"
    assert values(ask("check", rule % "no", sample="page-0002"), "lx") == headwords
    changed = values(ask("check", rule % "yes", sample="page-0002"), "lx")
    assert changed != headwords and [word.lower() for word in changed] == [w.lower() for w in headwords]
    assert not before["inForce"] and not before["sample"]["labelled"]


def test_the_labels_of_people_outrank_the_rules_in_the_sample(corrected, ask):
    rule = "relabel:\n- {marker: ps, becomes: nt}"
    labelled, drafted = (ask("check", rule, sample=page) for page in ("page-0001", "page-0003"))
    assert labelled["sample"]["labelled"] and values(labelled, "ps")
    assert values(drafted, "nt") and not values(drafted, "ps")


def test_only_the_rules_project_and_known_pages_are_answered(ask):
    ask("check", "looks:", 404, Kind.FIELDS)
    ask("check", None, 400)
    assert ask("check", "looks:", sample="no such page")["sample"] is None


def test_the_home_page_leads_to_the_rules_and_back_to_submitted_ones(drafted):
    def follow():
        [tab] = drafted.see(f"/headword/dictionaries/{BOOK}/").xpath("//nav/a[. = 'Parse rules']/@href")
        return drafted.ask("GET", tab)

    assert "once the first pages are read" in follow().text
    drafted.runner.worker(BOOK).rules.draft()
    sync.sync(drafted.book(BOOK))
    drafted.submit(BOOK, "", kind=Kind.RULES)
    [task] = drafted.studio.of_page(Kind.RULES, "")
    assert follow().location.endswith(f"/projects/{PROJECTS[Kind.RULES]}/data?task={task['id']}")
