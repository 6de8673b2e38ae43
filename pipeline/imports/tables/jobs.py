"""Reading an uploaded table before its form is shown."""

from contextlib import closing
from urllib.parse import urlencode

from django.urls import reverse
from pydantic import TypeAdapter

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, jobs_of, starter
from nlpgen_site.models import Job
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in, kept_uploads
from pipeline.corpora.locks import turn_at
from pipeline.imports.tables.plan import TablePlan, TextColumn, question_of
from pipeline.imports.tables.question import LabelColumn
from pipeline.imports.tables.rows import StagedRows
from pipeline.imports.tables.storing import finish_table, store_table
from pipeline.imports.tables.surveying import Survey, survey
from pipeline.readers.tables import open_whole
from pipeline.scheme_store import current_version


def survey_job(progress: Progress, upload: str, then: str = "") -> Outcome:
    """`then` is the query of the form's address."""
    [path] = files_in(kept_uploads(upload))
    found = survey(path, progress)
    rows, columns = counted(found.size, "row"), counted(len(found.columns), "column")
    return Outcome(
        f"{path.name} has {rows} and {columns}.",
        reverse("describe_table", args=[upload]) + (f"?{then}" if then else ""),
        "Describe its columns",
        # As text, since PostgreSQL would sort the keys.
        details={"survey": TypeAdapter(Survey).dump_json(found).decode()},
        leads_on=True,
        warnings=found.notes,
    )


def survey_job_of(upload: str) -> Job:
    if job := jobs_of(survey_job).filter(arguments__upload=upload).first():
        return job
    raise Refusal("The uploaded files are no longer kept. Upload them again.")


def survey_from(job: Job) -> Survey:
    return TypeAdapter(Survey).validate_json(job.outcome["details"]["survey"])


def table_job(
    progress: Progress,
    upload: str,
    name: str,
    scheme: str,
    columns: dict[str, str],
    readings: dict[str, str],
    model: str,
    by_id: int,
) -> Outcome:
    """For a job that the first release started: one text and one label, under a stored scheme."""
    folder, version = kept_uploads(upload), current_version(scheme)
    labels = LabelColumn(columns["label"], readings, columns.get("reasoning", ""))
    question = question_of(version.scheme.modules[0], [labels])
    texts = (TextColumn(columns["text"]),)
    plan = TablePlan(name, texts, (question,), columns.get("id", ""), model_names=(model,))
    table = open_whole(files_in(folder)[0])
    with turn_at(name, progress), closing(StagedRows(table, plan)) as rows:
        rows.read(progress)
        stored = store_table(rows, starter(by_id), progress, version)
        finish_table(stored.corpus)
    discard_uploads(folder)
    return Outcome(
        " ".join([f"Imported {counted(rows.size, 'text')}.", *rows.notes]),
        f"{reverse('new_study')}?{urlencode({'run': stored.runs[0].pk, 'name': name})}",
        "Draw a sample",
        leads_on=True,
    )
