"""The long work on a run that its pages hand to a worker."""

from pathlib import Path

from django.conf import settings
from django.urls import reverse
from django.utils.text import slugify

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in, kept_uploads
from pipeline.models import Run
from pipeline.models.runs import new_token
from pipeline.runs.deleting import delete_run
from pipeline.runs.transfer.exporting import export_run
from pipeline.runs.transfer.importing import import_run


def file_stem(run: Run) -> str:
    return slugify(run.name) or "run"


def export_job(progress: Progress, run_id: int) -> Outcome:
    if (run := Run.objects.filter(pk=run_id).first()) is None:
        raise Refusal("The run has been deleted.")
    file = Path("exports") / new_token() / f"{file_stem(run)}.zip"
    export_run(run, settings.HOME / file, progress)
    summary = "The archive holds the run’s corpus, scheme, results and replies, and no key."
    return Outcome(summary, run.get_absolute_url(), "Back to the run", str(file))


def import_job(progress: Progress, upload: str, corpus: str, name: str, by_id: int) -> Outcome:
    folder = kept_uploads(upload)
    run = import_run(files_in(folder)[0], corpus, name, starter(by_id), progress)
    discard_uploads(folder)
    total = counted(run.total, run.corpus.nouns.sentence)
    summary = f"The run “{run.name}” has results for {run.done:,} of {total}."
    return Outcome(summary, run.get_absolute_url(), "Open the run")


def delete_job(progress: Progress, run_id: int, by_id: int) -> Outcome:
    if run := Run.objects.filter(pk=run_id).first():
        delete_run(run, starter(by_id), progress)
    return Outcome("The run is deleted.", reverse("runs"), "Back to the runs")
