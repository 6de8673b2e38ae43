"""What commands give, as DataFrames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = ("term", "group", "answer", "model", "estimate", "low", "high", "judged")


@dataclass(frozen=True, repr=False)
class Estimates:
    """A table that was not asked for is empty."""

    sentence: str
    notes: list[str]
    shares: DataFrame
    label_groups: DataFrame
    means: DataFrame
    differences: DataFrame
    trends: DataFrame
    win_rates: DataFrame
    coefficients: DataFrame

    @classmethod
    def of(cls, data: dict[str, Any]) -> Estimates:
        import pandas as pd

        tables = (pd.DataFrame(data[field.name]) for field in fields(cls)[2:])
        return cls(data["sentence"], [*filter(None, [data["marks"]]), *data["notes"]], *tables)

    def __repr__(self) -> str:
        tables = ((field.name, getattr(self, field.name)) for field in fields(self)[2:])
        shown = (
            f"{name}:\n{table.filter(_SHOWN).dropna(axis=1, how='all').round(3)}"
            for name, table in tables
            if len(table)
        )
        return "\n\n".join([self.sentence, *shown, *self.notes])


def read_table(file: Path, whole_numbers: Sequence[str]) -> DataFrame:
    """Cells stay text, so that the id "007" and the answer "None" do."""
    import pandas as pd

    from pipeline.readers.tables.cells import unguarded

    frame = pd.read_csv(
        file, dtype=str, keep_default_na=False, na_values=[""], encoding="utf-8-sig"
    )
    frame = frame.map(unguarded, na_action="ignore").rename(columns=unguarded)
    return frame.astype({name: "Int64" for name in whole_numbers if name in frame})


def report_frame(report: dict[str, Any]) -> DataFrame:
    import pandas as pd

    rows = [
        (module, protocol, *figure)
        for module, by_protocol in report["modules"].items()
        for protocol, found in by_protocol.items()
        if found["items"]
        for figure in _figures(found)
    ]
    header = ["module", "protocol", "figure", "answer", "value", "low", "high", "n"]
    frame = pd.DataFrame(rows, columns=header)
    frame.attrs["warnings"] = [warning["text"] for warning in report["warnings"]]
    return frame


def _figures(found: dict[str, Any], answer: str | None = None) -> Iterator[tuple[object, ...]]:
    for name, n in found.get("n", {}).items():
        if found[name] is not None:
            yield name, answer, found[name], *found["intervals"].get(name, (None, None)), n
    for own, figures in found.get("by_answer", {}).items():
        yield from _figures(figures, own)
    if "scores" in found:
        yield from _figures(found["scores"])
