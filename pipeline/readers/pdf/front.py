"""The first page: where the authors end, what the abstract is, and where the paper begins."""

import re
from dataclasses import replace

from pipeline.readers.outline import is_usual_heading, split_number
from pipeline.readers.pdf.abstract import with_abstract_marked
from pipeline.readers.pdf.blocks import Block, is_caption, is_sentences
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.lines import Line, Page
from pipeline.readers.pdf.wording import KEYWORDS, WORD_COUNT, is_section_heading, place_in_abstract

_ABSTRACT = re.compile(
    r"(?:A ?b ?s ?t ?r ?a ?c ?t|A ?B ?S ?T ?R ?A ?C ?T)"
    rf"(?:{WORD_COUNT})?(?: ?[:.—–|-] ?| (?=[A-Z])|$)|abstract$"
)
_SUMMARY = re.compile(r"(?:Summary|SUMMARY)(?: ?[:.—–|-] ?|$)")
_NOTICE = re.compile(
    r"©|@|creative commons|copyright|open.access (?:article|archive)|all rights reserved"
    r"|cite this|correspond(?:ence|ing author)|contributed equally|terms (?:of use|and cond)",
    re.I,
)
_SHORTEST_ABSTRACT = 150
_LONGEST_UNHEADED = 3_500
_FRONT_PAGES = 4


def clear_article_info(page: Page) -> None:
    """Dates and keywords may stand in a box beside the abstract, too narrow for a column."""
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


def without_front_matter(blocks: list[Block], body: Body) -> list[Block]:
    """The blocks from the abstract on, which gets a heading if it had none."""
    front = [block for block in blocks if block.page < blocks[0].page + _FRONT_PAGES]
    start = next((n for n, block in enumerate(front) if _opens_section(block, body)), len(front))
    for heading, among in ((_ABSTRACT, front), (_SUMMARY, front[: start + 1])):
        for place, block in enumerate(among):
            if found := heading.match(block.lines[0].text):
                return _from_abstract(block, _after(found, block) + blocks[place + 1 :], body)
    first = next(
        (n for n, block in enumerate(front[:start]) if _may_be_abstract(block, body)), None
    )
    if first is not None:
        is_short = sum(len(block.text) for block in front[first:start]) < _LONGEST_UNHEADED
        is_before_heading = start < len(front) and is_short and _opens_paper(front[start])
        is_before_keywords = any(KEYWORDS.match(block.text) for block in front[first : first + 3])
        if is_before_heading or is_before_keywords or not _is_set_as_body(front[first], body):
            return _from_abstract(front[first], blocks[first:], body)
        return blocks[first:]
    if start < len(front):
        # The first heading may be that of a structured abstract with no title of its own.
        marked = _from_abstract(front[start], blocks[start:], body)
        labels = [block for block in marked if block.is_heading and block.is_in_abstract]
        return marked if len(labels) > 2 else blocks[start:]
    return [block for block in blocks if block.page > blocks[0].page or not _is_byline(block, body)]


def _after(heading: re.Match[str], block: Block) -> list[Block]:
    first, *rest = block.lines
    opening = replace(first, text=first.text[heading.end() :], lead=first.lead[heading.end() :])
    lines = [opening, *rest] if opening.text else rest
    is_label = bool(place_in_abstract(" ".join(line.text for line in lines)))
    return [replace(block, lines=lines, is_heading=is_label)] if lines else []


def _from_abstract(start: Block, blocks: list[Block], body: Body) -> list[Block]:
    heading = replace(start, lines=[replace(start.lines[0], text="Abstract")], is_heading=True)
    # An author who is named above the right-hand column comes after the abstract in reading order.
    top = start.lines[0].baseline - 1.5 * start.size
    below = [
        block
        for block in blocks
        if block.page > start.page
        or block.lines[-1].baseline > top
        or (abs(block.size - body.size) < 0.2 and len(block.lines) > 1 and is_sentences(block))
    ]
    return [heading, *with_abstract_marked(below, body)]


def _opens_section(block: Block, body: Body) -> bool:
    is_first = split_number(block.text)[0] in ("1", "I") and block.size > body.size - 1.1
    is_named = is_section_heading(block.text) and not _NOTICE.search(block.text)
    # An author's first address has the number 1 too.
    return block.is_heading and (is_named or (is_first and "," not in block.text))


def _opens_paper(heading: Block) -> bool:
    return bool(split_number(heading.text)[0]) or place_in_abstract(heading.text) == "opening"


def _may_be_abstract(block: Block, body: Body) -> bool:
    text = block.text
    is_aside = block.width < 0.6 * body.width or block.size < 0.7 * body.size
    is_long = len(text) > _SHORTEST_ABSTRACT or bool(place_in_abstract(block.lines[0].lead))
    if is_aside or not is_long or _NOTICE.search(text[:300]) or is_caption(block, body):
        return False
    return is_sentences(block) and "." in text


def _is_set_as_body(block: Block, body: Body) -> bool:
    if place_in_abstract(block.lines[0].lead):
        return False
    is_same_measure = abs(block.width - body.width) < 0.08 * body.width
    return block.font == body.font and abs(block.size - body.size) < 0.2 and is_same_measure


def _is_byline(block: Block, body: Body) -> bool:
    return block.size > body.size + 3 or not (block.is_heading or is_sentences(block))
