"""What a check finds, and what each kind of finding means."""

from dataclasses import dataclass

from dictionary.catalogue import N_

KINDS = {
    "outside-entry": N_("FLEx drops what stands before the first \\lx. Move it into an entry."),
    "no-headword": N_("An entry needs a headword."),
    "entry-mark": N_(
        "These lost their headword label, so they start no entry. Label one, or delete the mark."
    ),
    "no-parent": N_(
        "FLEx makes an empty example, variant or etymology for these. Put each after its parent."
    ),
    "hierarchy": N_("FLEx would give these fields to the wrong sense or entry. Follow lx, se, ps, sn."),
    "repeated-field": N_("FLEx keeps only the first of these in an entry."),
    "homograph-number": N_("FLEx takes only a whole number in \\hm."),
    "date": N_("FLEx ignores a date that it cannot read. Write it as 08/Dec/2017."),
    "illegal-character": N_("FLEx removes these characters, or they stand for text that is already lost."),
    "affix-marks": N_("These marks match no morpheme type in FLEx."),
    "hidden-marker": N_("A marker counts only at the very start of a line. This one is part of a value."),
    "markup": N_("FLEx shows tags and undeclared style codes as text. Declare the codes, or import LIFT."),
    "unknown-marker": N_(
        "FLEx drops a marker that is not mapped. Map it in the import wizard, or import LIFT."
    ),
    "ignored-language": N_("FLEx ignores these until the wizard gives their language a writing system."),
    "import-residue": N_("FLEx puts these in Import Residue unless they are mapped to a custom field."),
    "duplicate-headword": N_("Give each of these a homograph number of its own."),
    "cross-reference": N_("FLEx cannot link these. Make each match one headword exactly."),
    "part-of-speech": N_("Each spelling becomes a category of its own in FLEx. Choose one."),
    "incomplete": N_("The next page is missing, so these entries may be cut short."),
    "overlap": N_("The same text is in two fields. Shorten one of them."),
    "doubled-value": N_(
        "A value holds a word that has a field of its own, so it is exported twice. Edit it."
    ),
    "unlabelled": N_("This printed text is in no field, so it is in no export."),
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
