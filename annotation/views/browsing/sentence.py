"""How a run answered for one sentence, and what people said of that."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.adjudication.judged_items import items_of
from nlpgen_site.access import pi_only
from pipeline.browsing.colouring import colouring_of
from pipeline.models import Run
from pipeline.runs.results import answers_of
from pipeline.runs.status import ADVICE
from pipeline.runs.transcripts import ModuleTranscript, transcripts
from pipeline.schemes.answers import comparable, in_words
from pipeline.schemes.module import Answers
from pipeline.schemes.scheme import Scheme


@pi_only
def sentence(request: HttpRequest, pk: int, sentence: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    result = get_object_or_404(run.results.select_related("sentence__paper"), sentence=sentence)
    [transcript], said = transcripts(run, [result]), items_of(run, sentence)
    colouring, asked = colouring_of(run.scheme), {e.module.name for e in transcript.exchanges}
    context = {
        "run": run,
        "result": result,
        "passage": transcript.passage,
        "tone": colouring.stretch("", result.label).tone,
        "description": colouring.names.get(result.label, ""),
        "advice": ADVICE.get(result.failure, ""),
        "steps": _steps(run.scheme, answers_of(run.scheme, result)),
        "modules": [
            {
                "exchange": exchange,
                "passes": (passes := _passes(exchange)),
                "votes": sum(one.get("agrees", 0) for one in passes),
                "said": [one for one in said if one.item.module == exchange.module.name],
            }
            for exchange in transcript.exchanges
        ],
        "said_of_others": [one for one in said if one.item.module not in asked],
    }
    is_panel = "HX-Request" in request.headers
    response = render(request, f"browsing/{'account' if is_panel else 'sentence'}.html", context)
    response["Vary"] = "HX-Request"
    return response


def _steps(scheme: Scheme, answers: Answers) -> list[tuple[str, str]]:
    """The answers that lead to the label, or those that keep the sentence out of the tree."""
    path = scheme.path(answers)
    consulted = [*scheme.tree.when, *(path.when if path else ())]
    return [
        (name, scheme.module(name).option(answers[name]).name)
        for name in dict.fromkeys(consulted)
        if name in answers
    ]


def _passes(exchange: ModuleTranscript) -> list[dict[str, Any]]:
    module, vote = exchange.module, exchange.vote
    winner = None if vote.answer is None else comparable(module, vote.answer)
    return [
        {"words": f"Failed: {one.failure}", "reasoning": one.reasoning}
        if one.answer is None
        else {
            "words": in_words(module, one.answer),
            "reasoning": one.reasoning,
            "agrees": comparable(module, one.answer) == winner,
        }
        for one in vote.passes
    ]
