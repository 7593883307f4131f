"""Typesetting with pdfTeX and XeTeX."""

import subprocess
import unicodedata
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import QUIET
from benchmarks.round_trip.books import Book, Look, Span
from benchmarks.round_trip.office import ONE_FACE
from dictionary.markup import Style

_COMMANDS = {
    Look.NATIVE: "native",
    Look.RAISED: "textsuperscript",
    Look.LOWERED: "textsubscript",
    Look.UNDERLINED: "underline",
    Look.SPACED: "spaced",
    Look.SMALL_CAPITALS: "smallcapitals",
    Look.HIDDEN: "textcolor{white}",
}
_ACCENTS = dict(zip("\u0301\u0303\u0304\u0307\u0308\u030c\u0323\u0327\u0331", "'~=.\"vdcb", strict=True))
_TIPA = dict(zip("ŋʃʒʔθðɣβɾəɛɔɪʊɨɯɑʌː", "NSZPTDGBR@EOIU1WA2:", strict=True)) | {
    "ɲ": r"\textltailn{}",
    "ɬ": r"\textbeltl{}",
    "æ": r"\ae{}",
}
_EIGHT_BIT_SCRIPTS = {
    "Accented": r"\newcommand\native[1]{#1}",
    "IPA": r"\usepackage{tipa}\let\native\textipa",
    "Greek": r"\usepackage{textalpha}\newcommand\native[1]{\ensuregreek{#1}}",
    "Cyrillic": r"\newcommand\native[1]{{\fontencoding{T2A}\fontfamily{cmr}\selectfont #1}}",
}


def pdftex(books: list[Book], folder: Path) -> None:
    for book in books:
        # Without outline fonts for an encoding, as for T1 and T2A here, pdfTeX embeds bitmaps.
        fonts = (("T1", "lmodern"), ("T1", "charter")) if book.held_out else (("OT1", ""), ("T1", ""))
        encoding, package = fonts[book.seed % 2]
        preamble = [
            rf"\usepackage[T2A,{encoding}]{{fontenc}}\usepackage{{{package or 'ifpdf'}}}",
            _EIGHT_BIT_SCRIPTS[book.script.name],
            r"\let\smallcapitals\textsc",
            r"\newcommand\spaced[1]{\mbox{\spread#1\relax\unkern}}",
            r"\def\spread#1{\ifx#1\relax\else#1\kern.15em\expandafter\spread\fi}",
            r"\newcommand\fauxbold[1]{\mbox{\rlap{#1}\kern.03em#1}}\let\fauxitalic\textsl",
        ]
        _typeset("pdflatex", book, preamble, _in_tipa if book.script.name == "IPA" else _with_accents, folder)


def xetex(books: list[Book], folder: Path) -> None:
    for book in books:
        script = f"[Script={book.script.opentype}]" * bool(book.script.opentype)
        turned = book.script.right_to_left and not book.right_to_left
        preamble = [
            rf"\usepackage{{fontspec}}\setmainfont{{{book.font}}}",
            rf"\newfontfamily\nativefont{{{book.native_font}}}{script}",
            r"\newcommand\native[1]{{\nativefont " + (r"\RL{#1}" if turned else "#1") + "}}",
            r"\newcommand\spaced[1]{{\addfontfeature{LetterSpace=15,Ligatures=NoCommon}#1}}",
            rf"\newfontface\boldened{{{ONE_FACE}}}[FakeBold=3]\newcommand\fauxbold[1]{{{{\boldened #1}}}}",
            rf"\newfontface\slanted{{{ONE_FACE}}}[FakeSlant=.2]\newcommand\fauxitalic[1]{{{{\slanted #1}}}}",
            r"\newfontfamily\withcapitals{Noto Serif}",
            r"\newcommand\smallcapitals[1]{{\withcapitals\scshape #1}}",
            # Older books have no ActualText.
            rf"\XeTeXgenerateactualtext={book.seed // 2 % 2}",
            *[r"\newfontfamily\signs{DejaVu Sans}[Script=Arabic]\usepackage[RTLdocument]{bidi}"]
            * book.right_to_left,
            *[r"\usepackage{bidi}"] * turned,
        ]
        _typeset("xelatex", book, preamble, str, folder)


def _typeset(
    program: str, book: Book, preamble: list[str], spell: Callable[[str], str], folder: Path
) -> None:
    def written(span: Span) -> str:
        text = spell(span.text) if span.look is Look.NATIVE else span.text
        if span.look is Look.FAUX:
            return rf"\faux{'bold' if Style.BOLD in span.style else 'italic'}{{{text}}}"
        if book.right_to_left and span.look is Look.PLAIN:
            # bidi leaves the direction of Latin words, and of a font's brackets, to the author.
            return rf" \LR{{{text.strip()}}} " if text.strip()[0].isalnum() else rf"{{\signs{{}}{text}}}"
        commands = [_COMMANDS.get(span.look), {Style.BOLD: "textbf", Style.ITALIC: "textit"}.get(span.style)]
        for command in filter(None, commands):
            text = rf"\{command}{{{text}}}"
        return text

    lines = [
        r"\documentclass[11pt,twocolumn]{article}\usepackage[a4paper,margin=2cm]{geometry}\usepackage{color}",
        *preamble,
        r"\begin{document}\pagestyle{empty}\sloppy\hyphenpenalty=10000\parindent=0pt\columnsep=22pt",
        *(rf"\hangindent={'-' * book.right_to_left}1em {''.join(map(written, e))}\par" for e in book.entries),
        r"\end{document}",
    ]
    (folder / f"{book.name}.tex").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([program, "-interaction=batchmode", book.name], cwd=folder, check=True, **QUIET)


def _in_tipa(text: str) -> str:
    return "".join(_TIPA.get(letter, letter) for letter in text)


def _with_accents(text: str) -> str:
    def spelled(letter: str) -> str:
        base, *marks = unicodedata.normalize("NFD", letter)
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}" if marks and base.isascii() else letter

    return "".join(map(spelled, text))
