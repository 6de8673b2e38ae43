"""Small made-up corpora and runs."""

import random

from pipeline.models import Corpus, Paper, Run, Sentence
from pipeline.runs.results import store_results
from pipeline.runs.voting import Pass, vote
from pipeline.scheme_store import current_version, store


def make_corpus(name="corpus", papers=4, sentences=25):
    corpus = Corpus.objects.create(name=name)
    for number in range(papers):
        paper = Paper.objects.create(corpus=corpus, name=f"p{number}", outline=[["Results"]])
        Sentence.objects.bulk_create(
            Sentence(
                paper=paper,
                index=index,
                section="results",
                text=f"We show that claim {number}-{index} holds.",
            )
            for index in range(sentences)
        )
    return corpus


def random_answers(scheme, sentence, chance):
    answers = {}
    for module in scheme.modules:
        if not module.is_asked(answers):
            continue
        if module.is_categorical:
            weights = [3] + [2] * (len(module.values) - 1)
            answers[module.name] = chance.choices(module.values, weights)[0]
        elif module.dimensions:
            tags = {d.name: d.options[0].value for d in module.dimensions}
            tags |= {d.name: [tags[d.name]] for d in module.dimensions if d.multiple}
            answers[module.name] = [{"text": sentence.text, **tags}]
        else:
            answers[module.name] = sentence.text.removeprefix("We show that ").capitalize()
    return answers


def make_run(corpus=None, name="run", scheme="nlpgenx", answer=random_answers, seed=1):
    """A finished run. `scheme` is a name or a Scheme; `answer` gives a sentence's answers."""
    corpus = corpus or make_corpus()
    version = current_version(scheme) if isinstance(scheme, str) else store(scheme)
    run = Run.objects.create(
        name=name, corpus=corpus, scheme_version=version, engine="imported", state="done"
    )
    chance = random.Random(seed)
    votes = {
        sentence.pk: {
            module: vote(run.scheme.module(module), [Pass(given, f"Because of {module}-cue.")])
            for module, given in answer(run.scheme, sentence, chance).items()
        }
        for sentence in Sentence.objects.filter(paper__corpus=corpus).order_by("pk")
    }
    store_results(run, votes)
    run.refresh_from_db()
    return run
