"""Workbooks going out and judgements coming in, as work for a worker."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings

from annotation.exports.jobs import download_path, export_page, study_and_actor
from annotation.imports.importing import import_judgements, study_to_fill
from annotation.imports.summary import OnConflict
from annotation.imports.workbooks.exporting import export_workbooks
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.lookup import named
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in
from pipeline.models import Run
from pipeline.readers.tables import ColumnMapping

MOST_LISTED = 500


def workbooks_job(progress: Progress, study_id: int, annotators: list[str], by_id: int) -> Outcome:
    study, by = study_and_actor(study_id, by_id)
    outcome = Outcome("", export_page(study), "Back to the study")
    with tempfile.TemporaryDirectory() as scratch:
        handout = export_workbooks(study, Path(scratch), annotators, by, progress)
        outcome.summary = str(handout)
        if handout.written:
            outcome.file = str(download_path(study, "workbooks.zip"))
            outcome.summary += "\nSend each person their own folder, and no other."
            (settings.HOME / outcome.file).parent.mkdir(parents=True)
            with ZipFile(settings.HOME / outcome.file, "w") as archive:
                for path, person in handout.written.items():
                    archive.write(path, f"{person}/{path.name}")
    return outcome


def import_job(
    progress: Progress,
    uploads: str,
    by_id: int,
    mapping: ColumnMapping | None,
    study_id: int | None = None,
    name: str = "",
    run: str = "",
    simulated: bool = False,
    on_conflict: str = OnConflict.REPORT,
) -> Outcome:
    """Into the study with this id, or else into a new one of this name and run."""
    if not Path(uploads).is_dir():
        raise Refusal("The uploaded files are no longer kept. Upload them again.")
    if study_id:
        study, by = study_and_actor(study_id, by_id)
    else:
        study, by = study_to_fill(name, named(Run, run)), starter(by_id)
    receipt = import_judgements(
        files_in(Path(uploads)),
        study,
        on_conflict=OnConflict(on_conflict),
        simulated=simulated,
        mapping=mapping,
        by=by,
        progress=progress,
    )
    if not receipt.is_undecided:
        discard_uploads(uploads)
    details = {
        "conflicts": [asdict(conflict) for conflict in receipt.conflicts[:MOST_LISTED]],
        "conflict_count": len(receipt.conflicts),
        "on_conflict": on_conflict,
        "notes": receipt.notes[:MOST_LISTED],
    }
    url, template = study.get_absolute_url(), "imports/judgement_summary.html"
    return Outcome(str(receipt), url, "Open the study", template=template, details=details)
