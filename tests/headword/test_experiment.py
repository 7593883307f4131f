"""The stand-in's answers are made up to steer the experiment. They say nothing of any model."""

import io
import json
import re
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from PIL import Image

from converters.page_folder import read_folder
from dictionary import markup, yaml_text
from dictionary.page import Origin
from dictionary.placing import place_entries
from dictionary.scan import Scan
from dictionary.settings import Settings
from headword.jobs.experiment import experiment
from headword.jobs.experiment.study import shipped
from headword.sample import FOLDER
from ml_backend.prompts import render
from studio.store import Store
from studio.store.replies import totals
from studio.workspace import Workspace
from tests.providers import as_sent
from tests.standin import Fault, StandIn, transcript_json

IDS = ["page-0001", "page-0002", "page-0003"]
TEXTS = {page: (FOLDER / f"gold/{page}.txt").read_text(encoding="utf-8") for page in IDS}
MDFS = {page: (FOLDER / f"gold/{page}.mdf").read_text(encoding="utf-8") for page in IDS}
INTRODUCTION = (FOLDER / "introduction/intro-0001.png").read_bytes()
SENT_INTRODUCTION = as_sent(INTRODUCTION)
ALPHABET, HINT, MISREAD = "a ā ŋ ṭ ɨ", r"raw \textbf{hint}", "qqq"
INFERRED, CORRECTED = "A rule that was inferred.", "A rule that was corrected."
PRO, FLASH, GPT, CLAUDE = (
    "gemini-3.1-pro-preview",
    "gemini-3-flash-preview",
    "gpt-5.5",
    "anthropic/claude-opus-4.7",
)


