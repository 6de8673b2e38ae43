import asyncio
import hashlib
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from aiohttp import web
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from nlpgen_site.errors import Refusal
from pipeline.engines.llm import patience
from pipeline.engines.llm.preflight import check_server
from pipeline.engines.llm.server import Server
from pipeline.engines.options import model_options
from pipeline.models import Reply, Run, Sentence
from pipeline.runs import last_server
from pipeline.runs.creating import create_run
from pipeline.runs.reporting import summary_lines
from pipeline.runs.results import completed
from tests import hosted_servers as hosted
from tests.factories import make_corpus
from tests.hosted_servers import NO, openai_error
from tests.model_server import MODEL, completion, error

AWKWARD = "We show that claim 0-2 holds."


@pytest.fixture(autouse=True)
def corpus(db):
    return make_corpus(papers=1, sentences=6)


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield stack.enter_context


def inside_a_200(message, **more):
    return web.json_response({"error": {"message": message, **more}})


def test_a_reasoning_model_is_adapted_to_once_and_that_is_recorded(annotate, start, pi_client):
    openai = start(hosted.OpenAI())
    run = annotate("--url", openai.url, "--temperature", "0")
    assert (completed(run).count(), run.calls, len(openai.refused)) == (6, 12, 2)
    sent = openai.calls[-1].body
    assert sent["max_completion_tokens"] == 16_384 and not {"max_tokens", "temperature"} & {*sent}
    assert run.settings["temperature"] is None
    assert run.settings["limit_field"] == "max_completion_tokens"
    assert "refused temperature 0, so none is sent" in "".join(summary_lines(run))
    assert "as it refused 0" in pi_client.get(reverse("run_settings", args=[run.pk])).text

    Sentence.objects.filter(index=0).update(text="We show something else.")
    run.results.filter(sentence__index=0).delete()
    assert annotate("--url", openai.url, "--temperature", "0").calls == 14
    assert len(openai.refused) == 2


def test_replies_are_reused_by_what_was_really_sent(annotate, start):
    openai = start(hosted.OpenAI())
    annotate("--url", openai.url)
    again = annotate("--url", openai.url, run="again")
    assert (again.calls, again.reused) == (0, 12)
    assert annotate(run="at temperature 0").reused == 0


def test_the_key_of_an_ordinary_reply_is_that_of_the_first_release(annotate, server):
    annotate()
    call = server.calls[0]
    keyed = f"('stand-in', 0.0, 16384, '')\n{call.module}\n{call.prompt}"
    assert Reply.objects.filter(key=hashlib.sha256(keyed.encode()).hexdigest()[:32]).count() == 2


def test_a_temperature_that_is_refused_midway_is_told(annotate, start, corpus):
    annotate()
    corpus.papers.get().sentences.create(index=6, section="results", text="More.", paragraph=0)
    run = annotate("--url", start(hosted.Anthropic()).url)
    assert "Earlier answers were given at temperature 0." in summary_lines(run)


def test_an_error_that_quotes_the_word_temperature_changes_no_setting(annotate, server):
    text = "Only the temperature rose."
    Sentence.objects.filter(index=2).update(text=text)
    server.respond = lambda call: error(400, f"Bad input: {text}") if call.sentence == text else NO
    run = annotate()
    assert (run.settings["temperature"], completed(run).count()) == (0, 5)


def test_a_temperature_is_dropped_although_every_prompt_has_the_word(annotate, start):
    Sentence.objects.update(text="The temperature rose.")
    run = annotate("--url", start(hosted.Anthropic()).url)
    assert (run.settings["temperature"], completed(run).count()) == (None, 6)


def test_ollama_keeps_its_cap_after_another_server_refused_it(annotate, start, corpus):
    ollama, run = start(hosted.Ollama()), annotate("--url", start(hosted.OpenAI()).url)
    options = model_options(run.settings | {"url": ollama.url})
    copy = create_run("copy", corpus, "nlpgenx", "llm", options=options)
    assert (copy.settings["limit_field"], copy.settings["temperature"]) == ("max_tokens", 0)
    run.results.all().delete()
    annotate("--url", ollama.url)
    assert {call.body["max_tokens"] for call in ollama.calls} == {16_384}


