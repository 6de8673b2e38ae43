"""Groups lines into blocks, and tells prose from all else on a page."""

import re
from dataclasses import dataclass, replace

from pipeline.readers.floats import CAPTION, is_float
from pipeline.readers.outline import split_number
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.columns import Column
from pipeline.readers.pdf.headings import (
    WORD,
    continues_heading,
    is_all_bold,
    is_heading,
    without_ornament,
)
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.wording import is_known_heading
from pipeline.text.mending import is_unfinished

_FORMULA_NUMBER = re.compile(r"\(\d{1,3}(?:\.\d+)?[a-z]?\)$")
_PHRASE = re.compile(r"\b[a-z]{3,} [a-z]{2,}\b")
_FLOAT_NAME = re.compile(
    r"(?i:(?:extended data |supplementa\w+ )?(?:f ?i ?g(?: ?u ?r ?e|\.)?|t ?a ?b ?l ?e|scheme|box))"
    r" ?(?:[A-Z]?\d{1,2}|[IVX]{1,4})(?:[.:]| ?[|–—-])?(?: [(“‘]?[A-Z\d]|$|—figure)"
)


@dataclass
class Block:
    page: int
    column: Column
    lines: list[Line]
    is_heading: bool = False
    is_in_abstract: bool = False
    is_run_in: bool = False
    """A heading on the first line of its paragraph."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def width(self) -> float:
        return max(line.width for line in self.lines)

    @property
    def font(self) -> str:
        fonts = [line.font for line in self.lines]
        return max(dict.fromkeys(fonts), key=fonts.count)


def blocks_of(column: Column, page: int, body: Body) -> list[Block]:
    blocks: list[Block] = []
    for printed in column.lines:
        if _is_formula(printed, column):
            continue
        text = without_ornament(printed.text)
        line = printed if text == printed.text else replace(printed, text=text)
        type_of_text = body.nearest(line.size)
        last = blocks[-1] if blocks else None
        if last and not _is_next_line(last.lines[-1], line, type_of_text, last.is_heading):
            last = None
        above = last.lines[-1] if last else None
        if (last and last.is_heading and continues_heading(last.lines, line, type_of_text)) or (
            last and _opens_caption(last.lines[0], body) and not is_known_heading(line.text)
        ):
            last.lines.append(line)
        elif _opens_caption(line, body) and (not above or _is_apart_from(above, line)):
            blocks.append(Block(page, column, [line]))
        elif is_heading(line, type_of_text, above):
            blocks.append(Block(page, column, [line], is_heading=True))
        elif last and not last.is_heading:
            last.lines.append(line)
        else:
            blocks.append(Block(page, column, [line]))
    joined = _with_false_headings_joined(blocks, body)
    return [_without_formulas(block, body) for block in joined]


def _without_formulas(block: Block, body: Body) -> Block:
    """A formula that is set close to a paragraph would make all of it look like a table."""
    rest = [line for line in block.lines if not _is_displayed(line, block.column)]
    if block.is_heading or len(rest) == len(block.lines):
        return block
    if not any(_is_line_of_text(line, body) for line in rest):
        return block
    is_table = sum(line.has_cells for line in rest) > len(rest) / 4
    return block if is_table else replace(block, lines=rest)


def _is_displayed(line: Line, column: Column) -> bool:
    is_inset = line.left - column.left > 4 * line.size
    is_apart = is_inset or (line.has_cells and not line.text[:3].isalpha())
    return is_apart and not _PHRASE.search(line.text)


def _is_line_of_text(line: Line, body: Body) -> bool:
    is_full = line.width > 0.8 * body.width and line.widest_gap < 1
    return is_full and line.font == body.font and len(_PHRASE.findall(line.text)) > 1


def _with_false_headings_joined(blocks: list[Block], body: Body) -> list[Block]:
    """A paragraph that is all bold or italic opens as a heading would, but runs on."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if (
            last
            and (last.is_heading or block.is_heading)
            and not (last.lines[0].bookmark or block.lines[0].bookmark)
            and not (is_known_heading(last.text) or is_known_heading(block.text))
            and _is_next_line(last.lines[-1], block.lines[0], body.nearest(block.size), False)
            and (_is_too_long_to_head(last, block) or block.text[0].islower())
            and last.lines[-1].width > 0.8 * block.width
            and last.font == block.font
            and (block.font != body.font or block.size != body.size)
        ):
            joined[-1] = replace(last, lines=last.lines + block.lines, is_heading=False)
        else:
            joined.append(block)
    return [replace(b, is_heading=False) if b.is_heading and _is_passage(b) else b for b in joined]


