"""Makes the demo through the same functions as real work."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from annotation.conclusions.estimating import save_conclusion
from annotation.demo import contents
from annotation.demo.comments import write_comments
from annotation.demo.examples import COMMENTS, PAPERS, judge_examples
from annotation.demo.removing import clear_demo
from annotation.imports.tables import import_table
from annotation.models import Protocol, Study
from annotation.stats.conclusions.query import Query
from annotation.studies.assigning import assign
from annotation.studies.sampling import SamplePlan, draw_sample
from nlpgen_site.accounts.people import find_account
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.imports.papers import import_papers
from pipeline.imports.tables.options import TableOptions, plan_from
from pipeline.models import Corpus, Run
from pipeline.readers.tables import open_whole
from pipeline.runs.creating import create_run
from pipeline.runs.labelling import work_on
from pipeline.schemes.loading import DEFAULT_SCHEME


def build_demo(progress: Progress = silent) -> None:
    """Starts afresh, so a build that was cut short leaves nothing odd behind."""
    clear_demo()
    if own := Corpus.objects.filter(name__in=[contents.CORPUS, contents.TABLE]).first():
        raise Refusal(f"A corpus of yours is called “{own}”, so the demo cannot be.")
    corpus = Corpus.objects.create(name=contents.CORPUS, is_demo=True)
    try:
        import_papers(corpus.name, [PAPERS])
        run = create_run(contents.RUN, corpus, DEFAULT_SCHEME, Run.Engine.RULES)
        work_on(run, progress)
        if run.hold_up:
            raise Refusal(run.hold_up)
        _add_studies(run, _import_comments())
    except Refusal:
        clear_demo()
        raise


@transaction.atomic
def _import_comments() -> Run:
    options = TableOptions(
        name=contents.TABLE,
        id="id",
        texts=["comment"],
        labels=["complaint=model"],
        questions=["complaint=Is this comment a complaint?"],
        model_names=["a simulated model"],
    )
    with TemporaryDirectory() as folder:
        path = write_comments(Path(folder, COMMENTS))
        table = open_whole(path, options.headings)
        made = import_table(table, plan_from(table, options))
    Corpus.objects.filter(pk=made.corpus.pk).update(is_demo=True)
    return made.runs[0]


@transaction.atomic
def _add_studies(run: Run, comments_run: Run) -> None:
    for protocol, name in contents.STUDIES_TO_TRY.items():
        study = draw_sample(name, run, SamplePlan(size=10, seats=1))
        assign(study, protocol, [_account(contents.annotator_name(protocol))])
    study = draw_sample(contents.SIMULATED_STUDY, run, SamplePlan(size=60))
    for number, protocol in enumerate(Protocol.values):
        assign(study, protocol, [_account(f"simulated-{3 * number + n}") for n in (1, 2, 3)])
    judge_examples(study)
    _audit_comments(comments_run)


def _audit_comments(run: Run) -> None:
    study = draw_sample(contents.TABLE, run, SamplePlan(size=200, design=Study.Design.EFFICIENT))
    assign(study, Protocol.INDEPENDENT, [_account(f"simulated-{n}") for n in (4, 5, 6)])
    judge_examples(study)
    query = Query(module="complaint", answer="Yes", by="timetable", groups=("new", "old"))
    save_conclusion(study, "Did the new timetable cut complaints?", query)


def _account(name: str) -> Account:
    known = find_account(name)
    if known and not known.is_demo:
        raise Refusal(f"The demo needs the name “{name}”, which one of your people has.")
    return known or Account.objects.create_user(name, is_demo=True)
