"""A run as a label table."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from nlpgen_site.chunks import chunked
from pipeline.corpora.exporting import SENTENCE_COLUMNS, OwnColumns, sentences_in_order
from pipeline.models import Result, Run, Sentence
from pipeline.runs.results import answers_of, votes_of
from pipeline.schemes.answers import to_cell
from pipeline.schemes.columns import (
    BASELINE,
    FINAL_LABEL,
    LABELLED_BY,
    confidence_column,
    partly_by_rules,
    reasoning_column,
)


def label_header(run: Run) -> list[str]:
    return _LabelRows(run).header


def label_rows(run: Run) -> Iterator[list[object]]:
    """Every sentence that has a result, in reading order."""
    rows = _LabelRows(run)
    for sentences in sentences_in_order(run.corpus):
        yield from rows.of(sentences)


def chosen_label_rows(run: Run, sentence_ids: Iterable[int]) -> Iterator[list[object]]:
    rows = _LabelRows(run)
    for chunk in chunked(sentence_ids):
        yield from rows.of(Sentence.objects.filter(pk__in=chunk).order_by("pk"))


class _LabelRows:
    def __init__(self, run: Run) -> None:
        self._run, self._marks, names = run, _marks(run), run.scheme.module_names
        is_sure = run.is_imported and run.results.filter(confidence__isnull=False).exists()
        self._with_confidence = names if is_sure else []
        usual = [
            *SENTENCE_COLUMNS,
            *(column for name in names for column in (name, reasoning_column(name))),
            FINAL_LABEL,
            *([LABELLED_BY] if self._marks else []),
            *map(confidence_column, self._with_confidence),
        ]
        captions = {field.name: field.caption for field in run.scheme.fields}
        self._own = OwnColumns(run.corpus, captions, usual)
        self.header = [*usual, *self._own.headings]

    def of(self, sentences: QuerySet[Sentence]) -> Iterator[list[object]]:
        columns = ("pk", "paper__name", "index", "section", "text", *OwnColumns.VALUES)
        for chunk in chunked(sentences.values_list(*columns)):
            yield from self._rows({pk: values for pk, *values in chunk})

    def _rows(self, sentences: dict[int, list[Any]]) -> Iterator[list[object]]:
        run, scheme = self._run, self._run.scheme
        stored = Result.objects.filter(run=run, sentence_id__in=list(sentences))
        results = {result.sentence_id: result for result in stored}
        traces = votes_of(run, results)
        for pk, (*row, fields, covariates) in sentences.items():
            if (result := results.get(pk)) is None:
                continue
            answers, votes = answers_of(scheme, result), traces.get(pk, {})
            for name in scheme.module_names:
                row += [to_cell(answers.get(name)), votes[name].reasoning if name in votes else ""]
            sure = map((result.confidence or {}).get, self._with_confidence)
            yield [*row, result.label, *self._marks, *sure, *self._own.cells(fields, covariates)]


def _marks(run: Run) -> list[str]:
    """The `labelled_by` cell, which only a run that used the rules has."""
    if run.is_baseline:
        return [BASELINE]
    return [partly_by_rules(modules)] if (modules := run.settings.get("rule_modules")) else []
