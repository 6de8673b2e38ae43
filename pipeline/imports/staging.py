"""A table's sentences, checked and set aside on disk before any is stored."""

import hashlib
import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pipeline.corpora.exporting import SENTENCE_COLUMNS
from pipeline.corpora.storing import (
    LONGEST_PAPER_NAME,
    LONGEST_SENTENCE,
    MOST_SENTENCES_A_PAPER,
    IncomingPaper,
    IncomingSentence,
)
from pipeline.readers.tables import ColumnMapping, Row, Table, open_table
from pipeline.readers.tables.cells import shortened
from pipeline.schemes.voting import Votes


def open_sentences(
    path: Path,
    mapping: ColumnMapping | None,
    name: str | None = None,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> Table:
    """Only `text` is needed, unless the other columns show that the texts belong to papers."""
    optional = [*SENTENCE_COLUMNS, "id", *optional]
    table = open_table(path, [*required, "text"], optional, mapping, name)
    if "paper" not in table.columns and {"index", "section"} <= set(table.columns):
        return open_table(path, [*required, "text", "paper"], optional, mapping, name)
    return table


def name_of_text(text: str) -> str:
    """Named after its text, it is recognised in any other table, whatever the order there."""
    return "text-" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


class Staging:
    """Takes rows in any order, and gives them back paper by paper."""

    def __init__(self, table: Table) -> None:
        self.size = 0
        self._origin = table.name
        self._paper_column = next((c for c in ("paper", "id") if c in table.columns), "")
        self._is_indexed = {"paper", "index"} <= set(table.columns)
        # With no name, SQLite keeps the file where even a crash leaves nothing behind.
        self._db = sqlite3.connect("")
        self._db.executescript(
            "CREATE TABLE sentence (row, paper, place, heading, text, start, size, fields);"
            "CREATE UNIQUE INDEX in_order ON sentence (paper, place);"
        )
        # Reasoning is many times the size of the rest, and would slow every query.
        self._answers = tempfile.TemporaryFile(buffering=1 << 18)  # noqa: SIM115
        self._end = 0
        self._numbers: dict[str, int] = {}
        self._sizes: Counter[str] = Counter()
        self._repeats: Counter[str] = Counter()

    def close(self) -> None:
        self._db.close()
        self._answers.close()

    def add(self, row: Row, answers: bytes = b"", named_texts: str | None = None) -> None:
        text = row.filled("text")
        if len(text) > LONGEST_SENTENCE:
            raise row.refuse(f"the text is longer than {LONGEST_SENTENCE:,} characters.")
        name = self._paper_of(row, text)
        paper = self._numbers.setdefault(name, len(self._numbers))
        index = row.integer("index") if self._is_indexed else self._sizes[name]
        fields = (
            row.number,
            paper,
            index,
            row["section"],
            text,
            self._end,
            len(answers),
            named_texts,
        )
        try:
            self._db.execute("INSERT INTO sentence VALUES (?, ?, ?, ?, ?, ?, ?, ?)", fields)
        except sqlite3.IntegrityError:
            find = (
                "SELECT row, heading, text, start, size FROM sentence WHERE (paper, place) = (?, ?)"
            )
            earlier, *same, start, size = self._db.execute(find, (paper, index)).fetchone()
            if same != [row["section"], text] or self._answers_at(start, size) != answers:
                raise row.refuse(
                    f"sentence {index} of {shortened(name)} is also in row {earlier}, "
                    "and the two rows differ."
                ) from None
        else:
            self._end += self._answers.write(answers)
            self.size += 1
            self._sizes[name] += 1
            if self._sizes[name] > MOST_SENTENCES_A_PAPER:
                raise row.refuse(f"a paper has at most {MOST_SENTENCES_A_PAPER:,} sentences.")

    def papers(
        self, votes_from: Callable[[bytes], Votes] = lambda _: {}
    ) -> Iterator[IncomingPaper]:
        """In the order of their first rows."""

        def votes(start: int, size: int) -> Votes:
            return votes_from(self._answers_at(start, size))

        rows = self._db.execute("SELECT * FROM sentence ORDER BY paper, place")
        for name, (_, group) in zip(self._numbers, groupby(rows, itemgetter(1)), strict=True):
            sentences = [
                IncomingSentence(row, index, heading, text, partial(votes, start, size), fields)
                for row, _, index, heading, text, start, size, fields in group
            ]
            yield IncomingPaper(name, self._origin, sentences)

    def _answers_at(self, start: int, size: int) -> bytes:
        self._answers.flush()
        return os.pread(self._answers.fileno(), size, start)

    def _paper_of(self, row: Row, text: str) -> str:
        if self._paper_column:
            name = row.filled(self._paper_column)
            if len(name) > LONGEST_PAPER_NAME or "\n" in name:
                raise row.refuse(
                    f"a paper’s name is one line of at most {LONGEST_PAPER_NAME} characters, "
                    f"and {shortened(name)} is not."
                )
            return name
        name = name_of_text(text)
        if name not in self._numbers:
            return name
        self._repeats[name] += 1
        return f"{name}-{self._repeats[name] + 1}"
