"""The planner, as a pure function."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictionary.outcomes import FailureKind, NoteKind, may_clear
from dictionary.page import Origin, Page
from ml_backend.workflow.planner import (
    Action,
    Attempt,
    Draft,
    DraftingState,
    Options,
    Retry,
    Step,
    attempts_of,
    is_setback,
    plan,
)

BLOCKED = FailureKind.BLOCKED(detail="")
NO_ANSWER = FailureKind.NO_ANSWER(tries=6, detail="HTTP 503")
WAITING = FailureKind.WAITING(detail="for reply.txt")
DAMAGED = FailureKind.DAMAGED_SCAN(detail="cut short")
GPT, GEMINI = "openai:gpt-5.5", "gemini:flash"


def drafted(*attempts, draft=Draft.CURRENT):
    return DraftingState(tuple(Attempt(one) if isinstance(one, str) else one for one in attempts), draft)


def failed(failure):
    return DraftingState((Attempt(GPT, failure),))


def test_a_new_page_is_asked_for():
    assert plan(DraftingState(), Options((GPT, "local"))) == Step(Action.ASK, reused=(None, None), free=False)


@pytest.mark.parametrize(
    ("draft", "action"),
    [(Draft.CURRENT, Action.KEEP), (Draft.STALE, Action.REDRAFT), (Draft.NONE, Action.REDRAFT)],
)
def test_an_answered_page_is_drafted_from_its_answers(draft, action):
    assert plan(drafted(GPT, draft=draft), Options((GPT,), Retry.FAILED)) == Step(action)


@pytest.mark.parametrize(
    ("failure", "asked_from", "fresh"),
    [
        (WAITING, Retry.WAITING, False),
        (NO_ANSWER, Retry.UNANSWERED, False),
        (DAMAGED, Retry.UNANSWERED, True),
        (FailureKind.ERROR(detail="HTTP 400"), Retry.ERRORS, True),
        (BLOCKED, Retry.FAILED, True),
    ],
)
def test_each_failure_is_asked_for_from_its_level_of_retry(failure, asked_from, fresh):
    for retry in Retry:
        step = plan(failed(failure), Options((GPT,), retry))
        if retry < asked_from:
            assert step == Step(Action.LEAVE_FAILED, failure)
        else:
            assert (step.action, step.fresh) == (Action.ASK, fresh and retry is Retry.FAILED)


def test_another_model_fills_gaps_and_leaves_drafts():
    options = Options((GEMINI,), Retry.UNANSWERED, redraft_other_models=False)
    assert plan(failed(BLOCKED), options).action is Action.ASK
    assert plan(drafted(GPT, draft=Draft.STALE), options) == Step(Action.KEEP, other_models=True)
    assert plan(drafted(GPT, draft=Draft.STALE), Options((GEMINI,))).action is Action.REDRAFT
    assert plan(drafted(GPT), Options((GEMINI,), again=True)).action is Action.ASK


def test_a_voters_draft_does_not_hide_the_main_models_failure():
    state = drafted(Attempt(GPT, BLOCKED), GEMINI)
    assert plan(state, Options((GPT, GEMINI), Retry.UNANSWERED)) == Step(Action.LEAVE_FAILED, BLOCKED)
    retried = plan(state, Options((GPT, GEMINI), Retry.FAILED))
    assert retried == Step(Action.ASK, reused=(None, 1), fresh=True, free=False)
    assert retried.earlier([Page("failed"), Page("voted")]) == [None, Page("voted")]


def test_a_free_voter_comes_goes_and_reads_again_at_no_cost():
    options = Options((GPT, "local"))
    improved = drafted(GPT, Attempt("local", outdated=True))
    assert plan(drafted(GPT), options) == plan(improved, options) == Step(Action.ASK, reused=(0, None))
    assert plan(drafted(GPT, "local"), Options((GPT,))) == Step(Action.KEEP)


def test_a_model_that_votes_twice_keeps_both_readings():
    state = drafted(GPT, Attempt(GPT, NO_ANSWER), GPT)
    assert plan(state, Options((GPT,) * 3, Retry.UNANSWERED)).reused == (0, None, 2)


def test_a_fallbacks_reading_counts_as_the_main_models():
    note = NoteKind.READ_BY_FALLBACK(model=GEMINI, first_model=GPT, failure=BLOCKED)
    assert attempts_of([Page("p1", notes=(note,), stage1=Origin(GEMINI))]) == (Attempt(GPT),)


def test_a_failure_never_replaces_a_draft():
    by_voter = (Attempt(GEMINI, BLOCKED), Attempt("local"))
    assert is_setback(drafted(GPT), [Attempt(GEMINI, BLOCKED)])
    assert is_setback(drafted(GPT), by_voter)
    assert is_setback(drafted(*by_voter), [Attempt(GPT, BLOCKED)])
    assert is_setback(drafted(GPT, draft=Draft.NONE), [Attempt(GEMINI, BLOCKED)])
    assert not is_setback(DraftingState(), [Attempt(GPT, BLOCKED)])
    assert not is_setback(drafted(GPT), [Attempt(GEMINI)])
    assert not is_setback(failed(BLOCKED), [Attempt(GPT, NO_ANSWER)])


models = st.sampled_from([GPT, GEMINI, "local"])
failures = st.sampled_from([None, None, BLOCKED, NO_ANSWER, WAITING])
attempts = st.lists(st.builds(Attempt, models, failures, st.just(False)), max_size=3).map(tuple)
states = st.builds(DraftingState, attempts, st.sampled_from(Draft), st.booleans())
options = st.builds(
    Options,
    st.lists(models, min_size=1, max_size=3).map(tuple),
    st.sampled_from(Retry),
    st.booleans(),
    st.booleans(),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(states, options)
def test_work_is_kept_and_nothing_is_paid_for_twice_unasked(state, options):
    step = plan(state, options)
    if state.touched:
        assert step == Step(Action.KEEP)
    if step.action is not Action.ASK:
        return
    if (
        not options.again
        and options.retry is not Retry.FAILED
        and len({*options.models}) == len(options.models)
    ):
        asked = {model for model, index in zip(options.models, step.reused, strict=True) if index is None}
        first = {one.model: one for one in reversed(state.attempts)}
        assert all(first[model].failure and may_clear(first[model].failure) for model in asked & {*first})
        assert not step.fresh
    answered = DraftingState(tuple(map(Attempt, options.models)), Draft.CURRENT)
    assert plan(answered, Options(options.models, options.retry)) == Step(Action.KEEP)
