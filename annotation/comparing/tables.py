"""A comparison of runs as tables, for a page, a terminal, CSV and LaTeX."""

from collections.abc import Iterator

from annotation.comparing.comparison import Comparison, Entry
from annotation.reports.wording import with_bounds
from annotation.stats.comparison import Compared
from annotation.stats.figure import Figure
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import money
from pipeline.latex import Table

MEASURES = {"accuracy": "Accuracy", "macro_f1": "Macro F1"}
SPENT = ("calls", "tokens", "cost")


def comparison_table(comparison: Comparison, marks: str = "", by_title: bool = True) -> Table:
    rows = [
        [
            found.module.title if by_title else name,
            entry.name + "".join(f" ({mark})" for mark in entry.tuning[name].marks),
            entry.model,
            *(with_bounds(getattr(found.measures, measure)) for measure in MEASURES),
            *(_change(found, measure) for measure in MEASURES),
            *(_spent(entry, what) for what in SPENT),
        ]
        for name, entry, found in _lines(comparison)
    ]
    header = ["Module", "Run", "Model", *MEASURES.values(), "Change in accuracy"]
    header += ["Change in macro F1", *(what.capitalize() for what in SPENT)]
    always = ("Module", "Run", *MEASURES.values())
    kept = [at for at, name in enumerate(header) if name in always or any(row[at] for row in rows)]
    spending = "Calls, tokens and cost are those so far, so a try’s are for its items alone. "
    has_try = any(entry.run and entry.run.is_trial for entry in comparison.entries)
    caption = (
        f"Scores for the corpus, with 95% intervals. A change is from “{comparison.against}”, on "
        "the same items; a star marks one whose interval leaves out 0. Tuned: the prompt was "
        f"written after items were judged. Leaked: it quotes some, or was trained on them. "
        f"{spending * has_try}{''.join(_left_out(comparison))}{marks}"
    )
    header, *rows = ([row[at] for at in kept] for row in (header, *rows))
    texts = header.index(MEASURES["accuracy"])
    return Table("comparison", caption.strip(), header, rows, text_columns=texts, shrinks=True)


def comparison_rows(
    comparison: Comparison, marks: str = ""
) -> tuple[list[str], list[list[object]]]:
    """Unrounded."""
    names = [*MEASURES, *(f"{measure}_change" for measure in MEASURES)]
    header = ["module", "run", "model"]
    header += [name + end for name in names for end in ("", "_low", "_high")]
    rows: list[list[object]] = []
    for name, entry, found in _lines(comparison):
        figures = [
            getattr(m, name, Figure(None))
            for m in (found.measures, found.change)
            for name in MEASURES
        ]
        own = entry.tuning[name]
        rows.append(
            [
                *(name, entry.name, entry.model),
                *(x for f in figures for x in (f.value, *(f.interval or (None, None)))),
                *(comparison.against, found.measures.accuracy.n, own.tuned > 0, own.leaked > 0),
                *map(entry.spent.get, SPENT),
                marks,
            ]
        )
    return [*header, "against", "items", "tuned", "leaked", *SPENT, "marks"], rows


def reasons(comparison: Comparison) -> list[str]:
    """Why a score is missing."""
    return [
        f"“{entry.name}” has no score for {name}. {_why_no_score(found)}"
        for name, entry, found in _lines(comparison)
        if found.measures.accuracy.value is None
    ]


def charted(comparison: Comparison) -> list[tuple[str, Entry, Compared]]:
    return [line for line in _lines(comparison) if line[2].measures.accuracy.value is not None]


def score_rows(found: Compared, before: Compared) -> list[tuple[str, list[Figure]]]:
    """Each score before, after, and its change; or alone, where there is nothing to compare."""
    sides = [before.measures, found.measures, found.change] if found.change else [found.measures]
    rows = [(title, [getattr(side, name) for side in sides]) for name, title in MEASURES.items()]
    return rows + [
        (f"F1 of “{option.name}”", [side.f1[place] for side in sides])
        for place, option in enumerate(found.module.options)
    ]


def is_clear(change: Figure) -> bool:
    return bool(change.interval and (change.interval[0] > 0 or change.interval[1] < 0))


def _lines(comparison: Comparison) -> list[tuple[str, Entry, Compared]]:
    names = dict.fromkeys(name for entry in comparison.entries for name in entry.modules)
    return [
        (name, entry, entry.modules[name])
        for name in names
        for entry in comparison.entries
        if name in entry.modules and entry.modules[name].module.is_categorical
    ]


def _left_out(comparison: Comparison) -> Iterator[str]:
    for name, entry, found in charted(comparison):
        if count := len(found.score.unanswered):
            yield f"“{entry.name}” on {name} leaves out {counted(count, 'unanswered item')}. "


def _why_no_score(found: Compared) -> str:
    score = found.score
    if score.unanswered and not score.scored and not score.absent:
        return "Its earlier answers kept it from asking any audited item."
    return found.measures.accuracy.reason


def _change(found: Compared, measure: str) -> str:
    if found.change is None:
        return ""
    change = getattr(found.change, measure)
    return with_bounds(change) + "*" * is_clear(change)


def _spent(entry: Entry, what: str) -> str:
    if (amount := entry.spent.get(what)) is None:
        return ""
    return money(amount) if what == "cost" else f"{amount:,}"
