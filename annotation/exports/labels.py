"""The run's labels, each with its R(L). They wait on disk, as there may be millions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import orjson

from annotation.exports.layout import LABELS
from annotation.exports.sheets import Marks, Row, Sheet
from annotation.stats.study import StudyFigures
from annotation.studies.population import usual_confidence
from nlpgen_site.chunks import chunked
from nlpgen_site.progress import Progress
from pipeline.corpora.exporting import sentences_in_order
from pipeline.models import Run
from pipeline.runs.results import votes_of
from pipeline.schemes import signature
from pipeline.schemes.answers import to_cell
from pipeline.schemes.columns import FINAL_LABEL, reasoning_column
from pipeline.schemes.module import Kind
from pipeline.schemes.scheme import Scheme

RELIABILITY = "reliability"


def own_column(scheme: Scheme, name: str) -> str:
    """A scheme may have a module of the same name."""
    return f"nlpgen_{name}" if name in scheme.module_names else name


def confidence_column(scheme: Scheme, module: str) -> str:
    return own_column(scheme, f"{module}_confidence")


def has_reliability(figures: StudyFigures) -> bool:
    """Without a tree, the column is left out where it would be empty."""
    return figures.tables.has_tree or any(f.reliability.value is not None for f in figures.labels)


class LabelSnapshot:
    """Read once, so that the rows and their counts agree even while the run goes on."""

    def __init__(
        self, run: Run, spool: Path, reasoning: bool, progress: Progress, banded: Sequence[str] = ()
    ) -> None:
        """The confidence of the `banded` modules goes with it."""
        self._banded = banded
        self._run, self._spool, self._has_reasoning = run, spool, reasoning
        self.signature_counts: Counter[str] = Counter()
        total = run.results.count()
        with spool.open("wb") as file:
            for sentences in sentences_in_order(run.corpus):
                found = sentences.values_list("pk", "paper__name", "index", "section", "text")
                for chunk in chunked(found):
                    file.writelines(orjson.dumps(row) + b"\n" for row in self._read(chunk))
                    progress(self.signature_counts.total(), total, "Reading the run’s labels")

    def sheet(self, reliabilities: Mapping[str, float | None] | None, marks: Marks) -> Sheet:
        scheme = self._run.scheme
        columns: dict[str, type] = {"paper": str, "index": int, "section": str, "text": str}
        columns |= {m.name: bool if m.kind is Kind.YES_NO else str for m in scheme.modules}
        if self._has_reasoning:
            columns |= {reasoning_column(name): str for name in scheme.module_names}
        columns |= {confidence_column(scheme, name): float for name in self._banded}
        own = {FINAL_LABEL: str, RELIABILITY: float, **marks.columns}
        if reliabilities is None:
            del own[RELIABILITY]
        columns |= {own_column(scheme, name): kind for name, kind in own.items()}

        def rows() -> Iterator[Row]:
            with self._spool.open("rb") as lines:
                for row in map(orjson.loads, lines):
                    reliability = [] if reliabilities is None else [reliabilities.get(row[-1])]
                    yield [*row, *reliability, *marks.of(row[0])]

        return Sheet(LABELS, columns, self.signature_counts.total(), rows)

    def _read(self, sentences: list[Any]) -> Iterator[Row]:
        scheme, names = self._run.scheme, self._run.scheme.module_names
        stored = self._run.results.filter(sentence_id__in=[pk for pk, *_ in sentences])
        fields = ("sentence_id", "signature", "written", "label", "confidence")
        results = {pk: rest for pk, *rest in stored.values_list(*fields)}
        traces = votes_of(self._run, results) if self._has_reasoning else {}
        decoded = cache(partial(signature.decode, scheme))
        for pk, *row in sentences:
            if pk not in results:
                continue
            marks, written, label, confidence = results[pk]
            self.signature_counts[marks] += 1
            answers = decoded(marks) | {name: to_cell(a) for name, a in (written or {}).items()}
            row += map(answers.get, names)
            if self._has_reasoning:
                votes = traces.get(pk, {})
                row += [votes[name].reasoning if name in votes else None for name in names]
            usual = usual_confidence(self._run)
            numbers = ((confidence or {}).get(name, usual) for name in self._banded)
            row += [None if number is None else float(number) for number in numbers]
            yield [*row, label or None]
