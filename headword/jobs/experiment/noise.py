"""Whether two cells differ by more than chance.

A test over three pages can never say so, since the pages can be swapped in only eight ways. So where pages
are few, they are cut into blocks of gold lines or entries, and the blocks are compared.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from evaluation.entries.records import records
from evaluation.entries.score import MdfScore, score_mdf
from evaluation.intervals import Comparison, Interval, bootstrap, paired_test
from evaluation.runs import PageScore, RunScore
from evaluation.scores import Score
from evaluation.transcripts.score import TranscriptScore, score_transcript
from headword.jobs.experiment.outcomes import Outcome

ENOUGH_PAGES = 10
BLOCK_LINES, BLOCK_ENTRIES = 10, 2

_Links = Sequence[tuple[Sequence[int], Sequence[int]]]


def compare(first: Outcome, second: Outcome) -> Comparison | None:
    (above, below), (second_above, second_below) = _terms(first.run), _terms(second.run)
    return paired_test(above, second_above, below, second_below)


def interval(run: RunScore) -> Interval | None:
    return bootstrap(*_terms(run))


def _terms(run: RunScore) -> tuple[list[float], list[float]]:
    """The numerators and denominators of the metric that ranks cells."""
    [stage], pages = run.total, run.pages.values()
    if len(pages) >= ENOUGH_PAGES:
        scores = [page.scores[stage] for page in pages]
    else:
        scores = [block for page in pages for block in _block_scores(page, stage)]
    terms = [score.metrics[0].terms(score.counts) for score in scores]
    return [above for above, _ in terms], [below for _, below in terms]


def _block_scores(page: PageScore, stage: str) -> list[Score]:
    score, texts = page.scores[stage], page.texts(stage)
    if isinstance(score, TranscriptScore):
        gold, predicted = ([f"{line}\n" for line in text.splitlines()] for text in texts)
        blocks = _blocks(gold, predicted, score.units or [], BLOCK_LINES)
        return [score_transcript(*block, score.method) for block in blocks]
    assert isinstance(score, MdfScore)
    gold, predicted = (
        ["".join(f"\\{marker} {value}\n" for marker, value in entry.fields) + "\n" for entry in entries]
        for entries in (records(text, score.method) for text in texts)
    )
    links = [([row], [column]) for row, column in score.pairs or []]
    return [score_mdf(*block, score.method) for block in _blocks(gold, predicted, links, BLOCK_ENTRIES)]


def _blocks(gold: list[str], predicted: list[str], links: _Links, size: int) -> Iterator[tuple[str, str]]:
    """Each block of the gold with what was matched to it. What matched nothing goes with its neighbour."""
    home = {column: rows[0] // size for rows, columns in links if rows for column in columns}
    written: defaultdict[int, str] = defaultdict(str)
    block = 0
    for column, text in enumerate(predicted):
        block = home.get(column, block)
        written[block] += text
    for start in range(0, len(gold), size):
        yield "".join(gold[start : start + size]), written[start // size]
