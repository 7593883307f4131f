"""What the home page calls states, stages and other values."""

from dictionary.catalogue import N_
from label_configs.kinds import Kind
from ml_backend.workflow.states import PageState
from studio.store.annotations import Provenance

STATES = {
    PageState.UNDRAFTED: ("waiting", N_("Being drafted")),
    PageState.FAILED: ("failed", N_("Draft failed")),
    PageState.DRAFTED: ("transcript", N_("Transcript to correct")),
    PageState.SKIPPED: ("transcript", N_("Transcript skipped")),
    PageState.SECOND_READING: ("second", N_("Second reading")),
    PageState.WAITING_FOR_RULES: ("waiting", N_("Waiting for the parse rules")),
    PageState.FIELDS_UNDRAFTED: ("waiting", N_("Fields being drafted")),
    PageState.FIELDS_FAILED: ("failed", N_("Draft of the fields failed")),
    PageState.FIELDS_DRAFTED: ("fields", N_("Fields to correct")),
    PageState.FIELDS_SKIPPED: ("fields", N_("Fields skipped")),
    PageState.RECHECK: ("fields", N_("Fields to recheck")),
    PageState.UNREADABLE: ("failed", N_("Submission unreadable")),
    PageState.NO_TEXT: ("done", N_("No dictionary text")),
    PageState.DONE: ("done", N_("Done")),
}
"""Each state's colour, as a class of style.css, and its name."""
STAGES = {Kind.TRANSCRIPT: N_("Transcript"), Kind.RULES: N_("Parse rules"), Kind.FIELDS: N_("Fields")}
PROVENANCES = {
    Provenance.SUBMITTED: N_("Submitted"),
    Provenance.IMPORTED: N_("Imported"),
    Provenance.ACCEPTED: N_("Accepted unread"),
    Provenance.REPLACED: N_("Changed by a replacement"),
    Provenance.RESTORED: N_("Brought back"),
    Provenance.UNSUBMITTED: N_("Never submitted"),
}
TABLES = {
    "headwords": N_("Headwords"),
    "parts-of-speech": N_("Parts of speech"),
    "abbreviations": N_("Abbreviations"),
    "letters": N_("Letters"),
}
LANGUAGES = {
    "vernacular": N_("Language of the headwords"),
    "national": N_("National language of the glosses"),
    "regional": N_("Regional language of the glosses"),
}
ABOUT = {
    "title": N_("Title"),
    "author": N_("Author"),
    "year": N_("Year"),
    "source": N_("Edition, and who holds it"),
    "rights": N_("Rights"),
    "access": N_("Who may use it"),
}
FORMATS = {
    "lift": ("LIFT", N_("For FLEx and WeSay.")),
    "mdf": ("MDF", N_("For Toolbox and Lexique Pro.")),
    "csv": ("CSV", N_("For a spreadsheet.")),
    "html": ("HTML", N_("A dictionary to read and search in a browser.")),
    "pdf": ("PDF", N_("The scans, with the corrected text under them.")),
    "txt": ("TXT", N_("The transcripts, line by line.")),
    "tei": ("TEI Lex-0", N_("The entries as XML.")),
    "jsonl": ("JSON Lines", N_("The entries, for programs.")),
    "alto": ("ALTO", N_("Lines with their places on the scans.")),
    "page": ("PAGE", N_("Lines with their places on the scans.")),
    "deposit": ("BagIt", N_("A deposit for an archive, with all that it needs.")),
}
"""The formats that are offered for download: each one's name and use."""
STEPS = (
    *(N_("Adding pages"), N_("Drafting transcripts"), N_("Drafting fields"), N_("Replacing")),
    *(N_("Sending transcript tasks"), N_("Sending fields tasks"), N_("Sending annotations")),
    *(N_("Writing the book"), N_("Writing pages"), N_("Copying files"), N_("Undoing")),
)
"""The long steps that the workflow reports, listed here so that they are translated."""
