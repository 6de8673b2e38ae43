import asyncio
import threading
import time

import pytest
from aiohttp import web
from django.core.management import CommandError

from pipeline.engines.llm import client
from pipeline.engines.llm.preflight import check_server
from pipeline.engines.options import ModelOptions
from pipeline.models import Corpus, Reply, Run, Sentence
from pipeline.runs import worker
from pipeline.runs.controls import pause, resume
from pipeline.runs.creating import create_run
from pipeline.runs.labelling import work_on
from pipeline.runs.reporting import summary_lines
from pipeline.runs.results import answers_of, completed
from tests.factories import make_corpus
from tests.model_server import DROP, MODEL, ModelServer, completion, error, plausible

NO = "Not an outcome.\nAnswer: No"
AWKWARD = "We show that claim 0-2 holds."


@pytest.fixture(autouse=True)
def corpus(db, monkeypatch):
    monkeypatch.setattr(worker, "SECONDS_BETWEEN_SAVES", 0.02)
    monkeypatch.setattr(client, "SECONDS_TO_OUTAGE", 0.02)
    return make_corpus(papers=1, sentences=6)


def new_run(server, **options):
    options = ModelOptions(url=server.url, model=MODEL, **options)
    return create_run("run", Corpus.objects.get(), "nlpgenx", "llm", options=options)


def failures(run):
    return dict(run.results.exclude(failure="").values_list("sentence__text", "failure"))


def test_it_says_which_of_address_key_and_model_is_wrong(annotate, server, monkeypatch):
    with ModelServer() as gone:
        pass
    for wrong, message in [
        (("--url", gone.url), "Cannot reach a server at the address"),
        (("--url", server.url.removesuffix("/v1")), "It should end in /v1"),
        (("--url", "localhost:8000"), "address must look like"),
        (("--model", "other"), f"no model “other”.* serves: {MODEL}"),
        (("--passes", "0"), "“passes” should be greater"),
        (("--rule-modules", "nope"), "no module “nope”"),
    ]:
        with pytest.raises(CommandError, match=message):
            annotate(*wrong)
    server.key = "sk-right"
    with pytest.raises(CommandError, match="needs a key"):
        annotate()
    monkeypatch.setenv("NLPGEN_API_KEY", "sk-wrong")
    with pytest.raises(CommandError, match="refused the key") as refused:
        annotate()
    assert "sk-wrong" not in str(refused.value)
    assert not server.calls and not Run.objects.exists()


def test_the_only_model_need_not_be_named(server):
    assert check_server(server.url + "/", "", "").name == MODEL


@pytest.mark.parametrize("status", [200, 404, 501])
def test_a_server_that_lists_no_models_is_checked_with_one_call(annotate, server, status):
    server.listing = lambda: web.json_response({"data": []}, status=status)
    server.respond = lambda c: NO if c.body["model"] == MODEL else error(404, "No such model.")
    with pytest.raises(CommandError, match="refused the model “other”: No such model"):
        annotate("--model", "other")
    assert completed(annotate()).count() == 6
    assert [call.module for call in server.calls] == ["check"] * 2 + ["about_outcome"] * 12
    server.key = "sk-right"
    with pytest.raises(CommandError, match="needs a key"):
        annotate()


def test_tokens_that_were_not_reported_are_not_shown_as_none(annotate, server, pi_client):
    server.respond = lambda call: web.json_response({"choices": [{"message": {"content": NO}}]})
    run = annotate()
    assert "Tokens: not reported by the server." in "".join(summary_lines(run))
    assert "not reported by the server" in pi_client.get(run.get_absolute_url()).text


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503, 200, None])
def test_it_retries_passing_trouble(annotate, server, status):
    def respond(call):
        if call.repeat >= 3:
            return NO
        busy = "<p>Too many tokens a minute, or it took too long.</p>"
        return web.Response(status=status, text=busy) if status else DROP

    server.respond = respond
    run = annotate()
    assert (completed(run).count(), run.calls, Reply.objects.count()) == (6, 12, 12)


def test_it_waits_as_long_as_the_server_asks(annotate, server):
    server.respond = lambda c: NO if c.repeat else error(429, **{"Retry-After": "1"})
    annotate("--passes", "1")
    assert server.spans[-1][0] - server.spans[0][1] >= 1


def test_it_waits_out_a_server_that_goes_away_and_says_why(server):
    run, notes = new_run(server), []
    server.__exit__()

    def watch(done, total, note):
        notes.append(note)
        if sum("cannot be reached" in note for note in notes) == 8 and "reached" in note:
            server.__enter__()

    work_on(run, watch)
    assert "Waiting for the model server, which cannot be reached." in notes
    assert (run.state, run.hold_up, completed(run).count()) == ("done", "", 6)


def test_a_dead_engine_fails_no_sentence(annotate, server):
    server.respond = lambda c: error(500, "Engine is dead") if len(server.calls) < 300 else NO
    assert completed(annotate()).count() == 6


def test_a_prompt_that_always_breaks_the_server_fails_alone(annotate, server):
    server.respond = lambda call: error(500) if call.sentence == AWKWARD else NO
    assert failures(annotate()) == {AWKWARD: "server error"}


