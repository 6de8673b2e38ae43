"""Copies of a study's judgements that finished jobs keep: downloads, uploads and receipts."""

from collections.abc import Collection

from annotation.exports.jobs import export_job
from annotation.imports.jobs import import_job, workbooks_job
from annotation.models import Study
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import jobs_of
from nlpgen_site.models import Job
from nlpgen_site.uploads import discard_uploads


def refuse_while_busy(study: Study) -> None:
    """A job under way could write out, or bring back, what is being erased."""
    for job in _jobs_of([study]):
        if not job.is_finished:
            raise Refusal(f"Wait for “{job}” to finish, then try again. Nothing was erased.")


def discard_leftovers(studies: Collection[Study]) -> None:
    for job in _jobs_of(studies):
        if not job.is_finished:
            continue
        if job.file:
            job.file.unlink()
        for argument in job.arguments.values():
            if isinstance(argument, str):
                discard_uploads(argument)
        job.delete()


def _jobs_of(studies: Collection[Study]) -> list[Job]:
    """Also those that name no study, such as the import that made one."""
    wanted = (None, *(study.pk for study in studies))
    jobs = jobs_of(export_job, workbooks_job, import_job)
    return [job for job in jobs if job.arguments.get("study_id") in wanted]
