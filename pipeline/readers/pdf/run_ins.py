"""Headings that share a line with the paragraph that they open."""

import re
from collections.abc import Callable
from dataclasses import replace

from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.lines import Line
from pipeline.text.mending import is_unfinished

_BEFORE_A_MARK = re.compile(r"[A-Z][A-Za-z ,/&]{2,45}?(?=: |\.? ?[—–] ?[A-Z])")
_MARK = re.compile(r"[.:—– ]*")


def with_run_ins_apart(block: Block, is_heading: Callable[[str, Line], bool]) -> list[Block]:
    """`is_heading` is given a paragraph's opening words, and their line."""
    blocks = [replace(block, lines=[])]
    for place, line in enumerate(block.lines):
        marked = _BEFORE_A_MARK.match(line.text)
        words = marked[0] if marked and is_heading(marked[0], line) else line.lead
        may_open = not place or not is_unfinished(block.lines[place - 1].text)
        if words and may_open and is_heading(words, line) and (rest := after_lead(line, words)):
            heading = replace(line, text=words.rstrip(".:—– "), fonts=line.fonts.copy())
            heading.fonts[line.lead_font or line.font] += line.fonts.total()
            blocks.append(replace(block, lines=[heading], is_heading=True, is_run_in=True))
            blocks.append(replace(block, lines=[rest]))
        else:
            blocks[-1].lines.append(line)
    return [block for block in blocks if block.lines]


def after_lead(line: Line, words: str) -> Line | None:
    mark = _MARK.match(line.text, len(words))
    if not mark or not line.text.startswith(words) or mark.end() == len(line.text):
        return None
    return replace(line, text=line.text[mark.end() :], lead="")
