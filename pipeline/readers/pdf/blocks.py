"""Groups lines into blocks, and tells headings and prose from all else on a page."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from pipeline.readers.floats import CAPTION, is_float
from pipeline.readers.outline import is_reference_heading, is_usual_heading, split_number
from pipeline.readers.pdf.columns import Column
from pipeline.readers.pdf.lines import Line
from pipeline.text.mending import is_unfinished

_BOLD = re.compile(r"bold|black|heavy|demi|medi|cmbx|sfbx|[-.]b[di]?\b|tbi?$", re.I)
_LETTERED = re.compile(r"[A-H]\.? (?=[A-Z])")
_FORMULA_NUMBER = re.compile(r"\(\d{1,3}(?:\.\d+)?[a-z]?\)$")
_INTRODUCTION = re.compile(r"(?:[1I]\.? )?(?:Introduction|INTRODUCTION)")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass
class Body:
    """How the paper's running text is set."""

    size: float
    font: str
    leading: float
    width: float


@dataclass
class Block:
    page: int
    column: Column
    lines: list[Line]
    is_heading: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size


def body_of(pages: list[list[Column]]) -> Body:
    """Taken from the first half, as references and appendices can outweigh the text."""
    columns = [column for page in pages[: len(pages) // 2 + 1] for column in page]
    columns = columns or [column for page in pages for column in page]
    sizes: Counter[float] = Counter()
    for line in _main_text([line for column in columns for line in column.lines]):
        sizes[line.size] += line.fonts.total() if line.widest_gap < 2 else 0
    size = sizes.most_common(1)[0][0]
    lines = [[line for line in column.lines if abs(line.size - size) < 0.3] for column in columns]
    fonts = sum((line.fonts for column in lines for line in column), Counter[str]())
    steps = Counter(round(b.baseline - a.baseline) for run in lines for a, b in pairwise(run))
    widths = sorted(line.width for column in lines for line in column)
    return Body(
        size,
        font=max(fonts, key=fonts.__getitem__, default=""),
        leading=max(steps, key=steps.__getitem__, default=1.2 * size),
        width=widths[len(widths) * 6 // 10],
    )


def _main_text(lines: list[Line]) -> list[Line]:
    """In a short paper, the abstract or the references can outweigh what lies between them."""
    start = next((n for n, line in enumerate(lines) if _INTRODUCTION.fullmatch(line.text)), 0)
    main = list(takewhile(lambda line: not is_reference_heading(line.text), lines[start:]))
    return main if len(main) > 3 else lines


def blocks_of(column: Column, page: int, body: Body) -> list[Block]:
    blocks: list[Block] = []
    for line in column.lines:
        if _is_formula(line, column):
            continue
        last = blocks[-1] if blocks else None
        is_near = last is not None and _is_next_line(last.lines[-1], line, body)
        if last and is_near and last.is_heading and _continues_heading(last, line, body):
            last.lines.append(line)
        elif _is_heading(line, body, last.lines[-1] if last and is_near else None):
            blocks.append(Block(page, column, [line], is_heading=True))
        elif last and is_near and not last.is_heading and not _starts_caption(last, line):
            last.lines.append(line)
        else:
            blocks.append(Block(page, column, [line]))
    return blocks


def _is_formula(line: Line, column: Column) -> bool:
    is_numbered = line.widest_gap > 1 and _FORMULA_NUMBER.search(line.text)
    is_centred = min(line.left - column.left, column.right - line.right) > 2.5 * line.size
    return bool(is_numbered or (is_centred and "=" in line.text and len(line.fonts) > 1))


def _is_next_line(above: Line, line: Line, body: Body) -> bool:
    step = line.baseline - above.baseline
    usual_step = body.leading * line.size / body.size
    return abs(line.size - above.size) < 0.6 and step < usual_step + 0.35 * line.size


def _starts_caption(block: Block, line: Line) -> bool:
    return bool(CAPTION.match(line.text)) and block.lines[-1].widest_gap > 2


def _is_set_apart(line: Line, body: Body) -> bool:
    return line.size > body.size + 0.5 or not line.fonts[body.font] or line.text.isupper()


def _is_bold(line: Line) -> bool:
    return bool(line.fonts) and all(_BOLD.search(font) for font in line.fonts)


def _continues_heading(heading: Block, line: Line, body: Body) -> bool:
    is_alike = line.fonts.keys() <= heading.lines[0].fonts.keys() and _is_set_apart(line, body)
    is_new = split_number(line.text)[0] or _LETTERED.match(line.text)
    is_whole = is_usual_heading(heading.text) and not line.text[0].islower()
    return is_alike and not is_new and not is_whole and len(heading.lines) < 3


def _is_heading(line: Line, body: Body, close_above: Line | None) -> bool:
    number, words = split_number(line.text)
    if not (words[:1].isupper() or words[:1].isdigit()) or not _WORD.search(words):
        return False
    if is_usual_heading(line.text):
        return _is_set_as_heading(line, body, close_above)
    if not _is_set_apart(line, body) or line.size < body.size - 1.1 or line.widest_gap > 3:
        return False
    if close_above and not _is_set_apart(close_above, body) and is_unfinished(close_above.text):
        return False
    if "=" in words or len(words) > 110 or CAPTION.match(words):
        return False
    is_strong = line.size > body.size + 0.5 or _is_bold(line)
    if number or _LETTERED.match(words):
        return is_strong or (close_above is None and not words.endswith((".", ",")))
    return close_above is None and line.widest_gap < 1 and (is_strong or words.isupper())


def _is_set_as_heading(line: Line, body: Body, close_above: Line | None) -> bool:
    """For words that usually are a heading, little else is asked."""
    # A table's bold "Results" is small too, but has neither a number nor capitals.
    is_marked = _is_bold(line) and (line.text.isupper() or split_number(line.text)[0])
    if line.size < body.size - (1.1 if is_marked else 0.6):
        return close_above is None and line.text.lower() in ("abstract", "references")
    if not _is_set_apart(line, body):
        return close_above is None and not line.text.endswith(".")
    return close_above is None or _is_set_apart(close_above, body) or _is_bold(line)


def is_prose(block: Block, body: Body) -> bool:
    """As against a caption, a table, a formula or the lettering of a figure."""
    text = block.text
    if CAPTION.match(text) or is_float(text):
        return False
    if sum(line.widest_gap > 2.2 for line in block.lines) > len(block.lines) / 3:
        return False
    letters = sum(map(len, _WORD.findall(text)))
    if letters < 0.5 * len(text.replace(" ", "")) and ("=" in text or len(block.lines) == 1):
        return letters > 3 and "=" not in text and _is_flush(block) and not is_unfinished(text)
    if max(line.width for line in block.lines) > 0.8 * body.width:
        return True
    is_sentence = not is_unfinished(text) or text.endswith(":") or text.startswith("•")
    return _is_flush(block) and (is_sentence or text[0].islower()) and _has_body_font(block, body)


def _is_flush(block: Block) -> bool:
    return block.lines[0].left - block.column.left < 3 * block.size


def _has_body_font(block: Block, body: Body) -> bool:
    return any(line.fonts[body.font] for line in block.lines)
