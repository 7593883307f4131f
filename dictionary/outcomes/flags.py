"""Why a stretch of a draft is worth a look."""

from dictionary.catalogue import N_
from dictionary.outcomes.outcome import OutcomeKind


class FlagKind(OutcomeKind):
    """A `reading` is what may stand in place of the flagged text."""

    # Readers and what corrections taught.
    ALSO_READ_TWO_WAYS = N_("Also read as “{reading}” or “{second_reading}”")
    ALSO_READ = N_("Also read as “{reading}”")
    MAY_BE = N_("May be “{reading}”")
    MORE_IN_A_READING = N_("One reading has more here: “{text}”")
    NOT_IN_EVERY_READING = N_("Not in every reading")
    SPACE_DISPUTED = N_("The readings differ on the space after it")
    """Only in flags that version 0.2.0 stored."""
    RESPELLED_FROM = N_("Read as “{reading}”, and respelled as on the corrected pages")
    RESPELLED = N_("Respelled as on the corrected pages")
    OFTEN_CORRECTED = N_("Words like this often needed correcting")

    # Letters.
    MIXED_SCRIPTS = N_("“{letter}” is a {script} letter in a {word_script} word")
    UNKNOWN_SCRIPT = N_("In {script} script, which this book is not known to use")
    NOT_IN_ALPHABET = N_("“{letter}” is not in the alphabet")
    NEW_LETTER = N_("“{letter}” is on no corrected page")

    # The print.
    UNSURE = N_("Hard to read")
    READ_FROM_IMAGE = N_("Read from the image, because the PDF's font does not name these letters rightly")
    UNKNOWN_GLYPH = N_("The PDF does not say reliably which letters these are")
    OFF_THE_LINE = N_("Printed above or below the line")
    OVERPRINTED = N_("Letters are printed over each other")
    DAMAGED = N_("The print is blotted or torn here")

    # Alphabetical order.
    TOO_EARLY = N_("Out of order: it stands before “{word}”")
    TOO_LATE = N_("Out of order: it follows “{word}”")

    # Fields.
    NO_FIELD = N_("no field")
    UNLIKE_CORRECTED = N_("unlike the corrected pages: {label} may be {other_label}")
    EDITED = N_("was edited: check its label")