def _is_too_long_to_head(block: Block, following: Block) -> bool:
    text = block.lines[0].text if following.is_heading else block.text
    return len(block.lines) > 2 or len(text) > 130


def _is_passage(block: Block) -> bool:
    """As is a short abstract in large type."""
    is_named = block.lines[0].bookmark or split_number(block.text)[0] or is_all_bold(block.lines[0])
    return len(block.text) > 100 and not is_unfinished(block.text) and not is_named


def _is_formula(line: Line, column: Column) -> bool:
    is_numbered = line.widest_gap > 1 and _FORMULA_NUMBER.search(line.text)
    is_centred = min(line.left - column.left, column.right - line.right) > 2.5 * line.size
    return bool(is_numbered or (is_centred and "=" in line.text and len(line.fonts) > 1))


def _is_next_line(above: Line, line: Line, body: Body, is_in_heading: bool) -> bool:
    step = line.baseline - above.baseline
    usual_step = body.leading * line.size / body.size
    if is_in_heading or line.font == above.font != body.font or abs(line.size - body.size) > 0.5:
        usual_step = max(usual_step, 1.25 * line.size)  # Other type has a leading of its own.
    return abs(line.size - above.size) < 0.6 and step < usual_step + 0.35 * line.size


def _opens_caption(line: Line, body: Body) -> bool:
    """Without a colon or a stop after its number, only its type tells it from a sentence."""
    if not _FLOAT_NAME.match(line.text):
        return bool(CAPTION.match(line.text))
    is_other_type = abs(line.size - body.size) > 0.3 or line.font != body.font
    return bool(CAPTION.match(line.text) or is_other_type or 0 < len(line.lead) < 12)


def _is_apart_from(above: Line, caption: Line) -> bool:
    """Otherwise a sentence merely ends in “Figure 2.” at the start of a line."""
    is_named = caption.lead or caption.font != above.font
    return above.widest_gap > 2 or bool(is_named and not is_unfinished(above.text))


def is_caption(block: Block, body: Body) -> bool:
    return _opens_caption(block.lines[0], body)


def is_prose(block: Block, body: Body) -> bool:
    """As against a caption, a table, a formula or the lettering of a figure."""
    text = block.text
    if is_caption(block, body):
        return False
    if _is_paragraph_of_figures(block, body):
        return True
    if is_float(text):
        return False
    if sum(line.has_cells for line in block.lines) > len(block.lines) / 3:
        return False
    letters = sum(map(len, WORD.findall(text)))
    if letters < 0.5 * len(text.replace(" ", "")) and ("=" in text or len(block.lines) == 1):
        return letters > 3 and "=" not in text and is_flush(block) and not is_unfinished(text)
    if block.width > 0.8 * body.width:
        return True
    is_sentence = not is_unfinished(text) or text.endswith(":") or text.startswith("•")
    return is_flush(block) and (is_sentence or text[0].islower()) and has_body_font(block, body)


def _is_paragraph_of_figures(block: Block, body: Body) -> bool:
    """Results can be more digits than letters. Unlike a table's, their lines are evenly filled."""
    full = [line for line in block.lines if line.width > 0.9 * body.width and line.widest_gap < 1]
    has_words = len(_PHRASE.findall(block.text)) >= len(full) / 2
    return len(full) >= max(1, len(block.lines) - 1) and has_words and block.font == body.font


def is_flush(block: Block) -> bool:
    return block.lines[0].left - block.column.left < 3 * block.size


def has_body_font(block: Block, body: Body) -> bool:
    return any(line.fonts[body.font] for line in block.lines)


def is_sentences(block: Block) -> bool:
    """As against names, addresses and references, where most words have capitals."""
    words = [word for word in block.text.split() if WORD.search(word)]
    return sum(word.islower() for word in words) > 0.6 * len(words)


def is_running_text(block: Block, body: Body) -> bool:
    if abs(block.size - body.size) >= 0.6 or not is_prose(block, body):
        return False
    # A box or a caption in another face may come close to the text's size.
    is_same_setting = abs(block.size - body.size) < 0.2 and block.width > 0.8 * body.width
    return is_same_setting or has_body_font(block, body)


def is_small_print(block: Block, small: Body) -> bool:
    is_alike = abs(block.size - small.size) < 0.3 and has_body_font(block, small)
    return is_alike and is_prose(block, small)
