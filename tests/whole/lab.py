"""An installation with some of everything. Every text that users can write holds markup."""

from dataclasses import dataclass

from django.test import Client

from annotation.adjudication.rulings import rule
from annotation.conclusions.estimating import save_conclusion
from annotation.models import Batch, Crowd, Judgement, Participant, Study
from annotation.onboarding.catch_trials import confirm_wrong
from annotation.onboarding.consent import publish_consent
from annotation.participants.excluding import exclude
from annotation.reports.tuning import record_scored
from annotation.stats.conclusions.query import Query
from nlpgen_site.models import Account, Job
from pipeline.models import Paper, Sentence
from pipeline.scheme_store import current_version
from pipeline.schemes.scheme import Scheme
from tests.crowds import joined, opened
from tests.factories import accounts, batch_of, judge, make_corpus, make_run, make_study, simulate

MARKUP = "<img src=x onerror=alert(1)></script>\"'{{ 7|add:7 }} $\\frac{&}{%}_"
BLIND_MODULES = {"five-dimensions": "fragments", "zoning": "zone", "nlpgenx": "get_target_sent"}
WRITTEN_BY_AUTHORS = {"title", "summary", "question", "instructions", "words", "description"}


@dataclass
class Lab:
    annotator: Account
    outsider: Account
    """Answers blind, in other studies."""
    batches: list[Batch]
    crowd: Crowd
    worker: Client
    """Has joined the crowd."""


def build_lab(pi):
    corpus = make_corpus(f"corpus {MARKUP}", papers=4, sentences=15)
    for number, paper in enumerate(Paper.objects.all()):
        paper.title, paper.venue, paper.track = (f"{what} {MARKUP}" for what in "TVK")
        paper.outline, paper.citations = [[f"Results {MARKUP}"]], number
        paper.year = 2020 + number % 2
        paper.covariates = {f"C {MARKUP}": f"value {MARKUP} {number % 2}"}
        paper.save()
    corpus.covariates = list(paper.covariates)
    corpus.save()
    for sentence in Sentence.objects.filter(index__gt=2):
        Sentence.objects.filter(pk=sentence.pk).update(text=f"{sentence.text} {MARKUP}")

    for scheme, plan in {
        "five-dimensions": {"design": "random", "size": 3},
        "zoning": {"design": "papers", "size": 1},
        "nlpgenx": {"size": 6},
    }.items():
        run = make_run(corpus, f"{scheme} {MARKUP}", marked_up(scheme), reasoning=f"why {MARKUP}")
        people = {"verification": "v1 v2", "independent": "i1 i2"}
        study = make_study(run, f"{scheme} {MARKUP}", seats=2, **people, **plan)
        simulate(study, agreement=0.7)
        later = make_run(corpus, f"later {scheme} {MARKUP}", marked_up(scheme), seed=2)
        record_scored(study, later, study.modules[0])
        if study.has_categories:
            save_conclusion(study, f"saved {MARKUP}", Query(by=corpus.covariates[0]))
        blind = {"design": "random", "size": 20, "seats": 1, "modules": [BLIND_MODULES[scheme]]}
        make_study(run, f"blind {scheme}", independent="ines", **blind)
    Judgement.objects.update(comment=f"comment {MARKUP}")
    Job.objects.create(work="none", title=MARKUP, state="failed", note=f"note {MARKUP}")
    publish_consent(study, f"consent {MARKUP}", pi)
    rule(study.items.filter(module="is_vague").first(), True, f"ruling {MARKUP}", pi)
    exclude(
        Participant.objects.filter(study=study, account__username="v2").get(),
        f"reason {MARKUP}",
        pi,
    )
    unused = run.results.exclude(sentence__in=study.items.values("sentence")).last()
    confirm_wrong(study, "about_outcome", unused.sentence_id, str(bool(unused.label)), pi)
    return _work_under_way(run, pi)


def _work_under_way(run, pi):
    plan = {"size": 2, "seats": 1, "modules": ["is_vague", "get_target_sent"]}
    make_study(run, f"open {MARKUP}", verification="anna", **plan)
    training = make_study(run, "training", verification="anna", **plan | {"modules": ["is_vague"]})
    training.asks_practice = True
    training.save()
    training.practice_items.create(
        module="is_vague", inputs={"sentence": MARKUP}, answer=True, explanation=MARKUP
    )
    consenting = make_study(run, "consenting", verification="anna", **plan)
    publish_consent(consenting, MARKUP, pi)
    make_study(run, "papers", verification="anna", **plan | {"design": "papers", "size": 1})
    begun = batch_of("anna", "is_vague", participant__study__name__startswith="open")
    judge(begun.assignments.first(), False, comment=MARKUP)
    anna, ines = accounts("anna ines")
    crowd = opened(Study.objects.filter(seats=2).last(), items=2, description=MARKUP)
    batches = list(Batch.objects.filter(participant__account=anna))
    return Lab(anna, ines, batches, crowd, joined(crowd, "worker"))


def marked_up(name):
    def mark(value, key=""):
        if isinstance(value, dict):
            return {key: mark(inner, key) for key, inner in value.items()}
        if isinstance(value, list):
            return [mark(inner) for inner in value]
        return f"{value} {MARKUP}" if key in WRITTEN_BY_AUTHORS else value

    return Scheme.model_validate(mark(current_version(name).scheme.model_dump(mode="json")))
