"""What there is to say about a page as a whole."""

from dictionary.catalogue import N_
from dictionary.outcomes.outcome import OutcomeKind


class NoteKind(OutcomeKind):
    # Reading the scan.
    BLANK = N_("The scan looks blank, so no model was asked. If it has faint text, type it in.")
    TOO_FEW_LINES = N_(
        "The draft has {written} lines and the scan about {printed}. Look for skipped or merged lines."
    )
    TOO_MANY_LINES = N_(
        "The draft has {written} lines and the scan about {printed}. "
        "Look for invented, repeated or split lines."
    )
    POORLY_READ = N_(
        "About {percent}% of this page could not be read with confidence. Check it closely; "
        "� marks what was skipped."
    )
    UNKNOWN_TO_ENGINE = "The print may be in a script or typeface that the engine does not know. {advice}"
    MODEL_REMARK = N_("The model also wrote, as “{key}”: {text}")
    READ_BY_FALLBACK = "{model} read this page, because {first_model} could not ({failure})."
    READ_BY_COLUMNS = "Read column by column, because the whole page failed ({failure})."
    NO_HINT = "Read without the OCR hint ({failure})."

    # What corrections taught.
    LEFT_OUT = N_("Left out, as on the corrected pages: “{text}”.")
    LEARNED_FROM = "This page was learned from, so its draft says nothing of how good the others are."
    MANY_FLAGS = N_("{reason}: {count} words.")

    # Fields.
    NOT_PRINTED = N_("Drafted, but not found in the transcript: {fields}")
    RUNS_ON = N_("Not found on this page, so perhaps at the top of the next: {fields}")
    ORPHANED = N_("In no entry, because its headword is on a missing page: {fields}")
    BEFORE_FIRST_ENTRY = "In no entry, because it stands before the first \\lx: {fields}"
    MUCH_UNLABELLED = N_("Much of the text has no field: {percent}% of its letters.")
    UNLISTED_MARKERS = N_("Markers that the parse rules do not list: {markers}")
    LABELLED_LOCALLY = "Labelled without a model, which failed: {failure}"
    SPAN_GONE = N_("No longer in the text: {marker} “{text}”")
    MDF_EDITED = "The .mdf was edited by hand, so its entries stand in place of the spans."

    # A screen.
    NO_DRAFT = N_("No draft ({failure}). Please do this page by hand.")
    STILL_DRAFTING = N_("This page is still being drafted. Please open it again in a minute.")
    DRAFTING_STOPPED = N_("No draft yet. {detail} You can type the page, or leave it for later.")
    NO_RULES_DRAFT = N_("No draft. {failure} Please write the rules by hand.")
    RULES_UNREADABLE = N_("{detail} Please put this right; until then the earlier rules apply.")
    RULES_PROPOSED = N_("Your corrections suggest new rules. None acts until you choose to use it.")

    TEXT = "{text}"
    """Words that are not ours to translate: a model's, a person's, or an error's."""


FOR_ADMINS = frozenset(
    {
        NoteKind.UNKNOWN_TO_ENGINE,
        NoteKind.READ_BY_FALLBACK,
        NoteKind.READ_BY_COLUMNS,
        NoteKind.NO_HINT,
        NoteKind.LEARNED_FROM,
        NoteKind.BEFORE_FIRST_ENTRY,
        NoteKind.LABELLED_LOCALLY,
        NoteKind.MDF_EDITED,
    }
)
"""An annotator cannot act on these, so the screens leave them out and nobody translates them."""

OUTSIDE_ENTRIES = (NoteKind.ORPHANED, NoteKind.BEFORE_FIRST_ENTRY)
"""Their `fields` are in no entry, and so in no export."""
