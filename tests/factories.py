"""Small made-up corpora, runs and studies."""

import random

from django.db import transaction

from annotation.models import Batch, Judgement
from annotation.onboarding.catch_trials import confirm_wrong
from annotation.studies.assigning import assign
from annotation.studies.batches import lock
from annotation.studies.judgements import Entry, Verdict, record_judgements
from annotation.studies.sampling import SamplePlan, draw_sample
from annotation.studies.simulation import simulate_judgements
from nlpgen_site.models import Account
from pipeline.models import Corpus, Paper, Run, Sentence
from pipeline.runs.results import store_results, votes_of
from pipeline.scheme_store import current_version, store
from pipeline.schemes.answers import to_cell
from pipeline.schemes.voting import Pass, vote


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


def make_run(
    corpus=None, name="run", scheme="nlpgenx", answer=random_answers, seed=1, reasoning=""
):
    """A finished run. `scheme` is a name or a Scheme; `answer` gives a sentence's answers."""
    corpus = corpus or make_corpus()
    version = current_version(scheme) if isinstance(scheme, str) else store(scheme)
    run = Run.objects.create(
        name=name, corpus=corpus, scheme_version=version, engine="imported", state="done"
    )
    chance = random.Random(seed)
    votes = {
        sentence.pk: {
            module: vote(
                run.scheme.module(module), [Pass(given, reasoning or f"Because of {module}-cue.")]
            )
            for module, given in answer(run.scheme, sentence, chance).items()
        }
        for sentence in Sentence.objects.filter(paper__corpus=corpus).order_by("pk")
    }
    store_results(run, votes)
    run.refresh_from_db()
    return run


def accounts(names):
    return [Account.objects.get_or_create(username=name)[0] for name in names.split()]


def make_study(run=None, name="study", verification="", independent="", **plan):
    """A study of `size` 10, assigned under each protocol to the space-separated names."""
    study = draw_sample(name, run or make_run(), SamplePlan(**{"size": 10, **plan}))
    for protocol, names in (("independent", independent), ("verification", verification)):
        if names:
            assign(study, protocol, accounts(names))
    return study


def simulate(study, agreement=0.9, seed=0):
    """Fills every seat with a made-up judgement, and hands every batch in."""
    simulate_judgements(study, lambda protocol, item: agreement, seed)


def confirm_trials(study, module, count):
    """Makes catch trials of the run's first answers from outside the sample."""
    unused = study.run.results.exclude(sentence__in=study.items.values("sentence"))
    votes = votes_of(study.run, list(unused.values_list("sentence", flat=True)))
    for sentence_id in [at for at in sorted(votes) if module in votes[at]][:count]:
        shown = to_cell(votes[sentence_id][module].passes[0].answer)
        confirm_wrong(study, module, sentence_id, shown, None)


def batch_of(name, module, protocol=None, **filters):
    batches = Batch.objects.filter(participant__account__username=name, module=module, **filters)
    return batches.get(protocol=protocol) if protocol else batches.get()


@transaction.atomic
def judge(assignment, value, **verdict):
    lock(assignment.batch)
    entry = Entry(assignment, Verdict(value, **verdict))
    record_judgements(assignment.batch, [entry], Judgement.Source.BROWSER)
