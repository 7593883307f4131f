"""The jobs on files alone."""

from benchmarks.interfaces.bench import Bench

STUDY = """title: Benchmark
dictionaries: [{name: Book, path: corrected, scans: book.pdf}]
models: [openai]
options: {alphabet: [no]}
pages: %d
"""


def run(bench: Bench) -> None:
    pages, time = bench.pages, bench.time
    time("--help", "--help")
    stage1 = (
        "transcribe book.pdf --out read-WAY --model openai",
        "transcribe('book.pdf', 'read-WAY', Settings(model='openai'))",
    )
    time("transcribe", *stage1)
    time("transcribe, resumed at its end", *(one.replace("WAY", "command") for one in stage1))
    time(
        "refine",
        "refine run0 run1 run2 --out refined-WAY --learn-from taught",
        "refine(['run0', 'run1', 'run2'], 'refined-WAY', learn_from='taught')",
    )
    time(
        "label",
        "label run1 --out labelled-WAY --learn-from taught",
        "label('run1', 'labelled-WAY', learn_from='taught')",
        needed=True,
    )
    time("convert", "convert labelled-command --out WAY.lift", "convert('labelled-command', 'WAY.lift')")
    time("check", "check book.mdf", "check('book.mdf')")
    time("score", "score corrected labelled-command --json", "score('corrected', 'labelled-command')")
    # People score a few corrected pages, and probe a few sentences: a tenth of the book is plenty.
    (bench.folder / "study.yaml").write_text(STUDY % (pages // 10), encoding="utf-8")
    time("experiment", "experiment study.yaml --out study-WAY --yes", "experiment('study.yaml', 'study-WAY')")
    time(
        "probe",
        f"probe --script Latn --samples {pages // 10} --out probe-WAY",
        f"probe('probe-WAY', scripts=['Latn'], samples={pages // 10})",
    )
