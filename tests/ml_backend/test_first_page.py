"""Entries and fields with no model and no corrected page: from typography alone, and from rules."""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks import first_page
from benchmarks.fields import f1
from benchmarks.first_page.__main__ import RULED, after_first_entries, labelled
from benchmarks.first_page.books import with_fields
from dictionary.geometry import Geometry, PrintedLine, TypeRun
from dictionary.markup import plain
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.labelling import draft_under_rules, propose_from_pages

WORDS = ["baka", "bala", "bane", "bato", "beli", "bemu"]
ROOTS = """× BAK, (rac.) <i>dur, ferme.</i>
« BAKISIW, ok, (a. a.) <i>il est durci par</i>
<i>la sécheresse; v. g.,</i> bakisiw mistik, <i>le</i>
<i>bois est dur.</i>
« BAKAN, wa, (a. in.) <i>idem.</i>
« BAKINEW, (v. a.) NAM, NIWEW, <i>il le</i>
<i>serre; v. g.,</i> ni bakinaw, <i>je le serre.</i>
× BAN, (rac.) <i>ouvert (comme une porte).</i>
« BANISIW, ok, (a. a.) <i>il est ouvert.</i>
《 BANAN, wa, (a. in.) <i>idem.</i>
× BAT, (rac.) <i>manquer.</i>
« BATAHWEW, (v. a.) HAM, HUWEW, <i>il le</i>
<i>manque; v. g.,</i> ni batahwaw, <i>je le manque.</i>
« BATINEW, (v. a.) NAM, NIWEW, <i>il le perd.</i>"""


def page_of(text, page_id="p1"):
    return Page(page_id, Transcript.of([text]))


def printed(lines):
    """A page from each line's text, its indent, and the colour or font of some of its words."""
    geometry = []
    for number, (text, indent, types) in enumerate(lines):
        text = plain(text)
        runs = [TypeRun(text.index(word), text.index(word) + len(word), **one) for word, one in types.items()]
        runs.append(TypeRun(0, len(text), "Serif"))
        geometry.append(PrintedLine(0, 20 * number, 400, 20 * number + 15, indent, runs=tuple(runs)))
    return replace(
        page_of("\n".join(line[0] for line in lines)), geometry=Geometry(500, 900, tuple(geometry))
    )


def drafted(*pages, rules=""):
    pages = [page_of(page) if isinstance(page, str) else page for page in pages]
    book = draft_under_rules(pages, ParseRules.parse(rules), Settings())
    return [" ".join(f"\\{f.marker} {f.value}" for f in e.fields) for page in book for e in page.entries]


def headwords(*pages, rules=""):
    return [entry.split(" \\")[0].removeprefix("\\lx ") for entry in drafted(*pages, rules=rules)]


@pytest.mark.parametrize(
    ("opening", "indents", "type_"),
    [
        ("{}", (0, 2), {}),
        ("{}", (2, 0), {}),
        ("• {}", (0, 0), {}),
        ("{}", (0, 0), {"font": "Serif", "colour": "#0000aa"}),
        ("{}", (0, 0), {"font": "Sans"}),
        ("<b>{}</b>", (0, 0), {}),
    ],
    ids=["hanging", "indented", "sign", "colour", "font", "bold"],
)
def test_one_cue_is_enough_to_find_entries(opening, indents, type_):
    lines = []
    for word, more in zip(WORDS, ["river", "under", "house", "plain", "grass", "other"], strict=True):
        lines.append((opening.format(word) + " n. a thing that is seen near the", indents[0], {word: type_}))
        lines.append((f"{more} side of the village at dusk.", indents[1], {}))
    lines = [(text, indent, {k: v for k, v in types.items() if v}) for text, indent, types in lines]
    assert headwords(printed(lines)) == WORDS


