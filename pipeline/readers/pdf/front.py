"""The first page: the title, and where the authors end and the paper begins."""

import re
from dataclasses import replace

from pipeline.readers.outline import is_usual_heading, split_number
from pipeline.readers.pdf.blocks import Block, Body
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Line, Page

_ABSTRACT = re.compile(
    r"(?:A ?b ?s ?t ?r ?a ?c ?t|A ?B ?S ?T ?R ?A ?C ?T)(?: ?[:.—–-] ?| (?=[A-Z])|$)"
)
_SHORTEST_ABSTRACT = 250
_FRONT_PAGES = 2
_NOTE_MARKS = "∗⋆†‡§✩☆, "


def clear_article_info(page: Page) -> None:
    """Elsevier sets dates and keywords in a box beside the abstract, too narrow for a column."""
    labels = {line.text.replace(" ", "").lower(): line for line in reversed(page.lines)}
    info, abstract = labels.get("articleinfo"), labels.get("abstract")
    if not info or not abstract or abs(info.baseline - abstract.baseline) > info.size:
        return
    abstract.text = "Abstract"
    top, edge = info.baseline - 1, abstract.left - abstract.size

    def is_past_box(line: Line) -> bool:
        return line.right > edge or is_usual_heading(line.text)

    left = [line for line in page.lines if line.left < edge and line.baseline > top]
    bottom = min((line.baseline for line in left if is_past_box(line)), default=page.height)
    boxed = {id(line) for line in left if line.baseline < bottom - 1}
    page.lines = [line for line in page.lines if id(line) not in boxed]


def title_of(blocks: list[Block], body: Body) -> str:
    first_page = [b for b in blocks if b.page == blocks[0].page and len(b.text) > 8]
    size = max((block.size for block in first_page), default=0)
    if size < body.size + 1:
        return ""
    largest = [block for block in first_page if block.size == size]
    title = " ".join(b.text for b in largest if not is_usual_heading(b.text))
    return title.replace(UNKNOWN_GLYPH, "").rstrip(_NOTE_MARKS)[:500]


def without_front_matter(blocks: list[Block], body: Body) -> list[Block]:
    """The blocks from the abstract on, which gets a heading if it had none."""
    front = [block for block in blocks if block.page < blocks[0].page + _FRONT_PAGES]
    for place, block in enumerate(front):
        if found := _ABSTRACT.match(block.text):
            first, *rest = block.lines
            opening = replace(first, text=first.text[found.end() :])
            lines = [opening, *rest] if opening.text else rest
            run_in = [replace(block, lines=lines, is_heading=False)] if lines else []
            return _from_abstract(block, run_in + blocks[place + 1 :])
    start = next((n for n, block in enumerate(front) if _opens_section(block)), None)
    if start is None:
        return [
            block for block in blocks if block.page > blocks[0].page or not _is_byline(block, body)
        ]
    abstracts = [b for b in front[:start] if len(b.text) > _SHORTEST_ABSTRACT and _is_sentences(b)]
    if not abstracts:
        return blocks[start:]
    opening_text = [block for block in abstracts[1:] if block.size == body.size]
    return _from_abstract(abstracts[0], [abstracts[0], *opening_text, *blocks[start:]])


def _from_abstract(start: Block, blocks: list[Block]) -> list[Block]:
    heading = replace(start, lines=[replace(start.lines[0], text="Abstract")], is_heading=True)
    # An author who is named above the right-hand column comes after the abstract in reading order.
    top = start.lines[0].baseline - 1.5 * start.size
    return [heading, *(b for b in blocks if b.page > start.page or b.lines[-1].baseline > top)]


def _opens_section(block: Block) -> bool:
    is_first = split_number(block.text)[0] in ("1", "I")
    return block.is_heading and (is_first or is_usual_heading(block.text))


def _is_sentences(block: Block) -> bool:
    words = block.text.split()
    return sum(word.islower() for word in words) > 0.6 * len(words)


def _is_byline(block: Block, body: Body) -> bool:
    return block.size > body.size + 3 or not (block.is_heading or _is_sentences(block))
