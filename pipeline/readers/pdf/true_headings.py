"""Which of the blocks that are set as headings are headings, by what comes before and after."""

import re
from collections import Counter

from pipeline.readers.outline import is_reference_heading, split_number
from pipeline.readers.pdf.blocks import (
    Block,
    is_running_text,
    is_small_print,
)
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.headings import is_strong
from pipeline.readers.pdf.wording import (
    is_back_matter,
    is_known_heading,
    is_section_heading,
)

_APPENDIX = re.compile(r"[A-H]\.? [A-Z]|Appendi|APPENDI")


def heading_places(blocks: list[Block], body: Body) -> set[int]:
    """Bold words also head tables and label figures, but no prose follows them there."""
    places: set[int] = set()
    for place in reversed(range(len(blocks))):
        block = blocks[place]
        if not block.is_heading:
            continue
        following = blocks[place + 1] if place + 1 < len(blocks) else None
        is_plain = block.is_in_abstract or block.text == "Abstract" or split_number(block.text)[0]
        if is_plain or (following and _heads(block, following, place + 1 in places, body)):
            places.add(place)
    # Italics alone make a heading only where the paper has others like it.
    styles = Counter((blocks[place].font, blocks[place].size) for place in places)
    sure = {(blocks[n].font, blocks[n].size) for n in places if is_section_heading(blocks[n].text)}
    places -= {
        n
        for n in places
        if _is_faint(blocks[n], body) and styles[blocks[n].font, blocks[n].size] < 2
    }
    # A float, or the end of a column, may part a heading from its text.
    return places | {
        place
        for place, block in enumerate(blocks)
        if block.is_heading
        and (block.font, block.size) in sure
        and (is_known_heading(block.text) and not block.lines[0].widest_gap)
    }


def _is_faint(heading: Block, body: Body) -> bool:
    line, text = heading.lines[0], heading.text
    is_named = line.bookmark or is_known_heading(text) or split_number(text)[0]
    return not (is_named or heading.is_in_abstract or is_strong(line, body) or text.isupper())


def _heads(block: Block, following: Block, is_over_heading: bool, body: Body) -> bool:
    text, first = block.text, block.lines[0]
    if is_known_heading(text) and (block.size > body.size + 0.5 or is_reference_heading(text)):
        return True
    if first.bookmark and block.size > body.size - 0.6:
        return True
    if following.column is block.column:
        if following.lines[0].baseline - block.lines[-1].baseline > 3 * max(
            body.leading, block.size
        ):
            return False
    elif (
        block.lines[-1] != block.column.lines[-1]
        or not is_strong(first, body)
        or (block.font != following.font and abs(first.left - block.column.left) > 2)
    ):
        return False
    if is_over_heading:
        return is_known_heading(text) or (following.size <= block.size and text[-1] != ".")
    if is_back_matter(text) and len(following.lines) > 1:
        return True
    opens_paragraph = len(following.lines) > 1 and following.text[0].isupper()
    if _is_faint(block, body) and not (_is_aligned(block) and opens_paragraph):
        return False
    is_small = body.small and is_small_print(following, body.small)
    return bool(is_small) or is_running_text(following, body)


def _is_aligned(heading: Block) -> bool:
    line, column = heading.lines[0], heading.column
    before, after = line.left - column.left, column.right - line.right
    return before < 1.5 * line.size or abs(before - after) < line.size


def chapter_of(heading: str) -> int:
    first = split_number(heading)[0].partition(".")[0]
    return int(first) if first.isdigit() else 0


def is_in_order(heading: Block, current: str, chapter: Block | None, body: Body) -> bool:
    text = heading.text
    if is_reference_heading(current):
        return bool(is_known_heading(text) or _APPENDIX.match(text))
    if is_known_heading(text) or heading.lines[0].bookmark or heading.size > body.size + 0.5:
        return True
    number = chapter_of(text)
    if not number:
        return True
    # Out of sequence, or set like the text, this is an item of a list or a row of a table.
    last, is_subsection = chapter_of(chapter.text) if chapter else 0, "." in split_number(text)[0]
    if heading.font == body.font and not text.isupper() and not is_subsection:
        return False
    is_large_enough = heading.size > body.nearest(heading.size).size - 1.1
    return is_large_enough and (last - is_subsection < number <= last + 2 or not last)
