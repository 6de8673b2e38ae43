"""Sorts a PDF's blocks under their headings, and keeps only the prose."""

import re
from dataclasses import replace
from itertools import pairwise

from pipeline.readers.floats import CAPTION
from pipeline.readers.outline import is_reference_heading, is_usual_heading, split_number
from pipeline.readers.pdf.blocks import Block, Body, is_prose
from pipeline.text.mending import is_unfinished

_NOT_ABSTRACT = re.compile(
    r"(?:key ?words?|index terms)(?: ?[:.—–-]| (?-i:[A-Z])|$)|ccs concepts|acm reference|©"
    r"|copyright ?[©(\d]",
    re.I,
)
_APPENDIX = re.compile(r"[A-H]\.? [A-Z]|Appendi|APPENDI")


def sections_of(blocks: list[Block], body: Body) -> list[tuple[str, list[Block]]]:
    """Each heading with its prose. Footnotes and tables go, being smaller than the text."""
    sections: list[tuple[str, list[Block]]] = [("", [])]
    chapter = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        heading, contents = sections[-1]
        if block.is_heading and _is_true_heading(block, following, heading, chapter, body):
            sections.append((block.text, []))
            chapter = _chapter_of(block.text) or chapter
        elif heading == "Abstract":
            if _NOT_ABSTRACT.match(block.text):
                continue
            if not contents or (_same_size(block, contents[0].size) and is_prose(block, body)):
                contents.append(_without_keywords(block))
            elif _is_running_text(block, body):
                sections.append(("", [block]))  # An introduction without a heading.
        elif _is_running_text(block, body):
            contents.append(block)
        elif CAPTION.match(block.text):
            _drop_figure_text(contents, block)
    return sections


def _without_keywords(abstract: Block) -> Block:
    for place, (above, line) in enumerate(pairwise(abstract.lines), 1):
        if _NOT_ABSTRACT.match(line.text) and not is_unfinished(above.text):
            return replace(abstract, lines=abstract.lines[:place])
    return abstract


def _drop_figure_text(contents: list[Block], caption: Block) -> None:
    """A figure may quote whole sentences. They stand inset, and cut into an unfinished one."""
    start = len(contents)
    while start and contents[start - 1].column is caption.column and _is_inset(contents[start - 1]):
        start -= 1
    if not 0 < start < len(contents):
        return
    before, first = contents[start - 1], contents[start]
    if (
        before.column is not caption.column
        and is_unfinished(before.text)
        and first.text[0].isupper()
    ):
        del contents[start:]


def _is_inset(block: Block) -> bool:
    return all(line.left > block.column.left + 2 for line in block.lines)


def _same_size(block: Block, size: float) -> bool:
    return abs(block.size - size) < 0.6


def _is_running_text(block: Block, body: Body) -> bool:
    return _same_size(block, body.size) and is_prose(block, body)


def _chapter_of(heading: str) -> int:
    first = split_number(heading)[0].partition(".")[0]
    return int(first) if first.isdigit() else 0


def _is_true_heading(
    block: Block, following: Block | None, current: str, chapter: int, body: Body
) -> bool:
    """Bold words also head tables and label figures, but no prose follows them there."""
    text = block.text
    if is_reference_heading(current):
        return bool(is_usual_heading(text) or _APPENDIX.match(text))
    number = split_number(text)[0]
    if _chapter_of(text) and not is_usual_heading(text) and block.size <= body.size + 0.5:
        # Out of sequence, this is an item of a list or a row of a table.
        return chapter - ("." in number) < _chapter_of(text) <= chapter + 2 or not chapter
    if text == "Abstract" or number:
        return True
    if following is None:
        return False
    if is_usual_heading(text) and (block.size > body.size + 0.5 or is_reference_heading(text)):
        return True
    is_close = following.column is block.column and (
        following.lines[0].baseline - block.lines[-1].baseline < 3 * body.leading
    )
    is_subheading = following.is_heading and (is_usual_heading(text) or following.size < block.size)
    return is_close and (is_subheading or _is_running_text(following, body))
