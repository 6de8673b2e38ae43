"""Runs prose on across columns, pages and figures, and cuts it where a paragraph ends."""

import re

from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.lines import Line
from pipeline.text.mending import is_unfinished

_LIST_ITEM = re.compile(r"[•▪●◦∙] ?")
_RUNS_ON = re.compile(r"\w[—–]$|https?://\S*[/_-]$|https?:$")


def paragraphs_of(blocks: list[Block]) -> list[str]:
    paragraphs: list[str] = []
    above = None
    for block in blocks:
        for line in block.lines:
            if above is None or _LIST_ITEM.match(line.text):
                is_new = True
            elif is_unfinished(above[1].text):
                is_new = line is block.lines[0] and _fell_short(*above) and line.text[0].isupper()
            elif line is block.lines[0]:
                is_indented = line.left - block.column.left > 0.5 * line.size
                is_new = block.column is above[0].column or is_indented or _fell_short(*above)
                is_new = is_new and not line.text[0].islower()
            else:
                is_indented = line.left - above[1].left > 0.5 * line.size
                is_new = line.text[0].isupper() and (is_indented or _fell_short(*above))
            if is_new:
                paragraphs.append(line.text)
            else:
                paragraphs[-1] += (
                    line.text if _RUNS_ON.search(paragraphs[-1][-200:]) else f" {line.text}"
                )
            above = (block, line)
    return paragraphs


def _fell_short(block: Block, line: Line) -> bool:
    """Whether the line ended with room to spare for a long word."""
    right = (
        max(other.right for other in block.lines) if len(block.lines) > 2 else block.column.right
    )
    return right - line.right > 6 * line.size
