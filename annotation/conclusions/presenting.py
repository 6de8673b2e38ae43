"""A conclusion as tables, the same on a page, in a terminal and in LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from annotation.conclusions.wording import (
    answer_name,
    focus,
    headline,
    outcome_name,
    overview,
    sentence,
    written,
)
from annotation.reports.terminal import bullets, columns
from annotation.reports.wording import marks
from annotation.stats.conclusions.concluding import FITTED, Conclusion
from annotation.stats.estimates.results import Row
from annotation.stats.study import StudyFigures
from nlpgen_site.templatetags.formats import UNDEFINED
from pipeline.latex import Table

ESTIMATES = ("Model alone", "People alone", "Corrected")
MOST_CHARTED = 24
_KEYS = ("term", "group", "answer")
_NUMBERS = ("model", "people", "people_low", "people_high", "estimate", "low", "high", "judged")


@dataclass(frozen=True)
class Presented:
    conclusion: Conclusion
    title: str
    """The question's."""
    marks: str
    name: str = "conclusion"
    """Begins the names of its files and LaTeX labels."""

    @property
    def sentence(self) -> str:
        return sentence(self.conclusion)

    @property
    def method(self) -> str:
        found, query = self.conclusion, self.conclusion.query
        whose = "audited" if query.people == "audited" else f"{query.people} majority"
        fit = f", in a {query.family} regression on {', '.join(query.predictors)}"
        is_fitted = any(found.parts[part] for part in FITTED)
        return (
            f"For “{self.title}”, {found.judged:,} {whose} answers stand for {found.size:,} rows"
            f"{fit * bool(query.predictors)}"
            f"{f', clustered by {query.cluster}' * bool(is_fitted and query.cluster)}."
        )

    @property
    def tables(self) -> list[Table]:
        return [self.table(part) for part, rows in reversed(self.conclusion.parts.items()) if rows]

    @property
    def notes(self) -> list[str]:
        """Why each missing or rough figure is so, and then what holds for them all."""
        about: dict[str, list[str]] = {}
        for rows in self.conclusion.parts.values():
            for row in rows:
                name = row.get("term", row.get("group"))
                if row["note"]:
                    about.setdefault(row["note"], []).append("" if name is None else str(name))
        # What is said of the whole corpus needs no list of groups.
        named = [
            f"{_some(list(dict.fromkeys(names)))}: {note}" if all(names) else note
            for note, names in about.items()
        ]
        return named + self.conclusion.notes

    def table(self, part: str) -> Table:
        query, rows = self.conclusion.query, self.conclusion.parts[part]
        keys = [key for key in _KEYS if rows[0].get(key) is not None]
        group = "System" if part == "win_rates" else query.by
        names = {"term": query.by if part == "differences" else "Term", "group": group}
        number = partial(written, self.conclusion, part)
        return Table(
            name=f"{self.name}-{part.replace('_', '-')}",
            caption=f"{self.caption(part)}{with_intervals(rows)}. {self.marks}".strip(),
            header=[*(names.get(key, "Answer") for key in keys), *ESTIMATES, "Judged"],
            rows=[
                [
                    *(answer_name(row[key]) for key in keys),
                    _cell(row, "model", "model_", number),
                    _cell(row, "people", "people_", number),
                    _cell(row, "estimate", "", number),
                    f"{row['judged']:,}",
                ]
                for row in rows
            ],
            text_columns=len(keys),
            shrinks=True,
        )

    def caption(self, part: str) -> str:
        query, what = self.conclusion.query, outcome_name(self.conclusion)
        unit = ", in points" * bool(query.answer)
        fit = f"Linear regression of {what}"
        if query.family == "logistic":
            fit = f"Logistic regression of “{query.answer}”, in log odds"
        said = {
            "shares": "Share of each answer (%)",
            "label_groups": "Share of each group of labels (%)",
            "means": "Mean",
            "differences": f"Difference in {what}{unit}",
            "trends": f"Change in {what} for each unit of {query.by}{unit}",
            "win_rates": "Win rate (%), with a tie as half a win",
            "coefficients": fit,
        }[part]
        return f"{self.title}: {said[0].lower()}{said[1:]}"

    @property
    def chart_part(self) -> str:
        """A difference or a trend is shown by the groups that it comes from, if there are any."""
        part = headline(self.conclusion)
        is_change = part in ("differences", "trends")
        return overview(self.conclusion) if is_change and self.is_grouped else part

    @property
    def is_grouped(self) -> bool:
        return self.conclusion.parts["shares"][0]["group"] is not None

    @property
    def chart_rows(self) -> list[Row]:
        """Those with the most judged items, in their order. None, if none has an estimate."""
        parts, rows = self.conclusion.parts, focus(self.conclusion, self.chart_part)
        if self.chart_part in ("shares", "label_groups") and not self.is_grouped:
            rows = parts["shares"] + parts["label_groups"]
        kept = sorted(range(len(rows)), key=lambda place: -rows[place]["judged"])[:MOST_CHARTED]
        is_known = any(row["estimate"] is not None for row in rows)
        return [rows[place] for place in sorted(kept) if is_known]

    @property
    def chart_height(self) -> int:
        """In hundredths of an inch, so that a page can hold its place."""
        return 120 + 50 * len(self.chart_rows)

    def rows(self) -> tuple[list[str], list[list[object]]]:
        """Every figure in full, under one header."""
        keys = (*_KEYS, *_NUMBERS, "note")
        return ["figure", *keys, "marks"], [
            [part, *map(row.get, keys), self.marks]
            for part, rows in self.conclusion.parts.items()
            for row in rows
        ]

    def data(self) -> dict[str, Any]:
        return {"sentence": self.sentence, "marks": self.marks} | self.conclusion.data()

    def text(self) -> str:
        tables = [columns(table.caption, table.header, table.rows) for table in self.tables]
        return "\n\n".join(filter(None, (self.sentence, *tables, bullets(self.notes))))


def present(figures: StudyFigures, conclusion: Conclusion, name: str = "conclusion") -> Presented:
    title = figures.tables.scheme.title_of(conclusion.query.module)
    return Presented(conclusion, title, f"{marks(figures)} {conclusion.doubt}".strip(), name)


def with_intervals(rows: list[Row]) -> str:
    """With every row judged, a share has none."""
    has_any = any(row["low"] != row["high"] or row.get("model_low") is not None for row in rows)
    return ", with 95% intervals" * has_any


def _cell(row: Row, name: str, prefix: str, number: Callable[[Row, float], str]) -> str:
    if row[name] is None:
        return UNDEFINED
    low, high = row.get(f"{prefix}low"), row.get(f"{prefix}high")
    ends = (
        ""
        if low is None or high is None or low == high
        else f" [{number(row, low)}, {number(row, high)}]"
    )
    return number(row, row[name]) + ends


def _some(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6:,} more" if names[6:] else "")
