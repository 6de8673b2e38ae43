"""The path from texts to an audited set, and how far along it a study or the latest corpus is."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum
from django.urls import reverse

from annotation.models import Batch, Crowd, Protocol, Study
from annotation.stats.cautions import FEW_ITEMS
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.progress import seats_by_protocol
from annotation.studies.seats import working
from nlpgen_site.nouns import PAPERS
from nlpgen_site.plurals import counted
from pipeline.models import Corpus, Run


@dataclass(frozen=True)
class Step:
    title: str
    about: str
    action: str
    url: str
    """Empty until the steps that it needs are done."""
    is_done: bool
    others: tuple[tuple[str, str], ...] = ()
    """What may be done before it or in its place: each a title and an address."""


@dataclass
class _Progress:
    is_assigned: bool = False
    is_judged: bool = False
    unanswered: int = 0
    open_batches: int = 0
    empty_seats: int = 0
    """Counted only once no batch is open, which keeps a busy study's pages quick."""
    is_blind: bool = False
    is_small: bool = False
    is_concluded: bool = False


def latest_work() -> tuple[Corpus | None, Run | None, Study | None]:
    """The newest corpus that is not the demo, its newest study, and that one's run or else the
    newest."""
    corpus = Corpus.objects.filter(is_demo=False, is_archived=False).order_by("pk").last()
    if corpus is None:
        return None, None, None
    if study := corpus.studies.order_by("pk").last():
        return corpus, study.run, study
    return corpus, corpus.runs.filter(is_archived=False, is_trial=False).order_by("pk").last(), None


def steps_for_the_lab() -> list[Step]:
    corpus, run, study = latest_work()
    return [*_steps_to_a_study(corpus, run, study), *steps_of(study)]


def steps_of(study: Study | None) -> list[Step]:
    def at(path: str) -> str:
        return study.get_absolute_url() + path if study else ""

    found = _progress(study) if study else _Progress()
    has_run = study is not None and study.run_id is not None
    can_correct = study is not None and has_run and study.has_categories
    crowd, export = ("Recruit a crowd", at("crowd/")), ("Skip to the export", at("export/"))
    return [
        Step(
            "Bring in annotators",
            "Each gets a link from you.",
            "Assign annotators",
            at("annotators/"),
            found.is_assigned,
            (("Write a consent text first", at("training/")), crowd),
        ),
        Step(
            "Wait for the judgements",
            _awaited(found),
            "Open the dashboard",
            at("dashboard/"),
            found.is_judged,
        ),
        Step(
            "Fill the empty seats",
            f"Nobody is assigned to {counted(found.empty_seats, 'judgement')}. "
            "Add people, or ask for fewer an item.",
            "Assign annotators",
            at("annotators/"),
            not found.empty_seats or found.is_concluded,
            (crowd, export),
        ),
        Step(
            "Have people answer blind",
            "Those who see the model’s answer tend to accept it.",
            "Assign annotators",
            at("annotators/?protocol=independent"),
            not can_correct or found.is_blind or found.is_concluded,
            (export,),
        ),
        Step(
            "Add to the sample",
            f"A verdict needs at least {FEW_ITEMS} judged items for a question.",
            "Open the sample",
            at("sample/"),
            not can_correct or not found.is_small or found.is_concluded,
            (("Draw conclusions anyway", at("conclusions/")), export),
        ),
        Step(
            "Draw your conclusions",
            "Get corrected figures, and save those that you will publish.",
            "Open conclusions",
            at("conclusions/"),
            not can_correct or found.is_concluded,
            (export,),
        ),
        Step(
            "Export the audited set",
            "One file with the labels, judgements and figures, which a reviewer can check.",
            "Export",
            at("export/"),
            False,
        ),
    ]


def next_step(steps: list[Step]) -> Step:
    return next(step for step in steps if not step.is_done)


def _progress(study: Study) -> _Progress:
    if study.closed_at:
        return _Progress(is_assigned=True, is_judged=True, is_concluded=True)
    lapse_overdue(study)
    expected = working(study).exclude(worker__is_past_deadline=True)
    is_open = Q(participant__in=expected, handed_in_at=None)
    batches = Batch.objects.filter(participant__in=study.participants.real(), size__gt=0)
    counts = batches.aggregate(
        all=Count("pk"),
        blind=Count("pk", filter=Q(protocol=Protocol.INDEPENDENT)),
        open=Count("pk", filter=is_open),
        due=Sum("size", filter=is_open, default=0) - Sum("answered", filter=is_open, default=0),
    )
    if counts["open"]:
        return _Progress(is_assigned=True, unanswered=counts["due"], open_batches=counts["open"])
    recruiting = set(study.crowds.filter(state=Crowd.State.OPEN).values_list("protocol", flat=True))
    if not counts["all"] and not recruiting:
        return _Progress()
    empty = {seats.protocol: seats.empty for seats in seats_by_protocol(study) if seats.empty}
    return _Progress(
        is_assigned=True,
        is_judged=recruiting.isdisjoint(empty),
        empty_seats=sum(empty.values()),
        is_blind=counts["blind"] > 0,
        is_small=_is_small(study),
        is_concluded=study.conclusions.exists(),
    )


def _is_small(study: Study) -> bool:
    """No question has enough items for a verdict, and the run has more."""
    sizes = study.items.filter(is_catch=False).values("module").annotate(size=Count("pk"))
    most = max((row["size"] for row in sizes), default=0)
    return most < FEW_ITEMS and study.run is not None and study.run.results.all()[most:].exists()


def _awaited(found: _Progress) -> str:
    if found.unanswered:
        return f"People have {counted(found.unanswered, 'answer')} still to give."
    if found.open_batches:
        return "People have answered everything, but not all have handed it in."
    return "The figures update as people join and judge."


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
            else "Have a model answer, or bring in labels made elsewhere.",
            "Open the run" if run else "Start a run",
            run.get_absolute_url() if run else new_run,
            study is not None or (run is not None and run.state == Run.State.DONE),
        ),
        Step(
            "Draw a sample",
            f"The study is “{study}”."
            if study
            else "People then judge it. A small pilot can go first.",
            "See the sample" if study else "Draw a sample",
            f"{study.get_absolute_url()}sample/" if study else new_study,
            study is not None,
        ),
    ]
