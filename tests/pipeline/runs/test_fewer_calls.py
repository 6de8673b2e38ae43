from collections import Counter
from itertools import product

import pytest

from pipeline.models import Reply, Sentence
from pipeline.runs.results import votes_of
from pipeline.scheme_store import store
from pipeline.schemes.loading import builtin
from pipeline.schemes.voting import Pass, passes_to_certainty, vote
from tests.factories import make_corpus
from tests.model_server import plausible


@pytest.fixture(autouse=True)
def corpus(db):
    return make_corpus(papers=2, sentences=6)


def labels(run):
    return list(run.results.order_by("sentence").values_list("signature", "written", "label"))


def test_two_passes_that_agree_are_enough(annotate, server):
    run = annotate()
    assert set(Counter(call.prompt for call in server.calls).values()) == {2}
    assert run.calls == len(server.calls) == Reply.objects.count()
    assert (run.prompt_tokens, run.completion_tokens) == (run.calls * 100, run.calls * 10)
    assert run.results.filter(is_complete=True).count() == 12


def test_all_passes_gives_the_same_labels_and_asks_only_the_third(annotate, server):
    first = annotate()
    second = annotate("--all-passes", run="all")
    assert (second.calls, second.reused) == (first.calls // 2, first.calls)
    assert labels(second) == labels(first)


def test_a_third_pass_settles_a_split(annotate, server):
    server.respond = lambda call: f"Why.\nAnswer: {'Yes' if call.repeat == 0 else 'No'}"
    run = annotate()
    assert len(server.calls) == 12 * 3
    assert {result.signature[0] for result in run.results.all()} == {"1"}


@pytest.mark.parametrize("most", range(1, 6))
def test_stopping_early_never_changes_the_vote(most):
    module = builtin("nlpgenx").module("get_target_sent")
    for answers in product(["a", "b", "c", None], repeat=most):
        every, asked = [Pass(answer) for answer in answers], []
        while more := passes_to_certainty(module, asked, most):
            asked = every[: len(asked) + more]
        early, full = vote(module, asked), vote(module, every)
        assert (early.answer, early.is_tie) == (full.answer, full.is_tie)


def test_a_repeated_run_makes_no_calls_unless_it_is_fresh(annotate, server):
    first = annotate()
    assert labels(annotate(run="again")) == labels(first)
    annotate()
    assert len(server.calls) == first.calls
    assert annotate("--fresh", run="fresh").calls == first.calls
    assert annotate("--temperature", "0.5", run="warmer").calls == first.calls


def test_an_edited_prompt_is_all_that_is_asked_again(annotate, server):
    annotate()
    scheme = builtin("nlpgenx").model_dump()
    scheme["modules"][-1]["instructions"] += " Be strict."
    store(type(builtin("nlpgenx")).model_validate(scheme | {"name": "edited"}))
    server.calls.clear()
    annotate("--scheme", "edited", run="edited")
    assert {call.module for call in server.calls} == {"is_vague"}


def test_identical_prompts_in_flight_are_asked_once(annotate, server):
    Sentence.objects.update(text="We show that it holds.")
    server.delay = 0.02
    annotate("--fresh")
    assert max(call.repeat for call in server.calls) == 1


def test_a_hybrid_leaves_its_rule_modules_to_the_rules(annotate, server):
    server.respond = lambda c: "Answer: Yes" if c.module == "about_outcome" else plausible(c)
    run = annotate("--rule-modules", "ref_study,is_present_tense")
    assert not {"ref_study", "is_present_tense"} & {call.module for call in server.calls}
    for votes in votes_of(run, Sentence.objects.values_list("pk", flat=True)).values():
        assert votes["is_present_tense"].reasoning.startswith("Rule")
        assert votes["is_vague"].reasoning == "Weighed for is_vague."


def test_dependants_read_the_voted_target_and_the_sentence_comes_last(annotate, server):
    server.respond = lambda c: plausible(c) if c.module == "get_target_sent" else "Answer: Yes"
    annotate("--concurrency", "3")
    for call in server.calls:
        module = builtin("nlpgenx").module(call.module)
        assert call.prompt.startswith(module.instructions)
        assert call.sentence.startswith("claim" if "target" in module.reads else "We show")
    assert server.most_in_flight <= 3
