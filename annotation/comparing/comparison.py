"""Any number of runs against a study's audited answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.models import Study
from annotation.reports.scoring import Scores, score_run
from annotation.stats.comparison import Compared
from annotation.stats.report import Data
from annotation.stats.study import StudyFigures
from annotation.stats.tuning import Tuning
from nlpgen_site.errors import Refusal
from pipeline.models import Run


@dataclass
class Entry:
    name: str
    modules: dict[str, Compared]
    tuning: dict[str, Tuning]
    spent: dict[str, float | None] = field(default_factory=dict)
    """Its calls, tokens and cost, where it asked a model here."""
    run: Run | None = None

    @property
    def model(self) -> str:
        return self.run.settings.get("model", "") if self.run else ""


@dataclass
class Comparison:
    entries: list[Entry]
    against: str
    notes: list[str] = field(default_factory=list)

    def data(self) -> Data:
        runs = {
            entry.name: {
                name: found.data() | {"tuned": own.tuned > 0, "leaked": own.leaked > 0}
                for name, found in entry.modules.items()
                for own in [entry.tuning[name]]
            }
            for entry in self.entries
        }
        spent = {entry.name: entry.spent for entry in self.entries}
        found: Data = {"runs": runs, "against": self.against, "spent": spent, "notes": self.notes}
        models = {entry.name: entry.model for entry in self.entries if entry.model}
        return found | {"models": models} if models else found


def compare_runs(
    study: Study,
    figures: StudyFigures,
    runs: Sequence[Run],
    against: Run | None = None,
    only: str = "",
) -> Comparison:
    """Against the first, unless another is named. `only` keeps to one module."""
    if not runs:
        raise Refusal("Name at least one run.")
    base = against or runs[0]
    scored = [score_run(study, figures, run, only) for run in dict.fromkeys([base, *runs])]
    entries = [_entry(study, found, scored[0]) for found in scored]
    notes = [note for found in scored for note in found.notes if note not in found.of_the_sample]
    return Comparison(entries, base.name, list(dict.fromkeys(notes)))


def _entry(study: Study, found: Scores, base: Scores) -> Entry:
    run = found.run
    modules = {
        name: Compared(
            score.module, score, None if found is base else base.rows.get(name), run == study.run
        )
        for name, score in found.rows.items()
        if score.module
    }
    tokens = run.prompt_tokens + run.completion_tokens
    spent = {"calls": run.calls, "tokens": tokens, "cost": run.cost}
    return Entry(run.name, modules, found.tuning, spent if run.engine == "llm" else {}, run)
