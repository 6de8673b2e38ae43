"""The path from papers to an audited set, and how far along it the lab's latest work is."""

from dataclasses import dataclass

from django.urls import reverse

from annotation.models import Batch, Crowd, Study
from annotation.models.assignments import PREVIEW
from annotation.studies.progress import seats_by_protocol
from annotation.studies.seats import working
from nlpgen_site.nouns import PAPERS
from pipeline.models import Corpus, Run


@dataclass(frozen=True)
class Step:
    title: str
    about: str
    action: str
    url: str
    """Empty until the steps that it needs are done."""
    is_done: bool


def steps_for_the_lab() -> list[Step]:
    """Follows the newest corpus that is not the demo, its newest run, and that run's study."""
    corpus = Corpus.objects.filter(is_demo=False, is_archived=False).order_by("pk").last()
    runs = Run.objects.filter(corpus=corpus, is_archived=False, is_trial=False).order_by("pk")
    run = runs.last() if corpus else None
    study = Study.objects.filter(corpus=corpus, run=run).order_by("pk").last() if corpus else None
    return [*_steps_to_a_study(corpus, run, study), *steps_of(study)]


def steps_of(study: Study | None) -> list[Step]:
    page = study.get_absolute_url() if study else ""
    batches = Batch.objects.filter(participant__study=study, size__gt=0)
    is_assigned = study is not None and batches.exclude(participant__number=PREVIEW).exists()
    is_judged = study is not None and is_assigned and _is_judged(study)
    return [
        Step(
            "Write the consent text",
            "Optional, as are practice items and catch trials. They come before the first item.",
            "Set up training",
            page and f"{page}training/",
            is_assigned or (study is not None and study.consent_texts.exists()),
        ),
        Step(
            "Assign and invite annotators",
            "They verify the model’s answers, or answer blind. Each gets a link; no mail is sent.",
            "Assign annotators",
            page and f"{page}annotators/",
            is_assigned,
        ),
        Step(
            "Watch the figures",
            "Accuracy, agreement and each label’s reliability update as people judge.",
            "Open the dashboard",
            page,
            is_judged,
        ),
        Step(
            "Export the audited set",
            "One file with the labels, judgements and figures, which a reviewer can check.",
            "Export",
            page and f"{page}export/",
            False,
        ),
    ]


def next_step(steps: list[Step]) -> Step:
    return next(step for step in steps if not step.is_done)


def _is_judged(study: Study) -> bool:
    expected = working(study).exclude(worker__is_past_deadline=True)
    if Batch.objects.filter(participant__in=expected, size__gt=0, handed_in_at=None).exists():
        return False
    recruiting = set(study.crowds.filter(state=Crowd.State.OPEN).values_list("protocol", flat=True))
    return not recruiting or not any(
        seats.empty for seats in seats_by_protocol(study) if seats.protocol in recruiting
    )


def _steps_to_a_study(corpus: Corpus | None, run: Run | None, study: Study | None) -> list[Step]:
    nouns = corpus.nouns if corpus else PAPERS
    new_run = f"{reverse('new_run')}?corpus={corpus.pk}" if corpus else ""
    new_study = f"{reverse('new_study')}?run={run.pk}" if run else ""
    return [
        Step(
            f"Import {nouns.paper}s",
            f"Your latest corpus is “{corpus}”."
            if corpus
            else "PDF, GROBID TEI, JATS, NLPeer and other formats, or a table of sentences.",
            "Open the corpus" if corpus else "Import papers",
            corpus.get_absolute_url() if corpus else reverse("import_papers"),
            corpus is not None,
        ),
        Step(
            f"Label the {nouns.sentence}s",
            f"The run “{run}” is {run.state}."
            if run
            else "With a language model, with the rule baseline, or from labels made elsewhere.",
            "Open the run" if run else "Start a run",
            run.get_absolute_url() if run else new_run,
            study is not None or (run is not None and run.state == Run.State.DONE),
        ),
        Step(
            "Draw a sample",
            f"The study is “{study}”."
            if study
            else "Balanced over each module’s answers. A small pilot can go first.",
            "See the sample" if study else "Draw a sample",
            f"{study.get_absolute_url()}sample/" if study else new_study,
            study is not None,
        ),
    ]
