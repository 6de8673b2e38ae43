"""One row of a judgement table or a workbook, before it is set against the study."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from annotation.stats.tables import ItemKey
from nlpgen_site.errors import Refusal

MOST_FAULTS_LISTED = 10


@dataclass(frozen=True, slots=True)
class Given:
    place: str
    """Its file and row."""
    source: str
    item: ItemKey
    protocol: str
    round: int
    annotator: str
    value: str
    """Empty for a seat that nobody has filled."""
    correction: str = ""
    comment: str = ""
    seats: int | None = None
    is_simulated: bool = False

    @property
    def about(self) -> str:
        module, paper, index = self.item
        return f"{module} of sentence {index} of “{paper}”"


class Faults:
    """Gathers the bad rows, so that one attempt shows the user all that needs mending."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}: {cause}" if place else cause)

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.add(place, str(refusal))

    def refuse_if_any(self) -> None:
        if not self._found:
            return
        listed, rest = self._found[:MOST_FAULTS_LISTED], self._found[MOST_FAULTS_LISTED:]
        more = [f"And {len(rest):,} more."] if rest else []
        raise Refusal("\n".join([*listed, *more, "Nothing was imported."]))
