"""A run as a label table."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from nlpgen_site.chunks import chunked
from pipeline.corpora.exporting import SENTENCE_COLUMNS, sentences_in_order
from pipeline.models import Result, Run, Sentence
from pipeline.runs.results import answers_of, votes_of
from pipeline.schemes.answers import to_cell
from pipeline.schemes.columns import (
    BASELINE,
    FINAL_LABEL,
    LABELLED_BY,
    partly_by_rules,
    reasoning_column,
)


def label_header(run: Run) -> list[str]:
    modules = [c for name in run.scheme.module_names for c in (name, reasoning_column(name))]
    return [*SENTENCE_COLUMNS, *modules, FINAL_LABEL, *([LABELLED_BY] if _marks(run) else [])]


def label_rows(run: Run) -> Iterator[list[object]]:
    """Every sentence that has a result, in reading order."""
    for sentences in sentences_in_order(run.corpus):
        yield from _rows_of(run, sentences)


def chosen_label_rows(run: Run, sentence_ids: Iterable[int]) -> Iterator[list[object]]:
    for chunk in chunked(sentence_ids):
        yield from _rows_of(run, Sentence.objects.filter(pk__in=chunk).order_by("pk"))


def _rows_of(run: Run, sentences: QuerySet[Sentence]) -> Iterator[list[object]]:
    for chunk in chunked(sentences.values_list("pk", "paper__name", "index", "section", "text")):
        yield from _rows(run, {pk: fields for pk, *fields in chunk})


def _rows(run: Run, sentences: dict[int, list[object]]) -> Iterator[list[object]]:
    scheme, marks = run.scheme, _marks(run)
    names = scheme.module_names
    stored = Result.objects.filter(run=run, sentence_id__in=list(sentences))
    results = {result.sentence_id: result for result in stored}
    traces = votes_of(run, results)
    for pk, row in sentences.items():
        if pk not in results:
            continue
        answers, votes = answers_of(scheme, results[pk]), traces.get(pk, {})
        for name in names:
            row += [to_cell(answers.get(name)), votes[name].reasoning if name in votes else ""]
        yield [*row, results[pk].label, *marks]


def _marks(run: Run) -> list[str]:
    """The `labelled_by` cell, which only a run that used the rules has."""
    if run.is_baseline:
        return [BASELINE]
    return [partly_by_rules(modules)] if (modules := run.settings.get("rule_modules")) else []