def top_of(page):
    """Enough for the stand-in, and quicker to check for ink than the whole scan."""
    image, file = Image.open(FOLDER / f"pages/{page}.png"), io.BytesIO()
    image.crop((0, 0, image.width // 2, image.height // 3)).save(file, "PNG")
    return file.getvalue()


PAGE_OF = {as_sent(top_of(page)): page for page in IDS}


def task(seen):
    if seen.provider == "mathpix":
        return "hint"
    if seen.schema:
        return "rules" if "markers" in seen.schema["properties"] else "transcript"
    return "fields" if "<transcript>" in seen.text else "one call"


def page_of(seen):
    return PAGE_OF[seen.images[-1]]


def holds(seen):
    """Every option that a request shows."""
    given = seen.text.partition("<transcript>")[2]
    signs = {
        "alphabet": ALPHABET in seen.text,
        "hint": HINT in seen.text,
        "introduction": SENT_INTRODUCTION in seen.images,
        "guidelines": render("mdf-guidelines", table=[]).splitlines()[0] in seen.text,
        "inferred": INFERRED in seen.text,
        "corrected": CORRECTED in seen.text,
        "markup": "<b>" in given,
        "predicted": MISREAD in given,
        "high": re.search('"(effort|reasoning_effort|thinking_?level)": "high"', json.dumps(seen.body), re.I),
        "examples": "<example>" in seen.text or "<before>" in seen.text,
    }
    return {name for name, present in signs.items() if present}


def answer(seen):
    """GPT reads best, and with the alphabet. Labels are right with the introduction."""
    kind = task(seen)
    if kind == "hint":
        return HINT
    if kind == "rules":
        return json.dumps(
            {"markers": [{"marker": "lx", "description": ""}], "rules": [INFERRED], "abbreviations": []}
        )
    if kind != "transcript":
        mdf = MDFS[page_of(seen)]
        return f"```\n{mdf}```" if "introduction" in holds(seen) else mdf.replace("\\ps ", "\\nt ")
    text = TEXTS[page_of(seen)].replace("a", "a" if "alphabet" in holds(seen) else "o")
    lines = text.replace("e", "e" if seen.model == GPT else "c").splitlines()
    return transcript_json([*lines, MISREAD])


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with StandIn(answer) as standin:
        for name, value in standin.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv(
            "HEADWORD_PRICES", f"gemini=0.01,openai=0.02,mathpix=0.005,openrouter:{CLAUDE}=0.0125"
        )
        yield standin


@pytest.fixture
def dataset(tmp_path):
    """The MUDIDI layout: three transcripts, of which the second has entries."""
    book = tmp_path / "MUDIDI/dictionaries/Oŋāri-English"
    rules = {
        "markers": [{"marker": "\\lx", "description": "headword"}],
        "rules": [CORRECTED],
        "abbreviations": {},
    }
    files = {
        "Alphabet list/alphabet.txt": ALPHABET,
        "dictionary_languages.yaml": "source: {language: Oŋāri}\ntargets: [{language: English}]",
        "Stage 2 MDF file/page_2/page_2.mdf.txt": MDFS[IDS[1]],
        "Stage 2 Gold Cheat Sheet/parse-rules.json": json.dumps(rules),
        "Introduction/intro.png": INTRODUCTION,
    }
    for number, (image, page) in enumerate(PAGE_OF.items(), 1):
        files[f"Stage 1 Gold OCR/page_{number}/page_{number}_stage1_GOLD_flat.txt"] = TEXTS[page]
        files[f"Dictionary pages/page_{number}.png"] = image
    for name, content in files.items():
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / "MUDIDI"


@pytest.fixture
def book(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "book", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    (tmp_path / "book/settings.yaml").write_text(
        f"# Ours.\nmodel: local  # for now\nalphabet: {ALPHABET}\n", "utf-8"
    )
    for image, page in PAGE_OF.items():
        (tmp_path / f"book/pages/{page}.png").write_bytes(image)
    return tmp_path / "book"


@pytest.fixture
def run(headword, tmp_path, book):
    def run_file(text, *options):
        (tmp_path / "study.yaml").write_text(f"dictionaries: [book]\n{text}", encoding="utf-8")
        done = headword("experiment", tmp_path / "study.yaml", "--out", tmp_path / "out", "--json", *options)
        return done, json.loads(done.out or "null")

    return run_file


def expect(kind, models, *option_sets, times=1):
    return Counter(
        {(kind, model, frozenset(each.split())): times for model in models for each in option_sets}
    )


READINGS = expect("transcript", [PRO, FLASH, GPT, CLAUDE], "", "alphabet", times=3)
BOTH = "high introduction guidelines"
PASS_1 = expect("rules", [PRO], "high markup introduction")
STUDIES = {
    "alphabet": READINGS,
    "ocr-hint": READINGS
    + expect("hint", [""], "", times=3)
    + expect("transcript", [GPT], "alphabet hint", times=3),
    "introduction": expect("rules", [PRO, GPT, CLAUDE], "high markup", "high markup introduction")
    + expect(
        "fields",
        [PRO, GPT, CLAUDE],
        *(f"high markup inferred {more}" for more in ("", "introduction", "guidelines", BOTH)),
    ),
    "parse-rules": PASS_1 + expect("fields", [PRO], f"{BOTH} markup inferred", f"{BOTH} markup corrected"),
    "predicted": READINGS
    + PASS_1
    + expect("fields", [PRO], f"{BOTH} markup inferred", f"{BOTH} markup inferred predicted"),
    "one-call": PASS_1
    + expect("transcript", [PRO], "alphabet")
    + expect("fields", [PRO], f"{BOTH} markup inferred predicted")
    + expect("one call", [PRO], f"{BOTH} alphabet inferred"),
    "markup": PASS_1
    + expect("rules", [PRO], "high introduction")
    + expect("fields", [PRO], f"{BOTH} markup inferred", f"{BOTH} inferred"),
}


@pytest.mark.parametrize("study", shipped())
def test_a_shipped_study_sends_exactly_its_options_and_only_once(headword, server, dataset, tmp_path, study):
    done = headword("experiment", study, "--data", dataset, "--yes", "--json")
    first = json.loads(done.out)
    assert done.code == 0, first["notes"]
    assert Counter((task(seen), seen.model, frozenset(holds(seen))) for seen in server.seen) == STUDIES[study]
    assert all(page_of(seen) != IDS[1] for seen in server.seen if task(seen) == "rules")
    assert first["calls"] == len(server.seen) == sum(first["estimate"]["calls"].values())
    assert first["cost"] == pytest.approx(first["estimate"]["total"]) and len(first["recommendations"]) == 1
    written = {path.name for path in (tmp_path / "headword-experiments" / study).iterdir()}
    assert written >= {"report.html", "plot.svg", "totals.csv", "tables.tex", "results.json", "Oŋāri-English"}

    again = json.loads(headword("experiment", study, "--data", dataset, "--json").out)
    assert first["estimate"]["first_uses"] and not again["estimate"]["first_uses"]
    assert len(server.seen) == first["calls"] and again["calls"] == again["estimate"]["total"] == 0
    assert again["cells"] == first["cells"]


def test_a_shipped_study_sends_nothing_unasked(headword, server, dataset, tmp_path):
    done = headword("experiment", "alphabet", "--data", dataset)
    assert done.code == 2 and "--yes" in done.err and "openai:gpt-5.5: up to 6 calls, about $0.12" in done.err
    assert done.err.count("openai:gpt-5.5 is hosted: it is sent the scans") == 1
    assert headword("experiment", "ocr-hint", "--data", dataset, "--dry-run").code == 0
    assert not server.seen and not (tmp_path / "headword-experiments").exists()


def test_raw_and_span_cut_mdf_are_scored_side_by_side(run, server):
    server.answer = lambda seen: answer(seen).replace("ŋ", "n") if task(seen) == "fields" else answer(seen)
    _, result = run("stage: 2\nmodels: openai\noptions: {introduction: yes}")
    [cell] = result["cells"]
    assert cell["scores"]["raw"]["headword_cer"] > cell["scores"]["spans"]["headword_cer"]
    assert cell["scores"]["raw"]["entry_precision"] == 1 and cell["cost_per_page"] == pytest.approx(0.02)


def test_the_winner_on_three_pages_is_written_into_the_settings(run, server, book):
    done, result = run("models: [gemini, openai]\noptions:\n  alphabet: [no, yes]", "--apply")
    [advice] = result["recommendations"]
    assert (advice["model"], advice["options"]) == ("openai:gpt-5.5", {"alphabet": "yes"})
    assert "clearly better" not in advice["text"] and "On 3 pages" in advice["text"]
    text = (book / "settings.yaml").read_text(encoding="utf-8")
    assert text.startswith("# Ours.\nmodel: openai:gpt-5.5  # for now\n") and done.code == 0
    assert yaml_text.load(text, Settings, "").stage2_model == "local"


def test_within_noise_the_cheaper_model_is_recommended(run, server):
    def nearly_alike(seen):
        lines = TEXTS[page_of(seen)].replace("a", "o").splitlines()
        return transcript_json([lines[0] + "x" * (seen.model != GPT and page_of(seen) == IDS[0]), *lines[1:]])

    server.answer = nearly_alike
    [advice] = run("models: [openai, gemini]")[1]["recommendations"]
    assert advice["model"] == f"gemini:{FLASH}" and "within noise of “openai:gpt-5.5”" in advice["text"]


@pytest.mark.parametrize("stage", ["transcript", "fields"])
def test_a_page_learns_from_other_pages_only(run, server, stage):
    done, _ = run(f"stage: {stage}\nmodels: openai\noptions: {{learn: yes}}")
    taught = [seen for seen in server.seen if "examples" in holds(seen)]
    assert done.code == 0 and sorted(map(page_of, taught)) == IDS
    for seen in taught:
        examples = markup.plain("\n".join(re.findall("<example>(.*?)</example>", seen.text, re.DOTALL)))
        sources = {
            page
            for page in IDS
            for line in markup.plain(TEXTS[page]).splitlines()
            if len(line) > 25 and line in examples
        }
        assert sources and page_of(seen) not in sources


def test_the_budget_stops_a_run_and_the_next_goes_on(run, server, book):
    before = (book / "settings.yaml").read_bytes()
    done, result = run("models: [gemini, openai]", "--max-cost", 0.04, "--apply")
    assert done.code == 1 and "budget" in result["unfinished"]["book"] and result["cost"] <= 0.04
    assert not result["recommendations"] and (book / "settings.yaml").read_bytes() == before
    done, result = run("models: [gemini, openai]", "--max-cost", 1)
    assert done.code == 0 and len(result["cells"]) == 2 and len(server.seen) == 6


def test_one_budget_covers_all_dictionaries(headword, server, book, tmp_path):
    shutil.copytree(book, tmp_path / "other")
    (tmp_path / "other/settings.yaml").write_text("guidelines: Another book.", encoding="utf-8")
    for _ in range(2):
        options = ["--data", book, "--data", "other", "--model", "gemini", "--max-cost", 0.075]
        assert headword("experiment", "alphabet", *options).code == 1 and len(server.seen) == 7


@pytest.mark.parametrize("mode", [[], ["--paper"]])
def test_a_blocked_page_counts_as_wrong_and_an_unanswered_one_not_at_all(run, server, mode):
    def faulty(seen):
        if seen.images[-1] not in PAGE_OF or page_of(seen) == IDS[0]:
            return Fault("blocked" if seen.model == GPT else "bad request")
        return answer(seen)

    server.answer = faulty
    done, result = run("models: [openai, gemini]", *mode)
    [cell] = result["cells"]
    assert done.code == 1 and list(cell["failed"]) == [IDS[0]] and cell["scores"]["transcript"]["gcer"] > 0.3
    assert "gemini" in result["unfinished"]["book"] and not result["recommendations"]


def test_a_cell_that_cannot_be_what_it_says_is_left_out(run, server, book):
    (book / "settings.yaml").unlink()
    _, result = run("models: gemini\noptions: {alphabet: [No, Yes]}")
    assert [cell["options"] for cell in result["cells"]] == [{"alphabet": "no"}]
    assert "there is no alphabet" in result["notes"][0]
    assert "use_alphabet" not in result["recommendations"][0]["settings"]


@pytest.mark.usefixtures("needs_tesseract")
def test_real_engines_through_the_api(tmp_path):
    options = {"data": [FOLDER], "models": ["local", "tesseract:eng"], "pages": 1}
    result = experiment("alphabet", tmp_path / "out", **options)
    assert [str(each.cell.spec) for each in result.outcomes] == options["models"] and result.calls == 2
    assert all(0 < each.error < 0.2 and each.seconds > 0 and each.cost == 0 for each in result.outcomes)
    assert all(
        read_folder(folder)[0].transcript.body for folder in (tmp_path / "out/alphabet/sample").iterdir()
    )
    assert experiment("alphabet", tmp_path / "out", **options).calls == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no model"),
        ("models: [lokal]", "Did you mean local"),
        ("models: [gemini]", "GEMINI_API_KEY"),
        ("models: local\noptions: {alfabet: yes}", "no option 'alfabet'"),
        ("models: local\noptions: {alphabet: perhaps}", "alphabet: Input should be a valid boolean"),
        ("models: local\noptions: {markup: no}", "belongs to Stage 2"),
        ("models: local\noptions: {hint: absent}", "neither a model nor a folder"),
        ("models: local\nafter: study.yaml", "in a circle"),
        ("after: absent", "The shipped studies are"),
        ("models: local\nmodles: local", "modles"),
    ],
)
def test_a_bad_file_makes_nothing(run, tmp_path, text, message):
    done, _ = run(text)
    assert done.code == 2 and message in done.err and not (tmp_path / "out").exists()


@pytest.mark.usefixtures("noto_fonts")
def test_a_workspace_gives_its_corrected_pages_and_takes_the_settings(headword, server, tmp_path):
    workspace = Workspace(tmp_path / "space")
    workspace.save_settings("Oŋāri", Settings(alphabet=ALPHABET, voters=("gemini",), max_cost=1))
    store = Store(workspace, "Oŋāri")
    store.create("")
    for image, page in PAGE_OF.items():
        store.pages.add(Scan(page, image), page)
    for page in place_entries(read_folder(FOLDER / "gold"))[:2]:
        done = replace(page, entries=None, stage1=Origin(corrected=True), stage2=Origin(corrected=True))
        store.pages.set_corrected(page.id, done)
    options = ["--workspace", workspace.path, "--dictionary", "Oŋāri", "--model", "openai"]

    assert headword("experiment", "alphabet", *options, "--apply").code == 0
    assert {(seen.model, page_of(seen)) for seen in server.seen} == {(GPT, page) for page in IDS[:2]}
    assert totals(workspace.database, "Oŋāri").cost == pytest.approx(0.08)
    settings = workspace.settings("Oŋāri")
    assert (settings.model, settings.voters, settings.max_cost) == (f"openai:{GPT}", ("gemini",), 1)
    assert json.loads(headword("experiment", "markup", *options, "--json").out)["cells"][0]["pages"] == 2

    server.answer = lambda seen: "read"
    probed = json.loads(headword("probe", *options, "--samples", 1, "--json").out)
    assert probed["verdicts"][0]["text"] == "corrected lines"
    workspace.database.close()
