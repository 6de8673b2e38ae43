"""A researcher's table becomes a corpus, a scheme, runs, and a study of people's labels."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from annotation.imports.importing import store_rows
from annotation.imports.rows import Given
from annotation.models import Judgement, Protocol, Study
from annotation.studies.sampling import check_seats, unused_study_name
from nlpgen_site.accounts.people import find_account
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import folded
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.rows import PersonLabel, StagedRows
from pipeline.imports.tables.sheets import Sheet, Target, check_sheet_names
from pipeline.imports.tables.storing import check_names, finish_table, store_table
from pipeline.models import Corpus, Run, SchemeVersion, Sentence
from pipeline.readers.tables import Table
from pipeline.runs.status import refuse_if_importing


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
            study = study or new_study(plan, made, next(iter(made.runs), None))
            add_people(made, study, rows.people, table.name, by, progress)
        finish_table(made.corpus)
    if made.study and made.study.run:
        from annotation.studies.population import RunColumns  # NumPy would slow other imports.

        progress(0, None, "Reading the covariates")
        RunColumns(made.study.run).read_ahead()
    made.notes += [*plan.notes, *rows.notes]
    return made


def check_plan(plan: TablePlan) -> None:
    """All that can be refused without reading a row."""
    plan.check()
    check_names(plan)
    plan.scheme("any")
    if (
        plan.has_people
        and not Study.objects.filter(name=plan.name, corpus__name=plan.name).exists()
    ):
        unused_study_name(plan.name)
    _check_people(plan)


def add_labels(
    table: Table,
    plan: TablePlan,
    target: Target,
    *,
    by: Account | None = None,
    progress: Progress = silent,
) -> TableImport:
    """A sheet's models make new runs. Its people join the study of the plan's name, or make it."""
    with turn_at(target.corpus.name, progress):
        study = check_sheet(plan, target)
        sheet = Sheet(table, plan, target)
        sheet.read(progress)
        made = TableImport(target.corpus, target.scheme_version, [])
        if study:  # First, as it refuses labels from outside its sample.
            add_people(made, study, sheet.people, table.name, by, progress)
        made.runs = sheet.store_runs(by, progress)
        made.note_runs()
        if plan.has_people and not study:
            study = new_study(plan, made, target.run or next(iter(made.runs), None))
            add_people(made, study, sheet.people, table.name, by, progress)
    made.notes += [*plan.notes, *sheet.notes]
    return made


def check_sheet(plan: TablePlan, target: Target) -> Study | None:
    """Gives the study that its people would join, if there is one."""
    check_sheet_names(plan, target.corpus)
    _check_people(plan)
    if not plan.has_people:
        return None
    if target.run:
        refuse_if_importing(target.run)
    study = target.corpus.studies.filter(name=plan.name).first()
    if study is None:
        unused_study_name(plan.name)
        return None
    study.refuse_if_closed()
    if study.scheme_version_id != target.scheme_version.digest:
        raise Refusal(f"The study “{study}” asks other questions. Choose another name.")
    if plan.is_random and study.design == Study.Design.IMPORTED:
        raise Refusal(f"The rows of “{study}” are not known to be random. Choose another name.")
    return study


def _check_people(plan: TablePlan) -> None:
    if plan.is_random and not plan.has_people:
        raise Refusal("--random speaks of the rows that people labelled. Name them with --human.")
    for question in plan.questions:
        check_seats(len(question.people) or 1)
        people: dict[str, str] = {}
        for column in question.people:
            if (
                other := people.setdefault(folded(column.heading), column.heading)
            ) != column.heading:
                raise Refusal(
                    f"The columns “{other}” and “{column.heading}” would be one person. Rename one."
                )
            find_account(column.heading)  # Refuses a heading that cannot be a person's name.


def new_study(plan: TablePlan, made: TableImport, run: Run | None) -> Study:
    """Unsaved."""
    return Study(
        name=unused_study_name(plan.name),
        corpus=made.corpus,
        run=run,
        scheme_version=run.scheme_version if run else made.scheme_version,
        design=Study.Design.RANDOM if plan.is_random else Study.Design.IMPORTED,
        seats=max(len(question.people) for question in plan.questions),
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
        labelled = _labelled_by(study.run, {label.item for label in labels})
        asked = study.scheme.module_names
        usable = [label for label in labels if label.item in labelled and label.module in asked]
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
    receipt = store_rows(rows, study, by=by, progress=progress)
    made.study = study
    texts = counted(len({label.item for label in usable}), "text")
    made.notes += [
        f"The study “{study}” gained {counted(receipt.added, 'judgement')} on {texts}.",
        *map(str, receipt.conflicts),
        *receipt.notes,
    ]


def _labelled_by(run: Run, names: Collection[str]) -> set[str]:
    """Asked by id, since a join to the paper has SQLite scan the whole run."""
    found = set[str]()
    for chunk in chunked(names):
        texts = Sentence.objects.filter(paper__in=run.corpus.papers.filter(name__in=chunk))
        by_id = dict(texts.values_list("pk", "paper__name"))
        results = run.results.filter(sentence_id__in=list(by_id))
        found |= {by_id[pk] for pk, done in results.values_list("sentence", "is_complete") if done}
    return found