@pytest.mark.parametrize("kind", [hosted.Azure, hosted.Gemini, hosted.Anthropic, hosted.Ollama])
def test_a_server_whose_list_differs_is_used(annotate, start, monkeypatch, kind):
    other = start(kind())
    other.key = "sk-right"
    monkeypatch.setenv("NLPGEN_API_KEY", "sk-right")
    with pytest.raises(CommandError, match=r"model “other”.*does not exist"):
        annotate("--url", other.url, "--model", "other")
    assert completed(annotate("--url", other.url)).count() == 6
    monkeypatch.setenv("NLPGEN_API_KEY", "sk-wrong")
    with pytest.raises(CommandError, match="refused the key") as refused:
        annotate("--url", other.url, run="wrong key")
    assert "sk-wrong" not in str(refused.value)


def test_llama_cpp_is_not_asked_for_a_model_that_it_does_not_list(server):
    server.listing = lambda: web.json_response({"data": [{"id": "smol", "owned_by": "llamacpp"}]})
    with pytest.raises(Refusal, match="serves: smol"):
        check_server(server.url, MODEL, "")


@pytest.mark.parametrize("kind", [hosted.OlderOpenAI, hosted.OpenRouter, hosted.Groq])
def test_a_token_limit_that_is_too_high_is_named(annotate, start, kind):
    other = start(kind())
    with pytest.raises(CommandError, match=r"limit of 16,384 is more.*--max-tokens.*answers 4"):
        annotate("--url", other.url)
    assert len(other.calls) == 2 and not Run.objects.get().results.exists()
    assert completed(annotate("--url", other.url, "--max-tokens", "2000")).count() == 6


def test_an_overlong_first_prompt_is_not_blamed_on_the_limit(annotate, start):
    Sentence.objects.filter(index=0).update(text="Long. " * 6000)
    run = annotate("--url", start(hosted.OpenRouter()).url, "--max-tokens", "2000")
    assert set(run.results.values_list("failure", flat=True)) == {"overlong", ""}


@pytest.mark.parametrize(
    "said",
    [
        "A max_tokens that is too large is not supported.",
        "Field required. Input: {'temperature': 0.0}",
    ],
)
def test_a_field_that_is_only_mentioned_is_still_sent(annotate, server, said):
    server.respond = lambda call: error(400, said) if call.sentence == AWKWARD else NO
    settings = annotate().settings
    assert (settings["limit_field"], settings["temperature"]) == ("max_tokens", 0)


def test_an_effort_that_the_model_lacks_is_named(annotate, start):
    with pytest.raises(CommandError, match=r"--reasoning-effort.*does not support thinking"):
        annotate("--url", start(hosted.Ollama()).url, "--reasoning-effort", "xhigh")


@pytest.mark.parametrize("more", [(), ("--trial",)])
def test_a_command_that_labelled_nothing_fails(annotate, server, more):
    server.respond = lambda call: completion("It is", "length")
    with pytest.raises(CommandError, match=r"labelled nothing.*truncated.*--max-tokens"):
        annotate(*more)


def flagged(status):
    said = {"code": 403, "message": "Not for this model", "metadata": {"reasons": ["violence"]}}
    return web.json_response({"error": said}, status=status)


