"""How far an abstract goes: through its labelled parts, and past whatever stands beside it."""

from dataclasses import replace
from itertools import pairwise

from pipeline.readers.outline import split_number
from pipeline.readers.pdf.blocks import Block, is_prose, is_running_text, is_sentences
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.paragraphs import paragraph_starts
from pipeline.readers.pdf.run_ins import with_run_ins_apart
from pipeline.readers.pdf.wording import IMPRINT, KEYWORDS, is_known_heading, place_in_abstract
from pipeline.text.mending import is_unfinished

_LONGEST = 6_000  # Characters.


def with_abstract_marked(blocks: list[Block], body: Body) -> list[Block]:
    """`blocks` start where the abstract does. What is not of it, up to its end, is dropped."""
    abstract: list[Block] = []
    rest: list[Block] = []
    is_closed = False
    for place, whole in enumerate(blocks):
        first = next((block for block in abstract if not block.is_heading), None)
        labels = [block.text for block in abstract if block.is_heading]
        if IMPRINT.match(whole.text):
            is_under = first and abs(whole.column.left - abstract[-1].column.left) < 2 * body.size
            if is_under and KEYWORDS.match(whole.text) and not is_unfinished(abstract[-1].text):
                rest, is_closed = blocks[place + 1 :], True
                break
        elif whole.is_heading and _is_next_label(whole.text, labels, has_text=bool(first)):
            abstract.append(whole)
        elif whole.is_heading and _ends_abstract(whole, abstract, body):
            rest = blocks[place:]
            break
        elif not whole.is_heading and _goes_on(whole, first, abstract, body):
            abstract += with_run_ins_apart(_without_keywords(whole), _is_label)
        elif first and len(whole.lines) > 1 and is_running_text(whole, body):
            rest = blocks[place:]
            break
    abstract, overrun = _within_reason(abstract, rest, body, is_closed)
    return [replace(block, is_in_abstract=True) for block in abstract] + overrun + rest


def _is_label(words: str, _: object) -> bool:
    return words[0].isupper() and bool(place_in_abstract(words))


def _is_next_label(text: str, labels: list[str], has_text: bool) -> bool:
    """The paper's own first heading may have the words of a label, but not in that order."""
    place, places = place_in_abstract(text), set(map(place_in_abstract, labels))
    if not place or text.casefold() in map(str.casefold, labels):
        return False
    if not labels:
        return not has_text
    if places & {"closing", "trailing"}:
        return place in ("closing", "trailing")
    return place != "opening" or "middle" not in places


def _ends_abstract(heading: Block, abstract: list[Block], body: Body) -> bool:
    if heading.size < 0.78 * body.size:
        return False
    is_aside = heading.column.right - heading.column.left < 0.7 * body.width
    if is_known_heading(heading.text) or split_number(heading.text)[0]:
        return not is_aside or heading.size > body.size - 0.5
    has_ended = (
        bool(abstract) and not abstract[-1].is_heading and not is_unfinished(abstract[-1].text)
    )
    return has_ended and not is_aside


def _goes_on(block: Block, first: Block | None, abstract: list[Block], body: Body) -> bool:
    if not first:
        return is_sentences(block) or len(block.lines) > 2
    if abs(block.size - first.size) > 0.3 or block.page > first.page + 2:
        return False
    last = abstract[-1]
    if last.is_heading or place_in_abstract(block.lines[0].lead):
        return True
    if block.font != first.font:
        is_next_column = block.column is not last.column and abs(block.size - first.size) < 0.2
        return is_next_column and is_unfinished(last.text) and block.text[0].islower()
    own = replace(body, font=first.font, size=first.size, width=first.width)
    if is_unfinished(last.text) and (is_prose(block, own) or block.text[0].islower()):
        return True
    is_same_measure = len(block.lines) < 2 or abs(block.width - first.width) < 0.1 * first.width
    return is_prose(block, own) and (is_same_measure or len(first.lines) < 2)


def _without_keywords(block: Block) -> Block:
    for place, (above, line) in enumerate(pairwise(block.lines), 1):
        if IMPRINT.match(line.text) and not is_unfinished(above.text):
            return replace(block, lines=block.lines[:place])
    return block


def _within_reason(
    abstract: list[Block], rest: list[Block], body: Body, is_closed: bool
) -> tuple[list[Block], list[Block]]:
    """The abstract, and what was taken for it only because nothing marks where the paper starts."""
    length = sum(len(block.text) for block in abstract)
    labels = [n for n, block in enumerate(abstract) if block.is_heading]
    if labels and not abstract[labels[0]].is_run_in and (length > _LONGEST or not rest):
        return [], abstract  # These were the paper's own sections.
    if len(labels) == 1 and not abstract[labels[0]].is_run_in:
        return [], abstract
    following = next((block for block in rest if block.is_heading), None)
    is_opening = following and (
        split_number(following.text)[0] or place_in_abstract(following.text) == "opening"
    )
    is_set_apart = not abstract or abstract[0].font != body.font or abstract[0].size != body.size
    is_set_apart = is_set_apart or all(block.width < 0.9 * body.width for block in abstract)
    is_bounded = is_opening or labels or is_set_apart or is_closed
    if is_bounded and length < _LONGEST:
        return abstract, []
    start = labels[-1] + 1 if labels else 0
    for place, line in paragraph_starts(abstract[start:])[1:2]:
        block = abstract[start + place]
        halves = [
            replace(block, lines=block.lines[:line]),
            replace(block, lines=block.lines[line:]),
        ]
        kept = [half for half in halves[:1] if half.lines]
        return abstract[: start + place] + kept, [halves[1], *abstract[start + place + 1 :]]
    return abstract, []
