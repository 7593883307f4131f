"""What a check finds, and what each kind of finding means."""

from dataclasses import dataclass

KINDS = {
    "outside-entry": "FLEx drops what stands before the first \\lx. Move it into an entry.",
    "no-headword": "An entry needs a headword.",
    "entry-mark": "These lost their headword label, so they start no entry. Label one, or delete the mark.",
    "no-parent": "FLEx makes an empty example, variant or etymology for these. Put each after its parent.",
    "hierarchy": "FLEx would give these fields to the wrong sense or entry. Follow lx, se, ps, sn.",
    "repeated-field": "FLEx keeps only the first of these in an entry.",
    "homograph-number": "FLEx takes only a whole number in \\hm.",
    "date": "FLEx ignores a date that it cannot read. Write it as 08/Dec/2017.",
    "illegal-character": "FLEx removes these characters, or they stand for text that is already lost.",
    "affix-marks": "These marks match no morpheme type in FLEx.",
    "hidden-marker": "A marker counts only at the very start of a line. This one is part of a value.",
    "markup": "FLEx shows tags and undeclared style codes as text. Declare the codes, or import LIFT.",
    "unknown-marker": "FLEx drops a marker that is not mapped. Map it in the import wizard, or import LIFT.",
    "ignored-language": "FLEx ignores these until the wizard gives their language a writing system.",
    "import-residue": "FLEx puts these in Import Residue unless they are mapped to a custom field.",
    "duplicate-headword": "Give each of these a homograph number of its own.",
    "cross-reference": "FLEx cannot link these. Make each match one headword exactly.",
    "part-of-speech": "Each spelling becomes a category of its own in FLEx. Choose one.",
    "incomplete": "The next page is missing, so these entries may be cut short.",
    "overlap": "The same text is in two fields. Shorten one of them.",
    "doubled-value": "A value holds a word that has a field of its own, so it is exported twice. Edit it.",
    "unlabelled": "This printed text is in no field, so it is in no export.",
}
"""Each kind with its advice, in the order of a report."""


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    entry: str = ""
    """Its headword."""
    line: int = 0
    """In the MDF file or, for spans, the page's .txt, counted from 1; 0 if there is none."""
    page: str = ""
    url: str = ""
    """The page's Label Studio task."""


def excerpt(text: str, characters: int = 60) -> str:
    """The start of a text, on one line and with nothing that a terminal would act on."""
    shown = "".join(
        c if c.isprintable() or c > "\x9f" else repr(c)[1:-1] for c in text[:characters].replace("\n", " ")
    )
    return shown + "…" * (len(text) > characters)