def test_an_overlong_prompt_fails_that_sentence_alone(annotate, server):
    too_long = "This model's maximum context length is 4096 tokens."
    server.respond = lambda call: error(400, too_long) if call.sentence == AWKWARD else NO
    assert failures(annotate()) == {AWKWARD: "overlong"}
    assert len(server.calls) == 12


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (lambda: completion("Answer: No", "length"), "truncated"),
        (lambda: completion(None, reasoning="Answer: No"), "unreadable"),
    ],
)
def test_a_bad_reply_is_retried_then_structured_then_failed(annotate, server, bad, cause):
    server.respond = lambda call: bad() if call.sentence == AWKWARD else NO
    run = annotate("--passes", "1", "--temperature", "0.5")
    assert [c.is_structured for c in server.calls if c.sentence == AWKWARD] == [False, False, True]
    assert failures(run) == {AWKWARD: cause}
    assert answers_of(run.scheme, run.results.get(is_complete=False)) == {}


def test_structured_output_rescues_a_model_that_ignores_the_format(annotate, server):
    structured = '{"reasoning": "A method.", "answer": "No"}'
    server.respond = lambda call: structured if call.is_structured else "It is a method."
    assert completed(annotate()).count() == 6
    assert len(server.calls) == 36
    at_once = annotate("--structured", run="json")
    assert (completed(at_once).count(), at_once.calls) == (6, 12)


@pytest.mark.parametrize("status", [400, 404, 415, 501])
def test_a_server_without_structured_output_leaves_the_first_cause(annotate, server, status):
    server.respond = lambda call: error(status) if call.is_structured else "Hmm."
    with pytest.raises(CommandError, match="labelled nothing"):
        annotate()
    assert set(failures(Run.objects.get()).values()) == {"unreadable"}


def test_what_reads_a_failed_target_is_not_asked(annotate, server):
    server.respond = lambda call: "Hmm." if call.module == "get_target_sent" else "Answer: Yes"
    with pytest.raises(CommandError, match="labelled nothing"):
        annotate()
    run = Run.objects.get()
    assert not any("target" in run.scheme.module(call.module).reads for call in server.calls)
    assert not completed(run).exists()


def test_the_same_line_asks_again_only_for_what_failed(annotate, server):
    def respond(call):
        return "Hmm." if (call.sentence, call.module) == (AWKWARD, "is_vague") else "Answer: Yes"

    server.respond = respond
    assert failures(annotate()) == {AWKWARD: "unreadable"}
    server.calls.clear()
    server.respond = plausible
    assert completed(annotate()).count() == 6
    assert [(call.sentence, call.module) for call in server.calls] == [(AWKWARD, "is_vague")] * 2


def test_a_higher_token_limit_mends_only_the_truncated(annotate, server):
    def respond(call):
        is_cut = call.sentence == AWKWARD and call.body["max_tokens"] < 500
        return completion("It is", "length") if is_cut else NO

    server.respond = respond
    assert failures(annotate("--max-tokens", "100")) == {AWKWARD: "truncated"}
    server.calls.clear()
    assert completed(annotate("--max-tokens", "500")).count() == 6
    assert [call.sentence for call in server.calls] == [AWKWARD] * 2


def test_a_split_with_a_failed_pass_is_a_tie(annotate, server):
    Sentence.objects.exclude(index=0).delete()
    server.respond = lambda c: {0: NO, 1: "Answer: Yes"}.get(c.repeat + 2 * c.is_structured, "Hmm.")
    assert annotate("--concurrency", "1").results.get().has_tie


@pytest.mark.parametrize(("status", "message"), [(401, "needs a key"), (404, "404: No such")])
def test_it_pauses_when_no_call_could_succeed(annotate, server, status, message):
    server.respond = lambda call: error(status, "No such thing")
    with pytest.raises(CommandError, match=message):
        annotate()
    run = Run.objects.get()
    assert run.state == "paused" and message in run.hold_up and not run.results.exists()
    server.respond = plausible
    assert completed(annotate()).count() == 6


def test_it_pauses_when_the_server_rejects_every_request(annotate, server, monkeypatch):
    monkeypatch.setattr(client, "MOST_REJECTIONS", 5)
    server.respond = lambda call: error(400, "reasoning_effort is unknown")
    with pytest.raises(CommandError, match="reasoning_effort is unknown"):
        annotate("--reasoning-effort", "high")


def test_a_pause_keeps_the_calls_in_flight(server):
    server.delay = 0.03
    run = new_run(server, concurrency=4)

    def pause_soon(done, total, note):
        if run.calls and run.state == "running":
            pause(run, None)

    work_on(run, pause_soon)
    assert run.done < 6 and Reply.objects.count() == len(server.calls)
    resume(run, None, queued=False)
    work_on(run)
    assert run.done == 6 and max(call.repeat for call in server.calls) == 1


def test_a_slow_sentence_holds_up_no_other(annotate, server):
    make_corpus("more", papers=3, sentences=80).papers.exclude(name="p0").update(
        corpus=Corpus.objects.get(name="corpus")
    )
    others_done = threading.Event()

    async def respond(call):
        deadline = time.monotonic() + 20
        while call.sentence == AWKWARD and time.monotonic() < deadline:
            if len(server.spans) == 165:
                others_done.set()
                break
            await asyncio.sleep(0.01)
        return NO

    server.respond = respond
    annotate("--passes", "1", "--concurrency", "8")
    assert others_done.is_set()