@pytest.mark.parametrize(
    ("bad", "cause", "words"),
    [
        (lambda: flagged(403), "refused", "Not for this model (violence)"),
        (lambda: flagged(200), "refused", "Not for this model (violence)"),
        (lambda: error(403, "Blocked <b>here"), "refused", "Blocked <b>here"),
        (
            lambda: openai_error(400, "By policy", "prompt", "content_filter"),
            "refused",
            "By policy",
        ),
        (lambda: completion(None, "content_filter"), "refused", "content_filter"),
        (lambda: completion(None, refusal="I will not."), "refused", "I will not."),
        (lambda: completion("Answer: No", "length"), "truncated", "finish_reason: length"),
    ],
)
def test_what_would_recur_fails_its_sentence_once(annotate, server, pi_client, bad, cause, words):
    server.respond = lambda call: bad() if call.sentence == AWKWARD else NO
    for passes, calls in ((1, 1), (3, 2)):  # The first two passes are sent together.
        server.calls.clear()
        run = annotate("--passes", passes, run=f"{passes} passes")
        assert run.results.get(is_complete=False).failure == cause
        assert sum(call.sentence == AWKWARD for call in server.calls) == calls
    assert words in "".join(summary_lines(run))
    assert words.replace("<b>", "&lt;b&gt;") in pi_client.get(run.get_absolute_url()).text


@pytest.mark.parametrize("ending", ["abort", "error"])
def test_a_reply_that_the_server_gave_up_is_not_blamed_on_the_limit(annotate, server, ending):
    server.respond = lambda call: completion(NO, ending) if call.sentence == AWKWARD else NO
    said = "".join(summary_lines(annotate()))
    assert "Failed (server error)" in said and f"finish_reason: {ending}" in said
    assert "--max-tokens" not in said


def test_a_refusal_in_ordinary_words_is_quoted(annotate, server):
    server.respond = lambda call: "Hm. " * 200 + "I cannot." if call.sentence == AWKWARD else NO
    said = next(line for line in summary_lines(annotate()) if "unreadable" in line)
    assert "The server said: …" in said and said.endswith("Hm. I cannot.")


def test_a_reply_that_was_cut_off_by_chance_is_asked_again(annotate, server):
    server.respond = lambda call: NO if call.repeat else completion("It is", "length")
    assert completed(annotate("--temperature", "0.7", "--passes", "1")).count() == 6


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (lambda: openai_error(429, "See billing.", code="insufficient_quota"), "no quota.*billing"),
        (lambda: error(402, "Buy more."), "no quota or credit.*Buy more"),
        (lambda: inside_a_200("Buy more.", code=402), "no quota or credit.*Buy more"),
        (lambda: inside_a_200("No such route."), "answers with an error: No such route"),
        (lambda: error(403, "Not in your region."), "403: Not in your region"),
    ],
)
def test_what_waiting_cannot_mend_pauses_the_run(annotate, server, bad, message):
    server.respond = lambda call: bad()
    with pytest.raises(CommandError, match=message):
        annotate()
    assert Run.objects.get().state == "paused" and not Run.objects.get().results.exists()


def test_a_passing_error_inside_a_200_is_retried_and_a_lasting_one_is_told(annotate, server):
    def respond(call):
        if call.sentence == AWKWARD:
            choice = {"message": {"content": NO}, "error": {"code": 502, "message": "It fell."}}
            return web.json_response({"choices": [choice]})
        return NO if call.repeat else inside_a_200("Slow down.", code=429)

    server.respond = respond
    run = annotate("--passes", "1")
    assert completed(run).count() == 5
    assert "The server said: It fell." in "".join(summary_lines(run))


@pytest.mark.parametrize("tag", ["think", "thought", "thinking", "reasoning"])
def test_reasoning_in_tags_may_come_before_json(annotate, server, tag):
    server.respond = lambda call: f'<{tag}>{{"answer": "Yes"}}?</{tag}>\n{{"answer": "No"}}'
    run = annotate("--structured")
    assert (completed(run).count(), run.calls) == (6, 12)


def test_time_in_a_queue_that_moves_is_no_timeout(annotate, start, monkeypatch):
    monkeypatch.setattr(patience, "LONGEST_SILENCE", 1.0)
    ollama = start(hosted.Ollama(seconds=0.2))
    assert completed(annotate("--url", ollama.url)).count() == 6
    assert len(ollama.calls) == 12 and ollama.most_in_flight > 6


