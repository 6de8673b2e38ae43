"""Importing an uploaded table as its form describes it."""

from urllib.parse import urlencode

from django.urls import reverse
from pydantic import TypeAdapter

from annotation.imports.tables import TableImport, add_labels, import_table
from nlpgen_site.jobs import Outcome, start_job, starter
from nlpgen_site.lookup import named
from nlpgen_site.models import Account, Job
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in, kept_uploads
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.sheets import Target, target_of
from pipeline.models import Corpus, Run
from pipeline.readers.tables import open_whole


def start_table_job(
    upload: str, encoding: str, plan: TablePlan, target: Target | None, by: Account
) -> Job:
    """With a `target`, the table is a sheet of labels for it."""
    return start_job(
        f"Import “{plan.name}”",
        import_table_job,
        by,
        upload=upload,
        encoding=encoding,
        # As text, since PostgreSQL would sort the answers.
        plan=TypeAdapter(TablePlan).dump_json(plan).decode(),
        corpus=target.corpus.name if target else "",
        run=target.run.name if target and target.run else "",
        scheme=target.scheme_version.name if target else "",
        by_id=by.pk,
    )


def import_table_job(
    progress: Progress, upload: str, plan: str, corpus: str, run: str, scheme: str, by_id: int
) -> Outcome:
    folder, chosen = kept_uploads(upload), TypeAdapter(TablePlan).validate_json(plan)
    table, by = open_whole(files_in(folder)[0]), starter(by_id)
    if corpus:
        target = target_of(named(Corpus, corpus), named(Run, run) if run else None, scheme)
        made = add_labels(table, chosen, target, by=by, progress=progress)
    else:
        made = import_table(table, chosen, by=by, progress=progress)
    discard_uploads(folder)
    return _outcome(made, is_sheet=bool(corpus))


def _outcome(made: TableImport, is_sheet: bool) -> Outcome:
    summary = "\n".join(made.notes)
    if made.study:
        return Outcome(summary, made.study.get_absolute_url(), "Open the study")
    if is_sheet:
        opened = made.runs[0] if made.runs else made.corpus
        return Outcome(summary, opened.get_absolute_url(), f"Open the {opened._meta.model_name}")
    if made.runs:
        query = urlencode({"run": made.runs[0].pk, "name": made.corpus.name})
        return Outcome(summary, f"{reverse('new_study')}?{query}", "Draw a sample", leads_on=True)
    details = {
        "corpus": made.corpus.pk,
        "name": made.corpus.name,
        "scheme": made.scheme_version.name,
    }
    return Outcome(summary, template="imports/table_unlabelled.html", details=details)
