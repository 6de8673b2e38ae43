"""A researcher's table becomes a corpus, a scheme, runs, and a study of people's labels."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from annotation.imports.importing import store_rows
from annotation.imports.rows import Given
from annotation.models import Judgement, Protocol, Study
from annotation.studies.sampling import check_seats, unused_study_name
from nlpgen_site.accounts.people import find_account
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.rows import PersonLabel, StagedRows
from pipeline.imports.tables.storing import check_names, finish_table, store_table
from pipeline.models import Corpus, Run, SchemeVersion
from pipeline.readers.tables import Table


@dataclass
class TableImport:
    corpus: Corpus
    scheme_version: SchemeVersion
    runs: list[Run]
    study: Study | None = None
    notes: list[str] = field(default_factory=list)
    """What was made, and then what was guessed or left out."""

    def note_runs(self) -> None:
        for run in self.runs:
            lacking = run.results.filter(is_complete__in=[False]).count()
            self.notes.append(
                f"The run “{run}” has {counted(run.done - lacking, 'labelled text')}."
            )
            if lacking:
                self.notes.append(
                    f"It has {counted(lacking, 'row')} with no label for some question. "
                    "Samples and figures leave these out."
                )


def import_table(
    table: Table, plan: TablePlan, *, by: Account | None = None, progress: Progress = silent
) -> TableImport:
    """A bad row stores nothing. An import that is interrupted is finished by the same import."""
    check_plan(plan)
    with turn_at(plan.name, progress), closing(StagedRows(table, plan)) as rows:
        rows.read(progress)
        stored = store_table(rows, by, progress)
        made = TableImport(stored.corpus, stored.scheme_version, stored.runs)
        texts, covariates = counted(rows.size, "text"), counted(len(rows.covariates), "covariate")
        made.notes.append(
            f"Imported {texts} and {covariates} as “{made.corpus}”, "
            f"with the scheme {made.scheme_version.name}."
        )
        made.note_runs()
        if plan.has_people:
            study = made.corpus.studies.filter(name=plan.name).first()
            study = study or new_study(plan.name, made, plan.is_random)
            add_people(made, study, rows.people, table.name, by, progress)
        finish_table(made.corpus)
    made.notes += [*plan.notes, *rows.notes]
    return made


def check_plan(plan: TablePlan) -> None:
    """All that can be refused without reading a row."""
    plan.check()
    check_names(plan)
    plan.scheme("any")
    if plan.is_random and not plan.has_people:
        raise Refusal("--random speaks of the rows that people labelled. Name them with --human.")
    if (
        plan.has_people
        and not Study.objects.filter(name=plan.name, corpus__name=plan.name).exists()
    ):
        unused_study_name(plan.name)
    for question in plan.questions:
        check_seats(len(question.people) or 1)
        for column in question.people:
            find_account(column.heading)  # Refuses a heading that cannot be a person's name.


def new_study(name: str, made: TableImport, is_random: bool) -> Study:
    """Unsaved. It audits the first run, if there is one."""
    return Study(
        name=unused_study_name(name),
        corpus=made.corpus,
        run=made.runs[0] if made.runs else None,
        scheme_version=made.scheme_version,
        design=Study.Design.RANDOM if is_random else Study.Design.IMPORTED,
        reference=Protocol.INDEPENDENT,
    )


def add_people(
    made: TableImport,
    study: Study,
    labels: Sequence[PersonLabel],
    source: str,
    by: Account | None,
    progress: Progress,
) -> None:
    """Each label becomes an independent judgement."""
    usable = labels
    if study.run:
        lacking = study.run.results.filter(is_complete__in=[False])
        unlabelled = set(lacking.values_list("sentence__paper__name", flat=True))
        usable = [label for label in labels if label.item not in unlabelled]
    if skipped := len(labels) - len(usable):
        made.notes.append(
            f"Left out {counted(skipped, 'label')} by people, in rows where the model has none."
        )
    if not usable:
        made.notes.append("People labelled no row that can be used, so there is no study.")
        return
    rows = [
        Given(
            place=f"{source}, row {label.row}",
            source=Judgement.Source.TABLE,
            item=(label.module, label.item, 0),
            protocol=Protocol.INDEPENDENT,
            round=1,
            annotator=label.person,
            value=label.answer,
        )
        for label in usable
    ]
    if study.pk is None:
        people = {(label.module, label.person) for label in usable}
        study.seats = max(Counter(module for module, _ in people).values())
    receipt = store_rows(rows, study, by=by, progress=progress)
    made.study = study
    texts = counted(len({label.item for label in usable}), "text")
    made.notes += [
        f"The study “{study}” gained {counted(receipt.added, 'judgement')} on {texts}.",
        *map(str, receipt.conflicts),
        *receipt.notes,
    ]