def test_a_space_above_a_line_starts_an_entry():
    page = printed(
        [(line, 0, {}) for word in WORDS for line in (f"{word} - a thing near the", "old mill (sic)")]
    )
    shifts = enumerate(page.geometry.lines)
    lines = tuple(
        replace(one, top=one.top + n // 2 * 10, bottom=one.bottom + n // 2 * 10) for n, one in shifts
    )
    assert headwords(replace(page, geometry=replace(page.geometry, lines=lines)))[-5:] == WORDS[1:]


def test_capitals_start_entries_but_not_in_a_heading_or_out_of_order():
    lines = [f"{word.upper()}, (v. a.) il le prend dans ses bras." for word in WORDS]
    lines[2:3] = ["BANE, ok, (v. a. et in. rac. pl.)", "TAM, TEW, il le prend dans ses bras."]
    assert headwords("\n".join(["DICTIONNAIRE DES MOTS", *lines])) == [word.upper() for word in WORDS]


def test_bullets_among_plain_entries_start_subentries():
    text = "\n".join(
        f"<b>{w}</b> <i>n.</i> a tree.\n■ <b>{w} ko</b> its fruit.\n■ <b>{w} mi</b> its sap." for w in WORDS
    )
    assert drafted(text)[1] == r"\lx bala \ps n. \ge a tree \se bala ko \ge its fruit \se bala mi \ge its sap"


def test_headwords_may_be_in_private_use_letters():
    words = ["".join(chr(0xE000 + ord(letter)) for letter in word) for word in WORDS]
    assert headwords("\n".join(f"<b>{word}</b> <i>n.</i> a tree." for word in words)) == words


def test_numbers_are_tones_where_the_page_is_full_of_them():
    toned = ["a³³pa²¹", "bi⁵⁵ta²¹", "bo²¹", "da55mi33", "ma⁵⁵"]
    assert drafted("\n".join(f"<b>{word}</b> <i>n.</i> a hill" for word in toned)) == [
        rf"\lx {word} \ps n. \ge a hill" for word in toned
    ]
    homographs = "\n".join(f"<b>{word}</b> <i>n.</i> a hill" for word in ["ba¹", "ba²", "bo", "bu"])
    assert drafted(homographs)[:2] == [rf"\lx ba \hm {n} \ps n. \ge a hill" for n in "12"]


@pytest.mark.parametrize(
    ("entry", "fields"),
    [
        (
            "<i>n.</i> tree. <i>a ko</i> a tree <i>a mi</i> sap",
            r"\ps n. \ge tree \xv a ko \xe a tree \xv a mi \xe sap",
        ),
        ("<i>n.</i> tree. <i>a ko</i> ‘a tree’ Cf. <i>bo</i>", r"\ps n. \ge tree \xv a ko \xe a tree \cf bo"),
        ("<i>n.</i> “tree” Ex: a ko (a tree)", r"\ps n. \ge tree \xv a ko \xe a tree"),
        (
            "(bo [GO]) <i>n.</i> a snail <i>Turbo argus</i>",
            r"\va bo \ve GO \ps n. \ge a snail \sc Turbo argus",
        ),
        ("<i>n.</i> (1) tree. (2) wood.", r"\ps n. \sn 1 \ge tree \sn 2 \ge wood"),
        ("<i>n.</i> a fruit, e.g. the mango.", r"\ps n. \ge a fruit, e.g. the mango"),
        ("<i>n.</i> priest, 101²¹. [<b>kṛ,</b> 1103c.]", r"\ps n. \ge priest \bb 101²¹. \et kṛ \bb 1103c."),
        ("<i>num.</i> nineteen, 19.", r"\ps num. \ge nineteen, 19"),
        ("<i>n.</i> fire. [< <i>aga</i> ‘coal’; see <b>bo</b>]", r"\ps n. \ge fire \et aga \eg coal \cf bo"),
        (
            "<i>a.</i> well. [cf. <i>hale</i>, which is prob. not akin to this word]",
            r"\ps a. \ge well \ec cf. hale, which is prob. not akin to this word",
        ),
        ("(<b>bati; bata</b>). move.", r"\pdv bati \pdv bata \ge move"),
        ("<i>n.</i> (Obl: <b>-a</b>) fire", r"\ps n. \pdl Obl \pdv -a \ge fire"),
        ("<i>a.</i> brazen; <i>as n.</i> brass.", r"\ps a. \ge brazen \ps n. \ge brass"),
        ("<i>n.</i> stain; <i>fig., esp.</i> sin", r"\ps n. \ge stain; fig., esp. sin"),
        ("<i>n.</i> tree <i>a ko mi</i> a tall tree", r"\ps n. \ge tree \xv a ko mi \xe a tall tree"),
        ("<i>n.</i> tree <b>a ko</b> a tall tree", r"\ps n. \ge tree \xv a ko \xe a tall tree"),
        ("<i>n.</i> tree; as, <i>a ko</i> a tree", r"\ps n. \ge tree \xv a ko \xe a tree"),
        ("<i>n.</i> tree; « a ko » <i>a tree</i>", r"\ps n. \ge tree \xv a ko \xe a tree"),
        ("<i>n.</i> tree: <i>a ko</i> a tree", r"\ps n. \ge tree \xv a ko \xe a tree"),
        ("(n) 'tree'. A ko. 'A tree.'", r"\ps n \ge tree \xv A ko. \xe A tree."),
        ("<i>n.</i> tree • <i>a ko</i> रूख a tree", r"\ps n. \ge tree \xv a ko \xn रूख \xe a tree"),
        ("<i>n.</i> 1 • 〈tree〉 bark 2 • skin", r"\ps n. \sn 1 \ue tree \ge bark \sn 2 \ge skin"),
        ("<i>n.</i> tree. See also <b>bo</b>", r"\ps n. \ge tree \cf bo"),
        ("<i>n.</i> tree. <i>See main entry:</i> <b>bo</b>", r"\ps n. \ge tree \mn bo"),
        ("<i>v.</i> see. <b>ba ko mi</b> I see", r"\ps v. \ge see \xv ba ko mi \xe I see"),
        ("<i>n.</i> ant. <i>ba ko</i> an ant", r"\ps n. \ge ant \xv ba ko \xe an ant"),
        ("n. nom d'une plante", r"\ps n. \ge nom d'une plante"),
        ("vt perf : ta- plant 种 【参\n考】bo", r"\ps vt \pdl perf \pdv ta- \ge plant \gn 种 \cf bo"),
    ],
)
def test_common_layouts_of_fields(entry, fields):
    assert drafted(f"<b>ba</b> {entry}") == [rf"\lx ba {fields}"]


def test_italics_after_an_upright_label_are_meanings():
    text = "\n".join(f"<b>{word}</b> n. <i>a tree.</i> ko mi <i>it fell.</i> (rare) now" for word in WORDS)
    assert drafted(text)[0].startswith(r"\lx baka \ps n. \ge a tree \xv ko mi \xe it")


def test_stray_stops_in_italics_are_no_abbreviation():
    assert headwords("<b>ba</b> <i>n.</i> tree <i>. .</i> bush") == ["ba"]


def test_signs_that_are_letters_stay_in_a_headword():
    words = ["ba:ta", "ba:", "b7ata", "b[i]yin", "!ba", "?ba", "7ba"]
    for word in words:
        assert word in headwords(
            "\n".join(f"<b>{one}</b> <i>n.</i> a hill." for one in ("ba:la", word, "bo"))
        )
    assert headwords("<b>ba:ta:</b> a hill.\n<b>bo:</b> a tree.") == ["ba:ta", "bo"]


def test_a_headword_ends_before_a_roman_number_a_dash_or_its_label():
    assert drafted("<b>bi II</b> <i>n.</i> rat") == [r"\lx bi \hm 2 \ps n. \ge rat"]
    assert headwords("\n".join(f"{word} ko – a tree." for word in WORDS)) == [f"{w} ko" for w in WORDS]
    assert headwords("\n".join(f"{word} ko, <i>vn.</i> a tree." for word in WORDS))[1] == "bala ko"


def test_entries_may_be_numbered_or_have_a_letter_for_a_sign():
    assert drafted("\n".join(f"{n}. {w} n. a tree." for n, w in enumerate(WORDS, 12)))[1] == (
        r"\lx bala \ps n. \ge a tree"
    )
    assert headwords("\n".join(f"o {w} n. a tree." for w in WORDS), rules="entries: [{sign: o}]") == WORDS


def test_sorted_lines_with_one_indent_start_entries_even_in_italics():
    lines = []
    for word, more in zip(WORDS, ["river", "under", "house", "plain", "grass", "other"], strict=True):
        lines += [
            (f"<i>{word}</i> (n.) a thing that is near the", 0, {}),
            (f"{more} side of the village;", 2, {}),
        ]
    assert headwords(printed(lines)) == WORDS


def test_a_headword_that_wraps_in_its_cell_starts_no_entry():
    rows = [(f"{word} 山 a hill.", 0, {}) for word in WORDS]
    rows[2:4] = [("bane or 山 a hill.", 0, {}), ("bani 山 same.", 2, {}), ("bato 山 a hill.", 2, {})]
    page = printed([*rows, ("of stones.", 30, {})])
    lines = tuple(replace(line, gaps=100) for line in page.geometry.lines)
    assert headwords(replace(page, geometry=replace(page.geometry, lines=lines))) == WORDS


def test_a_recurring_label_with_a_colon_announces_a_note():
    text = "\n".join(f"<b>{word}</b> <i>n.</i> a tree. Used for: canoes" for word in WORDS)
    assert drafted(text)[0] == r"\lx baka \ps n. \ge a tree \nt canoes"


def test_a_captions_rule_leaves_the_same_word_in_a_meaning():
    rules = "captions: [{caption: Also, marker: va}]"
    assert drafted("<b>ba</b> <i>v.</i> go, also run. Also bo", rules=rules) == [
        r"\lx ba \ps v. \ge go, also run \va bo"
    ]


def test_a_page_with_a_header_has_no_other_running_head():
    page = Page("p2", Transcript(header=("12",), columns=(("bala", "<b>bala</b> <i>n.</i> sap"),)))
    assert (
        drafted("<b>ba</b> <i>n.</i> the tree called", page)[0] == r"\lx ba \ps n. \ge the tree called bala"
    )


@pytest.mark.parametrize(
    ("entry", "rules", "value"),
    [
        ("to carry sth.", "values: [{printed: sth., means: something}]", r"\ge to carry something"),
        (
            "go. <i>ko a. ma'a. i-ka-a.</i> he goes",
            "values: [{printed: '{initial}.', means: '{headword}'}]",
            r"\xv ko aſas ma'a. i-ka-a. ",
        ),
        ("go", "spellings: {ſ: s}", r"\lx_m asas "),
        ("go. <i>K'a KA ko</i> he goes", "spellings: {k: hk}", r"\xv_m Hk'a HKA hko "),
    ],
)
def test_rules_for_values_change_what_they_name_and_no_more(entry, rules, value):
    assert value in drafted(f"<b>aſas</b> <i>v.</i> {entry}", rules=rules)[0]


def corrected(text, change):
    """A page whose drafted spans a person has passed through `change`."""
    [page] = draft_under_rules([page_of(text)], ParseRules(), Settings())
    return replace(
        page, spans=tuple(change(span, page.transcript.text[span.start : span.end]) for span in page.spans)
    )


def after(page, text, rules=""):
    [draft] = labelled([page_of(text, "p5")], ParseRules.parse(rules), [page])
    return [" ".join(f"\\{f.marker} {f.value}" for f in entry.fields) for entry in draft.entries]


def test_a_correction_says_nothing_of_guesses_in_another_type():
    text = "\n".join(
        f"<b>{word}</b> <i>n.</i> tree." + " <i>Ko mi pa.</i>" * (word == "bala") for word in WORDS
    )
    page = corrected(text, lambda span, _: replace(span, marker="nt") if span.marker == "xv" else span)
    assert after(page, "<b>bo</b> <i>n.</i> sap. <b>a bo ko</b> its sap. <i>Ko mi.</i>") == [
        r"\lx bo \ps n. \ge sap \xv a bo ko \xe its sap. \nt Ko mi."
    ]


def test_a_relabelling_rule_does_not_undo_what_people_taught():
    swap = {"ge": "gn", "gn": "ge"}
    text = "\n".join(f"<b>{word}</b> <i>n.</i> arbre 树" for word in WORDS)
    page = corrected(text, lambda span, _: replace(span, marker=swap.get(span.marker, span.marker)))
    rules = "relabel: [{marker: ge, becomes: gn}, {marker: gn, becomes: ge}]"
    assert after(page, text, rules)[0] == drafted(text, rules=rules)[0] == r"\lx baka \ps n. \gn arbre \ge 树"


def test_text_with_no_italics_has_forms_and_examples_too():
    assert drafted(plain(ROOTS))[1:4:2] == [
        r"\lx BAKISIW \va ok \ps a. a. \ge il est durci par la sécheresse \xv bakisiw mistik "
        r"\xe le bois est dur.",
        r"\lx BAKINEW \ps v. a. \pdv NAM, NIWEW \ge il le serre \xv ni bakinaw \xe je le serre.",
    ]


def test_a_transliteration_is_no_meaning():
    text = "दिन dina, n. day.\nदिवस <i>divasa</i>, m. day.\nदिवा divā, ad. by day."
    assert drafted(text)[1] == r"\lx दिवस \ph divasa \ps m. \ge day"


def test_a_letter_from_a_fallback_font_does_not_cut_its_word():
    assert drafted("<b>g</b>ɛ<b>l</b>ɛ<b>n</b> <i>adj.</i> hard") == [r"\lx gɛlɛn \ps adj. \ge hard"]


def test_a_field_runs_on_into_the_next_page_with_its_marker():
    pages = page_of("<b>ba</b> <i>n.</i> tree. <i>a ko</i> the tree that"), page_of("fell down.", "p2")
    assert drafted(*pages) == [r"\lx ba \ps n. \ge tree \xv a ko \xe the tree that fell down."]


def test_rules_give_the_fields_and_their_values():
    rules = """
entries: [{sign: ×, starts: root}, {sign: «, starts: derivative}]
looks:
- {look: italic, marker: gn}
- {look: round brackets, marker: ps}
- {look: capitals, marker: pdv}
- {look: plain, marker: pl, after: lx}
captions: [{caption: v. g., marker: xv}]
case: [{markers: [lx, pdv]}]
repeats: [{printed: idem}]
"""
    assert drafted(ROOTS, rules=rules)[1:5] == [
        r"\lx bakisiw \rt bak \pl ok \ps a. a. \gn il est durci par la sécheresse \xv bakisiw mistik "
        r"\xn le bois est dur.",
        r"\lx bakan \rt bak \pl wa \ps a. in. \gn il est durci par la sécheresse",
        r"\lx bakinew \rt bak \ps v. a. \pdv nam, niwew \gn il le serre \xv ni bakinaw \xn je le serre.",
        r"\lx ban \ps rac. \gn ouvert (comme une porte)",
    ]
    misread = "« BAKIW, (a.) <i>durci par la</i> sé-\n<i>cheresse.</i>"
    assert drafted(misread, rules=rules) == [r"\lx bakiw \ps a. \gn durci par la sécheresse"]


def test_a_sign_starts_a_subentry_or_nothing():
    assert headwords(ROOTS, rules="entries: [{sign: «, starts: subentry}]") == ["BAK", "BAN", "BAT"]
    assert "BAN" not in headwords(ROOTS, rules="entries: [{sign: ×, starts: nothing}]")


def test_a_colour_means_a_field():
    red = {"font": "Serif", "colour": "#aa0000"}
    page = printed([(f"<b>{word}</b> <i>n.</i> tree arbre", 0, {"arbre": red}) for word in WORDS])
    assert drafted(page, rules="looks: [{look: colour aa0000, marker: gn}]")[0].endswith(
        r"\ge tree \gn arbre"
    )


def test_rules_are_proposed_from_the_first_pages_and_wait_for_a_person():
    proposed = propose_from_pages([page_of(ROOTS)], ParseRules(), Settings())
    assert proposed.in_force() == ParseRules()
    assert [(rule.sign, rule.starts) for rule in proposed.entries] == [("«", "derivative"), ("×", "root")]
    assert {(("italic",), "ge"), (("round brackets",), "ps")} <= {(r.look, r.marker) for r in proposed.looks}
    assert [(rule.caption, rule.marker) for rule in proposed.captions] == [("v. g.", "xv")]
    assert ([rule.markers for rule in proposed.case], proposed.repeats[0].printed) == (
        [("lx", "pdv")],
        "idem",
    )
    assert propose_from_pages([page_of(ROOTS)], proposed, Settings()) == proposed
    assert ParseRules.parse(proposed.to_yaml()) == proposed


def test_a_tilde_and_the_headwords_look_are_proposed():
    page = page_of("\n".join(f"<b>{word}</b> <i>n.</i> a tree. <i>a ~ ko</i> the tree." for word in WORDS))
    proposed = propose_from_pages([page], ParseRules(), Settings())
    assert [rule.look for rule in proposed.entries] == [("bold",)]
    assert [(rule.printed, rule.means, rule.markers) for rule in proposed.values] == [
        ("~", "{headword}", ("xv",))
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", RULED)
def test_a_real_book_from_its_rules_or_from_five_entries(data, name):
    true = with_fields(data, name)[:3]
    rules = ParseRules.parse(Path(first_page.__file__).with_name(f"{name}.yaml").read_text("utf-8"))
    assert min(f1(true, labelled(true, rules))) >= 0.9
    assert f1(*after_first_entries(true)[:2])[0] >= 0.85


@pytest.mark.parametrize(
    ("slots", "other_script", "markers"),
    [
        ((), "", ["ge"]),
        (("national",), "", ["gn"]),
        (("regional",), "", ["gr"]),
        (("regional",), "山水", ["ge", "gn"]),
        (("national", "regional"), "山水", ["gr", "gn"]),
        (("english", "regional"), "", ["ge"]),
    ],
)
def test_meanings_in_latin_letters_go_to_the_declared_language(slots, other_script, markers):
    page = page_of("\n".join(f"<b>{word}</b> <i>n.</i> eau claire {other_script}" for word in WORDS))
    settings = Settings(languages={slot: {"name": slot} for slot in slots})
    (drafted,) = draft_under_rules([page], ParseRules(), settings)
    assert [field.marker for field in drafted.entries[0].fields] == ["lx", "ps", *markers]
