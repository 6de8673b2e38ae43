"""How a paper's running text is set, which everything else on its pages is measured against."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from pipeline.readers.outline import is_reference_heading
from pipeline.readers.pdf.columns import Column
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.wording import is_methods_heading

_INTRODUCTION = re.compile(r"(?:[1I]\.? )?(?:Introduction|INTRODUCTION)")


@dataclass
class Body:
    size: float
    font: str
    leading: float
    width: float
    colour: int = 0
    small: "Body | None" = None
    """The small print in which some journals set the methods."""

    def nearest(self, size: float) -> "Body":
        is_small = self.small and abs(size - self.small.size) < abs(size - self.size)
        return self.small if self.small and is_small else self


def body_of(pages: list[list[Column]]) -> Body:
    """Taken from the first half, as references and appendices can outweigh the text."""
    columns = [column for page in pages[: len(pages) // 2 + 1] for column in page]
    columns = columns or [column for page in pages for column in page]
    main = _main_text([line for column in columns for line in column.lines])
    every_line = [line for page in pages for column in page for line in column.lines]
    # Methods in small print can outweigh all that comes before them.
    before = list(takewhile(lambda line: not is_methods_heading(line.text), main))
    size = _commonest_size(before if len(before) > 100 else main)
    body = _set_in(size, [column.lines for column in columns])
    body.small = _small_print(every_line, body)
    return body


def _commonest_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += line.fonts.total() if line.widest_gap < 2 else 0
    return sizes.most_common(1)[0][0]


def _set_in(size: float, columns: list[list[Line]]) -> Body:
    runs = [[line for line in column if abs(line.size - size) < 0.3] for column in columns]
    lines = [line for run in runs for line in run]
    fonts: Counter[str] = Counter()
    for line in lines:
        fonts.update(line.fonts)
    steps = Counter(round(b.baseline - a.baseline) for run in runs for a, b in pairwise(run))
    return Body(
        size,
        font=max(fonts, key=fonts.__getitem__, default=""),
        leading=max(steps, key=steps.__getitem__, default=1.2 * size),
        width=sorted(line.width for line in lines)[len(lines) * 6 // 10],
        colour=Counter(line.colour for line in lines).most_common(1)[0][0],
    )


def _main_text(lines: list[Line]) -> list[Line]:
    """In a short paper, the abstract or the references can outweigh what lies between them."""
    start = next((n for n, line in enumerate(lines) if _INTRODUCTION.fullmatch(line.text)), 0)
    main = list(takewhile(lambda line: not is_reference_heading(line.text), lines[start:]))
    return main if len(main) > 3 else lines


def _small_print(lines: list[Line], body: Body) -> Body | None:
    """An abstract or a form may have such a heading too, but over less text."""
    found: list[list[Line]] = []
    for place, heading in enumerate(lines):
        if heading.size < body.size - 2 or not is_methods_heading(heading.text):
            continue
        under = lines[place + 1 : place + 200]
        full = [line for line in under if line.width > 0.7 * body.width and line.widest_gap < 2]
        if len(full) > 1 and full[1] in under[:9]:
            size = _commonest_size(full[:5])
            found.append([line for line in full if line.size == size])
    most = max(found, key=len, default=None)
    if most and 0.7 * body.size < most[0].size < body.size - 0.5:
        return _set_in(most[0].size, [most])
    return None
