import random
from dataclasses import replace
from pathlib import Path

import pytest

import headword.sample
from converters import mdf
from converters.page_folder import read_folder
from dictionary import hierarchy
from dictionary.book import join
from dictionary.entry import Entry, Field
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.placing import place_entries, with_corrections
from dictionary.transcript import Transcript
from label_configs.codec import fields as codec

GOLD = read_folder(Path(headword.sample.__file__).with_name("gold"))


def imported(pages):
    """Through the results that Label Studio stores."""
    placed = with_corrections(place_entries(pages), {page.id for page in pages})
    return [codec.decode(page.id, page.transcript, codec.encode(page)) for page in placed]


def records(pages):
    return [[one[:2] for one in entry.fields] for page in pages for entry in page.entries or ()]


def page(text, written, page_id="p1"):
    return Page(page_id, Transcript.of([text]), entries=mdf.parse(written.replace(" \\", "\n\\")).entries)


@pytest.mark.parametrize(
    "written",
    [
        r"\lx abeŋ \ps n. \ge water \nt heard twice \lx bo \ge go",
        r"\lx aben \hm 1 \ge fresh water. \lx bo \ps v. \ge go \ge leave",
        r"\lx aben \ge water \lx ax \ge not printed at all \lx bo \ge go \lx zzz",
        r"\lx aben \st restricted \ge water \lx qqqq \ge go",
        r"\lx aben \sn 1 \ge water \ps n. \sn 2 \ge rain \lx bo \ge go",
    ],
)
def test_what_the_mdf_corrects_is_exported(written):
    pages = [page("<b>aben</b> <i>n.</i> water.\n<b>bo</b> go.", written)]
    assert records(join(imported(pages))) == records(pages)


def test_an_entry_that_was_completed_by_hand_is_not_completed_twice():
    [first] = imported([page("<b>aben</b> water from the", r"\lx aben \ge water from the river \nt rare")])
    second = place_entries(
        [page("river rare\n<b>bo</b> go", r"\lx x \ge river \nt rare \lx bo \ge go", "p2")]
    )
    assert records(join([first, *second]))[0] == [
        ("lx", "aben"),
        ("ge", "water from the river"),
        ("nt", "rare"),
    ]


def test_mdf_of_another_page_is_refused():
    with pytest.raises(HeadwordError, match="p1: none of the entries"):
        imported([page("<b>aben</b> water.", r"\lx zumo \ge a long thin lizard")])


@pytest.mark.parametrize("seed", range(12))
def test_any_edit_of_the_mdf_survives(seed):
    chance = random.Random(seed)

    def edited(entry):
        fields = [entry.fields[0]._replace(value=entry.headword + "ŋ" * chance.randrange(2))]
        for one in entry.fields[1:]:
            fields += chance.choice([[one], [one], [], [one._replace(value=one.value + " x")], [one, one]])
            fields += [Field("nt", "checked")] * (chance.random() < 0.1)
        return Entry(tuple(one for one in hierarchy.standard(fields) if one.value))

    pages = [replace(one, entries=tuple(map(edited, one.entries))) for one in GOLD[:2]]
    assert list(map(sorted, records(join(imported(pages))))) == list(map(sorted, records(pages)))


@pytest.mark.parametrize(("name", "count"), [("japhug", 1929), ("yuanga", 2239)])
def test_every_field_of_a_real_lexicon_comes_out_unchanged(data, name, count):
    pages = read_folder(data / "born-digital" / name)
    assert sum(map(len, records(pages))) == count
    assert list(map(sorted, records(join(imported(pages))))) == list(map(sorted, records(pages)))