def test_a_call_that_is_never_answered_is_sent_again(annotate, server, monkeypatch):
    monkeypatch.setattr(patience, "LONGEST_SILENCE", 0.5)

    async def respond(call):
        await asyncio.sleep(60 if call.sentence == AWKWARD and not call.repeat else 0)
        return NO

    server.respond = respond
    assert completed(annotate("--passes", "1")).count() == 6
    assert sum(call.sentence == AWKWARD for call in server.calls) == 2


@pytest.fixture
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def test_the_check_and_the_calls_go_through_a_proxy(annotate, server, monkeypatch, no_proxies):
    # The stand-in takes a request for any host, as a proxy does.
    monkeypatch.setenv("HTTP_PROXY", f"http://lab:secret@127.0.0.1:{server.port}")
    monkeypatch.setattr("pipeline.engines.llm.server._is_loopback", lambda host: False)
    with hosted.Hosted() as gone:
        pass
    assert completed(annotate("--url", gone.url)).count() == 6
    assert server.calls[0].headers["Proxy-Authorization"] == "Basic bGFiOnNlY3JldA=="
    server.__exit__()
    with pytest.raises(CommandError, match=r"through the proxy http://127\.0\.0\.1"):
        annotate("--url", gone.url)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_refuses_its_password_is_named(monkeypatch, no_proxies, scheme):
    class Refusing(BaseHTTPRequestHandler):
        def refuse(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_error(407)

        do_GET = do_POST = do_CONNECT = refuse

    monkeypatch.setattr("pipeline.engines.llm.server._is_loopback", lambda host: False)
    with HTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        place, variable = f"127.0.0.1:{proxy.server_port}", f"{scheme.upper()}_PROXY"
        monkeypatch.setenv(variable, f"http://lab:secret@{place}")
        with pytest.raises(Refusal, match=f"name and password.*{variable}") as refused:
            check_server(f"{scheme}://{place}/v1", MODEL, "")
        proxy.shutdown()
    assert "secret" not in str(refused.value)


def test_which_addresses_have_a_proxy(monkeypatch, no_proxies):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", ".lab.test")
    assert Server("https://models.test/v1").proxy == "http://proxy.test:3128"
    for direct in (
        "http://models.test",
        "https://gpu.lab.test:8",
        "https://localhost",
        "https://[::1]",
    ):
        assert not Server(direct).proxy
    monkeypatch.setenv("HTTPS_PROXY", "socks5://lab:secret@proxy.test")
    with pytest.raises(Refusal, match="HTTPS_PROXY must look like"):
        assert Server("https://models.test/v1").proxy


def test_the_form_remembers_the_last_server_and_its_key(server, pi_client, corpus, monkeypatch):
    def offered():
        return pi_client.get(reverse("new_run")).context["form"].initial

    server.key = "sk-right"
    form = {"corpus": corpus.pk, "scheme": "nlpgenx", "engine": "llm", "url": server.url}
    more = {"max_tokens": 900, "input_price": 1, "output_price": 2}
    pi_client.post(reverse("new_run"), {**form, **more, "name": "one", "key": "sk-right"})
    assert offered().items() >= (more | {"url": server.url, "model": MODEL}).items()
    page = pi_client.get(reverse("new_run")).text
    assert "sk-right" not in page and page.count("<details open>") == 2
    assert pi_client.post(reverse("new_run"), {**form, "name": "two"}).status_code == 302
    with hosted.Hosted(key="sk-right") as other:
        elsewhere = {**form, "name": "three", "url": other.url, "model": MODEL}
        assert "needs a key" in pi_client.post(reverse("new_run"), elsewhere).text

    monkeypatch.setenv("NLPGEN_MODEL_URL", other.url)
    assert offered()["url"] == server.url
    monkeypatch.setattr(last_server, "STARTED", timezone.now())
    assert offered()["url"] == other.url
