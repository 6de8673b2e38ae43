from io import StringIO

import pytest
from aiohttp import web
from django.core.management import CommandError, call_command
from django.urls import reverse

from pipeline.models import Corpus, Run
from pipeline.runs import labelling, worker
from pipeline.runs.reporting import summary_lines, trial_lines
from pipeline.runs.spending import set_prices
from tests.factories import make_corpus
from tests.model_server import completion, error

NO = "Not an outcome.\nAnswer: No"
# The stand-in reads 100 tokens and writes 10, so a call costs 0.012.
PRICES = ("--input-price", "100", "--output-price", "200", "--passes", "1")


@pytest.fixture(autouse=True)
def corpus(db, server, monkeypatch):
    monkeypatch.setattr(worker, "SECONDS_BETWEEN_SAVES", 0.01)
    server.respond = lambda call: NO
    return make_corpus(papers=1, sentences=50)


def test_the_cost_is_what_was_spent_so_reused_replies_are_free(annotate, pi_client):
    run = annotate(*PRICES)
    assert run.cost == pytest.approx(0.6)
    assert "Cost: 0.60." in "".join(summary_lines(run))
    assert "0.60" in pi_client.get(run.get_absolute_url()).text
    assert annotate(*PRICES, run="again").cost == 0
    assert annotate(run="unpriced").cost is None


def test_a_trial_projects_the_cost(annotate, pi_client):
    run = annotate(*PRICES, "--trial", "--cost-limit", "0.5")
    assert run.cost == pytest.approx(0.24)
    assert "Cost: 0.60, which is over the limit of 0.50." in "".join(trial_lines(run))
    assert "over the limit of 0.50" in pi_client.get(run.get_absolute_url()).text


def test_it_pauses_at_the_limit_until_that_is_raised(annotate, server):
    server.delay = 0.03
    line = (*PRICES, "--concurrency", "2", "--cost-limit")
    with pytest.raises(CommandError, match=r"its cost limit of 0\.10\. Raise that"):
        annotate(*line, "0.1")
    run, calls = Run.objects.get(), len(server.calls)
    assert run.state == "paused" and 0.1 <= run.cost < 0.3 and run.calls == calls
    with pytest.raises(CommandError, match="reached its cost limit"):
        annotate(*line, "0.1")
    assert len(server.calls) == calls
    assert annotate(*line, "5").state == "done"
    assert len(server.calls) == 50


def test_a_limit_is_not_trusted_to_a_server_that_reports_no_tokens(annotate, server):
    server.delay = 0.03
    server.respond = lambda call: web.json_response({"choices": [{"message": {"content": NO}}]})
    with pytest.raises(CommandError, match="reports no tokens"):
        annotate(*PRICES, "--concurrency", "2", "--cost-limit", "5")
    assert Run.objects.get().cost is None


def test_refused_calls_are_not_taken_for_a_server_that_reports_no_tokens(annotate, server):
    server.respond = lambda call: NO if call.chance() < 0.5 else error(403, "It was flagged.")
    annotate(*PRICES)
    server.delay = 0.03
    assert annotate(*PRICES, "--concurrency", "2", "--cost-limit", "5", run="again").state == "done"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("--input-price", "1"), "Give both prices"),
        (("--cost-limit", "1"), "A cost limit needs the prices"),
        ((*PRICES, "--cost-limit", "nan"), "“cost limit” should be a finite number"),
        (("--input-price", "-1", "--output-price", "1"), "“input price” should be greater"),
    ],
)
def test_it_refuses_prices_that_give_no_cost(annotate, given, message):
    with pytest.raises(CommandError, match=message):
        annotate(*given)


def test_a_run_can_be_priced_once_its_server_has_gone(annotate, server, pi_client):
    url = reverse("run_settings", args=[annotate("--passes", "1").pk])
    server.__exit__()
    assert "Give both prices" in pi_client.post(url, {"prices": "", "input_price": 100}).text
    pi_client.post(url, {"prices": "", "input_price": 100, "output_price": 200})
    assert Run.objects.get().cost == pytest.approx(0.6)
    pi_client.post(url, {"prices": ""})
    assert Run.objects.get().cost is None


def test_reasoning_that_is_counted_only_in_the_total_is_paid_for(annotate, server):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 610}
    reply = {"choices": [{"message": {"content": NO}}], "usage": usage}
    server.respond = lambda call: web.json_response(reply)
    run = annotate(*PRICES, "--trial")
    assert (run.prompt_tokens, run.completion_tokens) == (20 * 100, 20 * 510)
    assert "5,000 read, 25,500 written" in "".join(trial_lines(run))


def test_a_paused_command_says_all_that_it_has_cost(annotate, server):
    server.delay, said = 0.03, StringIO()
    line = ("--corpus", Corpus.objects.get().name, "--run", "r", "--engine", "llm", *PRICES)
    limits = ("--concurrency", "1", "--cost-limit", "0.01", "--trial")
    with pytest.raises(CommandError, match="cost limit"):
        call_command("annotate", *line, *limits, "--url", server.url, stdout=said)
    assert f"Cost: {len(server.calls) * 0.012:.2f}." in said.getvalue()
    assert "This was a trial" not in said.getvalue()


def test_a_run_in_which_everything_fails_pauses_before_it_pays_for_all(
    annotate, server, monkeypatch
):
    monkeypatch.setattr(labelling, "MOST_FAILURES_AT_FIRST", 5)
    server.delay, server.respond = 0.03, lambda call: completion("It is", "length")
    line, done = (*PRICES, "--concurrency", "2"), 0
    for _ in range(2):
        with pytest.raises(CommandError, match=r"Every sentence so far has failed.*--max-tokens"):
            annotate(*line)
        assert done + 5 <= (done := Run.objects.get().done) < 50
    server.respond = lambda call: NO
    assert annotate(*line, "--max-tokens", "30000").state == "done"


def test_a_limit_that_was_raised_is_no_longer_blamed(annotate, server):
    server.delay = 0.03
    with pytest.raises(CommandError):
        annotate(*PRICES, "--concurrency", "2", "--cost-limit", "0.05")
    set_prices(Run.objects.get(), None, cost_limit=0.02)
    assert "its cost limit of 0.02" in Run.objects.get().hold_up
    set_prices(Run.objects.get(), None, cost_limit=5)
    assert Run.objects.values_list("state", "hold_up").get() == ("paused", "")


def test_the_form_does_not_carry_prices_to_another_model_unasked(annotate, server, pi_client):
    run = annotate("--input-price", "1", "--output-price", "2")
    server.listing = lambda: web.json_response({"data": [{"id": "larger"}]})
    form = {"name": "next", "corpus": run.corpus_id, "scheme": "nlpgenx", "engine": "llm"}
    form |= {"url": server.url, "model": "larger", "input_price": 1, "output_price": 2}
    page = pi_client.post(reverse("new_run"), form).text
    assert "prices are still those of" in page and 'name="same_prices"' in page
    pi_client.post(reverse("new_run"), form | {"same_prices": "on"})
    assert Run.objects.get(name="next").settings["input_price"] == 1
