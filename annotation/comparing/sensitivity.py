"""Each saved conclusion under every run's labels: how much the choice of model decides."""

from collections.abc import Iterator, Sequence

from annotation.conclusions.estimating import estimate
from annotation.conclusions.presenting import Presented
from annotation.conclusions.wording import answer_name, focus, headline, written
from annotation.models import Study
from annotation.stats.conclusions.concluding import conclude
from annotation.stats.conclusions.query import Query
from annotation.stats.estimates.results import Row
from annotation.stats.study import StudyFigures
from annotation.stats.tables import StudyTables
from annotation.studies.population import RunColumns
from nlpgen_site.errors import Refusal
from nlpgen_site.templatetags.formats import UNDEFINED
from pipeline.latex import Table
from pipeline.models import Run


def sensitivity_tables(study: Study, runs: Sequence[Run]) -> Iterator[Table]:
    for number, saved in enumerate(study.conclusions.order_by("pk"), 1):
        try:
            shown = estimate(study, Query(**saved.query))
        except Refusal:
            continue  # Its own page says why.
        found, part = shown.conclusion, headline(shown.conclusion)
        alone = [_taken_as_true(shown, run, part) for run in runs]
        rows = []
        for row in focus(found, part):
            values = [
                row["estimate"],
                row["low"],
                row["high"],
                *(by.get(_key(row)) for by in alone),
            ]
            estimate_, low, high, *others = (
                UNDEFINED if value is None else written(found, part, row, value) for value in values
            )
            corrected = UNDEFINED if row["estimate"] is None else f"{estimate_} [{low}, {high}]"
            rows.append([_key(row) or "All", corrected, *others])
        caption = (
            f"“{saved.name}”. {shown.caption(part)}. Beside the corrected figure stands that of "
            f"each finished run’s labels, uncorrected. {shown.marks}"
        )
        header = ["Of", "Corrected", *(run.name for run in runs)]
        yield Table(f"conclusion-{number}-by-run", caption.strip(), header, rows, shrinks=True)


def _taken_as_true(shown: Presented, run: Run, part: str) -> dict[str, float | None]:
    if run.state != Run.State.DONE:
        return {}
    query = shown.conclusion.query.model_copy(update={"people": "audited"})
    nobody = StudyFigures(StudyTables(run.scheme, run.scheme.module_names, [], [], design="random"))
    try:
        found = conclude(nobody, RunColumns(run).population({}), "independent", query)
    except Refusal:
        return {}  # Its scheme or corpus lacks what is asked.
    return {_key(row): row["model"] for row in focus(found, part)}


def _key(row: Row) -> str:
    known = (row.get(key) for key in ("term", "group", "answer"))
    return answer_name(next((name for name in known if name is not None), None))
