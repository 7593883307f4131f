"""What the stand-in says is printed on the sample's three scans."""

import json

from headword import sample
from tests.providers import as_sent
from tests.standin import transcript_json

ONE, TWO, THREE = "page-0001", "page-0002", "page-0003"
COLUMNS = {
    ONE: [
        [
            "<b>𒀭𒂗aba</b> <i>n.</i> water; rain",
            "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם",
            "<b>aka</b> <i>v.</i> eat",
        ],
        ["<b>bolo</b> <i>n.</i> net &amp; <script>1</script>", "<b>dumi</b> <i>n.</i> a stone for grin-"],
    ],
    TWO: [
        ["ding seeds", "<b>kerna</b> <i>n.</i> cloud", "<b>lira</b> <i>v.</i> sing"],
        ["<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reed"],
    ],
    THREE: [["<b>pela</b> <i>n.</i> cloud", "<b>ruka</b> <i>v.</i> run"], ["<b>sato</b> <i>n.</i> salt"]],
}
RULES = {
    "markers": [{"marker": code, "description": "a field"} for code in ("lx", "ps", "ge", "heb")],
    "rules": ["Headwords are bold."],
    "abbreviations": [],
}
# Altered letters (aba, house, water), an invented field, repeated short values, and fields out of order.
FIELDS = {
    ONE: """\\lx 𒀭𒂗abá\n\\ge watter\n\\ge rain\n\\ps n.
\\lx ŋako\n\\heb שלום\n\\ps n.\n\\ge House\n\\et from a language that nobody has heard of
\\lx aka\n\\ps v.\n\\ge eat
\\lx bolo\n\\ps n.\n\\ge net &amp; <script>1</script>
\\lx dumi\n\\ps n.\n\\ge a stone for grin-""",
    TWO: """\\ge ding seeds
\\lx kerna\n\\ps n.\n\\ge cloud\n\\lx lira\n\\ps v.\n\\ge sing
\\lx mota\n\\ps n.\n\\ge grinding stone\n\\lx nuro\n\\ps n.\n\\ge reed""",
    THREE: "\\lx pela\n\\ps n.\n\\ge cloud\n\\lx ruka\n\\ps v.\n\\ge run\n\\lx sato\n\\ps n.\n\\ge salt",
}
_PAGE_OF = {as_sent(path.read_bytes()): path.stem for path in (sample.FOLDER / "pages").iterdir()}


def lines(page):
    return [f"Guide {page[-1]}", *(line for column in COLUMNS[page] for line in column)]


def task_of(seen):
    keys = (seen.schema or {}).get("properties", {})
    return "transcript" if "columns" in keys else "rules" if "markers" in keys else "fields"


def page_of(seen):
    return _PAGE_OF.get(seen.images[-1])


def answer(seen):
    task, page = task_of(seen), page_of(seen)
    if task == "transcript":
        return transcript_json(*COLUMNS[page], header=lines(page)[:1])
    return json.dumps(RULES) if task == "rules" else FIELDS[page]
