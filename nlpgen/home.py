"""A home's corpora, runs and studies, with DataFrames in and out."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from nlpgen import commands, shadowing
from nlpgen.commands import Option, joined
from nlpgen.results import Estimates, read_table, report_frame
from nlpgen_site.errors import Refusal
from nlpgen_site.home import find_home

if TYPE_CHECKING:
    from pandas import DataFrame

File = str | PathLike[str]
Columns = str | Sequence[str]


def open(path: File | None = None) -> Home:
    """By default, the home that the `nlpgen` command uses. It is made if it is missing."""
    if message := shadowing.message("pipeline"):
        raise Refusal(message)
    return Home(Path(path).expanduser().resolve() if path else find_home())


class Home:
    """Each method runs the command that it names, and passes on further options: `max_tokens=9`
    is `--max-tokens 9`. A command that refuses raises `Refusal`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __repr__(self) -> str:
        return f"nlpgen.open({str(self.path)!r})"

    def command(self, name: str, /, *arguments: object, **options: Option) -> str:
        """Any command. It gives what that printed."""
        return commands.run(self.path, name, arguments, options)

    def import_table(
        self,
        table: DataFrame | File,
        name: str,
        *,
        text: Columns,
        label: Columns = (),
        human: Columns = (),
        **options: Option,
    ) -> None:
        """`import_table`, which makes the corpus, scheme and run `name`."""
        with _as_file(table) as file:
            self._tell(
                "import_table", file, name=name, text=text, label=label, human=human, **options
            )

    def import_papers(self, *paths: File, corpus: str, **options: Option) -> None:
        """`import_papers`."""
        self._tell("import_papers", *paths, corpus=corpus, **options)

    def label(
        self,
        corpus: str,
        run: str,
        engine: Literal["llm", "rules", "trained"] = "llm",
        **options: Option,
    ) -> DataFrame:
        """`annotate`. It waits, and gives the labels."""
        self._tell("annotate", corpus=corpus, run=run, engine=engine, **options)
        return self.labels(run)

    def labels(self, run: str) -> DataFrame:
        """`export_labels`."""
        return self._table("export_labels", is_quiet=True, run=run)

    def sample(
        self,
        run: str,
        study: str,
        size: int = 200,
        design: Literal["efficient", "balanced", "random", "papers"] = "efficient",
        **options: Option,
    ) -> DataFrame:
        """`draw_sample`. It gives each item's module, paper and index."""
        return self._table(
            "draw_sample", False, run=run, study=study, size=size, design=design, **options
        )

    def assign(
        self,
        study: str,
        protocol: Literal["verification", "independent"],
        annotators: Columns,
        **options: Option,
    ) -> None:
        """`assign`."""
        self._tell(
            "assign", study=study, protocol=protocol, annotators=joined(annotators), **options
        )

    def grow(
        self, study: str, *, add: int | None = None, margin: float | None = None, **options: Option
    ) -> DataFrame:
        """`grow_sample`. It gives the new items, which `assign` then seats."""
        return self._table("grow_sample", False, study=study, add=add, margin=margin, **options)

    def import_judgements(self, table: DataFrame | File, study: str, **options: Option) -> None:
        """`import_judgements`, of protocol, module, paper, index, annotator and value."""
        with _as_file(table) as file:
            self._tell("import_judgements", file, study=study, **options)

    def judgements(self, study: str) -> DataFrame:
        """`export_judgements`."""
        return self._table("export_judgements", is_quiet=True, study=study)

    def report(self, study: str) -> DataFrame:
        """`report`: a row for each figure of each module and protocol."""
        return report_frame(json.loads(self.command("report", study=study, format="json")))

    def estimate(
        self,
        study: str,
        *,
        by: str | None = None,
        answer: object = None,
        predictors: Columns = (),
        groups: Sequence[object] = (),
        categorical: Columns = (),
        systems: Columns = (),
        sides: Sequence[object] = (),
        **options: Option,
    ) -> Estimates:
        """`estimate`."""
        lists = {"predictors": predictors, "groups": groups, "categorical": categorical}
        lists |= {"systems": systems, "sides": sides}
        options |= {name: joined(values) for name, values in lists.items()}
        options |= {"by": by, "answer": None if answer is None else str(answer)}
        return Estimates.of(
            json.loads(self.command("estimate", study=study, format="json", **options))
        )

    def export(self, study: str, path: File, **options: Option) -> None:
        """`export_study`, which writes the audited set."""
        self._tell("export_study", study=study, output=path, **options)

    def _tell(self, name: str, /, *arguments: object, **options: Option) -> None:
        print(self.command(name, *arguments, **options), end="")

    def _table(self, name: str, /, is_quiet: bool, **options: Option) -> DataFrame:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "table.csv")
            (self.command if is_quiet else self._tell)(name, output=file, **options)
            # In a table of labels, "round" or "seats" would be the user's own covariate.
            numbers = ["index"] if name == "export_labels" else ["index", "round", "seats"]
            return read_table(file, numbers)


@contextmanager
def _as_file(table: DataFrame | File) -> Iterator[File]:
    if isinstance(table, str | PathLike):
        yield table
        return
    if repeated := list(table.columns[table.columns.duplicated()]):
        raise Refusal(f"The frame has two columns called “{repeated[0]}”.")
    with tempfile.TemporaryDirectory() as folder:
        # Unlike Parquet, JSON takes a column of mixed types.
        table.to_json(
            file := Path(folder, "frame.jsonl"),
            orient="records",
            lines=True,
            double_precision=15,
            date_format="iso",
            default_handler=str,
        )
        yield file
