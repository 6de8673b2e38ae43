"""Labels for texts that a corpus already has, from a sheet of IDs and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.standalone import holds_loose_texts
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.question import Question, scheme_name
from pipeline.imports.tables.rows import LabelReader, PersonLabel
from pipeline.imports.tables.storing import (
    ROWS_A_TRANSACTION,
    begin_run,
    finish_run,
    store_labels,
    stored_scheme,
)
from pipeline.models import Corpus, Run, SchemeVersion, Sentence
from pipeline.readers.tables import Row, Table
from pipeline.readers.tables.cells import shortened
from pipeline.runs.deleting import delete_run
from pipeline.runs.results import ResultWriter
from pipeline.scheme_store import current_version
from pipeline.schemes.loading import validated


@dataclass(frozen=True)
class Target:
    """What a sheet's labels are about."""

    corpus: Corpus
    scheme_version: SchemeVersion
    run: Run | None
    """The one that people's labels audit."""


def target_of(corpus: Corpus, run: Run | None = None, scheme: str = "") -> Target:
    """Unless told, the corpus's first run, or else the scheme that was made with the corpus."""
    if corpus.is_archived:
        raise Refusal(f"The corpus “{corpus}” is archived. Restore it first.")
    if corpus.unfinished_table:
        raise Refusal(f"The import of “{corpus}” has not finished.")
    if not holds_loose_texts(corpus):
        raise Refusal(
            f"“{corpus}” holds papers, whose sentences have no ID. "
            "Import a label table or a judgement table instead."
        )
    if run and run.corpus_id != corpus.pk:
        raise Refusal(f"“{run}” is not a run of “{corpus}”.")
    runs = corpus.runs.filter(is_archived=False).order_by("pk")
    if run := run or (runs.filter(scheme_version__name=scheme) if scheme else runs).first():
        return Target(corpus, run.scheme_version, run)
    if not (scheme := scheme or own_scheme(corpus)):
        raise Refusal(f"“{corpus}” has no run. Name the scheme that the labels answer.")
    return Target(corpus, current_version(scheme), None)


def own_scheme(corpus: Corpus) -> str:
    """The one made with the corpus, if any. It is known by its title, since another scheme may
    already have had the name."""
    like = SchemeVersion.objects.filter(name__startswith=scheme_name(corpus.name), version=1)
    if own := [version for version in like if version.scheme.title == corpus.name]:
        return max(own, key=lambda version: version.chosen_at or version.created_at).name
    return ""


def check_sheet_names(plan: TablePlan, corpus: Corpus) -> None:
    for name in plan.run_names:
        known = Run.objects.filter(name=checked_name(name, "run")).first()
        if known and not (known.is_importing and known.corpus_id == corpus.pk):
            raise Refusal(f"There is already a run called “{name}”. Choose another name.")


class Sheet:
    """`read` checks every row before `store_runs` stores any. The plan has no texts."""

    def __init__(self, table: Table, plan: TablePlan, target: Target) -> None:
        self._table, self._plan, self._target = table, plan, target
        texts = Sentence.objects.filter(paper__corpus=target.corpus, index=0)
        self._ids = dict(texts.values_list("paper__name", "pk").iterator(10_000))
        self.people: list[PersonLabel] = []
        self.notes = list(table.notes)
        self._size = 0

    def read(self, progress: Progress) -> None:
        labels, rows, unknown = LabelReader(self._plan.questions), dict[str, int](), []
        for row in self._table:
            progress(len(rows), None, "Checking rows")
            name = row.filled(self._plan.id)
            if (earlier := rows.setdefault(name, row.number)) != row.number:
                raise row.refuse(f"the ID {shortened(name)} is also in row {earlier}.")
            if name in self._ids:
                labels.of_models(row)
                self.people += labels.of_people(row, name)
            else:
                unknown.append(name)
        self._size = len(rows) - len(unknown)
        if not self._size:
            example = next(iter(self._ids))
            raise Refusal(
                f"No row has the ID of a text of “{self._target.corpus}”, such as “{example}”."
            )
        if unknown:
            self.notes.append(
                f"Left out {counted(len(unknown), 'row')} whose ID is not in the corpus, "
                f"such as {shortened(unknown[0])}."
            )
        self.notes += labels.notes()

    def store_runs(self, by: Account | None, progress: Progress) -> list[Run]:
        """What an interrupted import left under these names is replaced."""
        plan, runs = self._plan, []
        check_sheet_names(plan, self._target.corpus)
        versions = [self._version(n, plan.asked_in(k), by) for k, n in enumerate(plan.run_names)]
        for place, (name, version) in enumerate(zip(plan.run_names, versions, strict=True)):
            for unfinished in Run.objects.filter(name=name):
                delete_run(unfinished, by)
            run = begin_run(name, self._target.corpus, version, self._table.name, plan.model(place))
            log(by, f"Imported labels as the run “{run}”", run)
            runs.append(run)
        writers, labels, done = list(map(ResultWriter, runs)), LabelReader(plan.questions), 0
        for rows in chunked(self._known_rows() if runs else (), ROWS_A_TRANSACTION):
            ids, given = (
                [self._ids[row[plan.id]] for row in rows],
                list(map(labels.of_models, rows)),
            )
            for place, writer in enumerate(writers):
                store_labels(writer, ids, [each[place] for each in given])
            done += len(rows)
            progress(done, self._size, "Storing")
        for run in runs:
            finish_run(run)
        return runs

    def _known_rows(self) -> Iterator[Row]:
        return (row for row in self._table if row[self._plan.id] in self._ids)

    def _version(self, name: str, asked: Sequence[Question], by: Account | None) -> SchemeVersion:
        """A model that answered only some of the questions gets a scheme of those."""
        whole, names = self._target.scheme_version, {q.name for q in asked if q.models}
        if all(module.name in names or module.when for module in whole.scheme.modules):
            return whole
        declared = whole.scheme.model_dump(include={"title", "fields"})
        modules = [module.model_dump() for module in whole.scheme.modules if module.name in names]
        return stored_scheme(
            name, lambda n: validated(declared | {"name": n, "modules": modules}), by
        )
