"""Items with fields: a prompt, and two responses that are compared."""

from pipeline.models import Corpus, Paper
from pipeline.schemes.loading import validated
from tests.factories import make_run, make_study


def pair_scheme(**changes):
    module = {
        "name": "better",
        "kind": "choice",
        "title": "Preference",
        "question": "Which response is better?",
        "instructions": "Prefer the response that does what the prompt asks.",
        "reads": ["prompt", "response1", "response2"],
        "options": ["1", "2", "tie"],
        "compares": {"fields": ["response1", "response2"], "answers": ["1", "2"]},
    }
    fields = [
        {"name": "prompt", "caption": "Prompt"},
        {"name": "response1", "caption": "Response 1", "format": "markdown"},
        {"name": "response2", "caption": "Response 2", "format": "markdown"},
    ]
    return validated(
        {"name": "pairs", "title": "Pairs", "fields": fields, "modules": [module | changes]}
    )


def make_pairs(rows=None, name="corpus"):
    """A row is a prompt and two responses. Made-up ones come in twos that share a prompt."""
    rows = rows or [(f"Prompt {n // 2}?", f"Alpha {n}.", f"Beta {n}.") for n in range(12)]
    corpus = Corpus.objects.create(name=name)
    for number, row in enumerate(rows):
        paper = Paper.objects.create(corpus=corpus, name=f"pair-{number}", has_headings=False)
        fields = dict(zip(("prompt", "response1", "response2"), row, strict=True))
        paper.sentences.create(index=0, section="other", text="\n\n".join(row), fields=fields)
    return corpus


def pair_study(rows=None, scheme=None, reasoning="", **plan):
    """Of every pair, to which the model answered 1."""
    run = make_run(
        make_pairs(rows),
        scheme=scheme or pair_scheme(),
        answer=lambda *_: {"better": "1"},
        reasoning=reasoning,
    )
    return make_study(run, **{"size": run.results.count(), "design": "random", **plan})
