"""The export that a study's page hands to a worker."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.text import slugify

from annotation.exports.layout import Options
from annotation.models import Study
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress
from pipeline.models.runs import new_token


def export_job(progress: Progress, study_id: int, options: dict[str, Any], by_id: int) -> Outcome:
    from annotation.exports.bundling import export_study

    study, by = study_and_actor(study_id, by_id)
    file = download_path(study, "audited-set.zip")
    exported = export_study(study, settings.HOME / file, Options(**options), by, progress)
    return Outcome(str(exported), export_page(study), "Back to the study", str(file))


def study_and_actor(study_id: int, by_id: int) -> tuple[Study, Account | None]:
    if (study := Study.objects.filter(pk=study_id).first()) is None:
        raise Refusal("The study has been deleted.")
    return study, starter(by_id)


def file_name(study: Study, ending: str) -> str:
    return f"{slugify(study.name) or 'study'}-{ending}"


def download_path(study: Study, ending: str) -> Path:
    """Under the installation's home."""
    return Path("exports") / new_token() / file_name(study, ending)


def export_page(study: Study) -> str:
    return reverse("study_export", args=[study.pk])
