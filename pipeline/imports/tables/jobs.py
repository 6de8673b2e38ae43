"""Turns an uploaded table into a run of texts that each stand alone."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from django.db import transaction
from django.urls import reverse

from nlpgen_site.encodings import reading_as
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, start_job, starter
from nlpgen_site.models import Account, Job
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in, kept_uploads
from pipeline.corpora.storing import LONGEST_SENTENCE
from pipeline.imports.labels import import_labels
from pipeline.imports.tables.question import Question
from pipeline.models import Run
from pipeline.readers.tables import open_table
from pipeline.scheme_store import add_scheme, current_version, scheme_names
from pipeline.schemes.columns import reasoning_column
from pipeline.tables import write_csv


@transaction.atomic
def start_table_job(question: Question, by: Account, **arguments: Any) -> Job:
    """Stores the question as a scheme. `arguments` are the rest of `table_job`'s."""
    version, _ = add_scheme(question.scheme(scheme_names()), by)
    arguments |= {"name": question.title, "scheme": version.name, "readings": question.readings}
    return start_job(f"Import “{question.title}”", table_job, by, by_id=by.pk, **arguments)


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
    """`columns` has the headings of `text` and `label`, and perhaps of `reasoning` and `id`."""
    folder = kept_uploads(upload)
    [path] = files_in(folder)
    [module] = current_version(scheme).scheme.module_names
    ours = {"id": "id", "text": "text", "label": module, "reasoning": reasoning_column(module)}
    header, left_out = [ours[role] for role in columns], Counter[str]()
    by = starter(by_id)
    # Only the chosen columns go on, so that no other can make neighbours of unrelated texts.
    with TemporaryDirectory() as scratch:
        chosen = Path(scratch, path.name)
        write_csv(chosen, header, _rows(path, columns, readings, left_out, progress))
        with reading_as("utf-8"):
            imported = import_labels(chosen, name, name, scheme, by=by, progress=progress)
    run = imported.run
    if model:
        Run.objects.filter(pk=run.pk).update(settings=run.settings | {"model": model})
    discard_uploads(folder)
    notes = [f"Left out {counted(rows, 'row')} {cause}." for cause, rows in left_out.items()]
    return Outcome(
        " ".join([f"Imported {counted(run.done, 'labelled text')}.", *notes]),
        f"{reverse('new_study')}?{urlencode({'run': run.pk, 'name': name})}",
        "Draw a sample",
        leads_on=True,
    )


def _rows(
    path: Path,
    columns: dict[str, str],
    readings: dict[str, str],
    left_out: Counter[str],
    progress: Progress,
) -> Iterator[list[str]]:
    kept = 0
    for row in open_table(path):
        cells = {role: row[heading] for role, heading in columns.items()}
        if not cells["text"]:
            left_out["with no text"] += 1
        elif len(cells["text"]) > LONGEST_SENTENCE:
            left_out[f"with a text of over {LONGEST_SENTENCE:,} characters"] += 1
        elif not cells["label"]:
            left_out["with no label"] += 1
        elif cells["label"] not in readings:
            left_out["with a label that you chose to leave out"] += 1
        else:
            kept += 1
            progress(kept, None, "Reading the table")
            yield list((cells | {"label": readings[cells["label"]]}).values())
    if not kept:
        raise Refusal(f"No row of {path.name} has both a text and a label that is an answer.")
