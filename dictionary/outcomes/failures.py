"""Why a page has no draft."""

from dictionary.catalogue import N_
from dictionary.errors import HeadwordError
from dictionary.outcomes.notes import NoteKind
from dictionary.outcomes.outcome import Outcome, OutcomeKind


class FailureKind(OutcomeKind):
    """The kinds of failure. `detail` is a provider's or a parser's own words, and may be empty."""

    # These wrap other failures.
    NO_RULES = N_("No parse rules from {model}: {failure}.")
    WAITING_AFTER = N_("{failure} (after {earlier})")
    THEN_COLUMN = N_("{earlier}; then column {number}, {failure}")
    THEN_MODEL = N_("{earlier}; then {model}, {failure}")
    IN_A_LOOP = N_("{failure}, in a loop")

    # The call.
    REPLY_TURNED_DOWN = N_("waiting: for a better reply file, as this one is turned down ({detail})")
    WAITING = N_("waiting: {detail}")
    NO_ANSWER = N_("error: no answer after {tries} tries ({detail})")
    ERROR = N_("error: {detail}")
    CUT_OFF = N_("cut off: {detail}")
    BLOCKED = N_("blocked: {detail}")
    REFUSED = N_("refused: {detail}")

    # The reply.
    NO_TEXT = N_("empty: the reply has no text, but the scan shows print")
    NOTHING_RECOGNISED = N_("empty: {model} found no text in the print")
    NO_MDF = N_("empty: the reply holds no MDF")
    OTHER_THAN_MDF = N_("empty: the reply holds no MDF, only “{text}”")
    NO_MARKERS = N_("empty: the reply names no marker")
    LOOPING = N_("looping: the reply repeats the same text over and over")
    NOT_A_TRANSCRIPT = N_("unreadable: the reply is not a transcript ({text})")
    UNREADABLE = N_("unreadable: {detail}")
    MALFORMED = N_("malformed: the reply is not the JSON that was asked for")
    INVENTED = N_("invented: hardly any of the reply is on the page")

    # The input.
    DAMAGED_SCAN = N_("damaged scan: {detail}")
    NO_TRANSCRIPT = N_("no transcript")
    NOT_IN_RUN = N_("it is missing from the run of {model}")
    OUTDATED_TASK = N_("a newer task has this page; give the export of the transcript project too")
    NO_HINT_FILE = N_("the folder lacks this page")
    EMPTY_HINT = N_("it has no text")


class Failed(HeadwordError):
    """Raised where a failure cannot be returned."""

    def __init__(self, failure: Outcome) -> None:
        super().__init__(failure)
        self.failure = failure


def failure_in(error: HeadwordError) -> Outcome:
    """The failure that an error carries, or else its message as one."""
    return error.failure if isinstance(error, Failed) else NoteKind.TEXT(text=str(error))


def first_cause(failure: Outcome) -> OutcomeKind:
    return next(failure.causes()).kind


def is_waiting(failure: Outcome | None) -> bool:
    """Whether a person has yet to write the reply, or a better one."""
    return bool(failure and first_cause(failure) in (FailureKind.WAITING, FailureKind.REPLY_TURNED_DOWN))


def may_clear(failure: Outcome) -> bool:
    """Whether a failure left no final answer, so that asking again pays for nothing twice."""
    return is_waiting(failure) or any(cause.kind is FailureKind.NO_ANSWER for cause in failure.causes())


def fallbacks_tried(failure: Outcome) -> list[str]:
    """The models that were asked after the first one failed."""
    if failure.kind is FailureKind.THEN_MODEL and isinstance(
        earlier := failure.arguments["earlier"], Outcome
    ):
        return [*fallbacks_tried(earlier), str(failure.arguments["model"])]
    return []
