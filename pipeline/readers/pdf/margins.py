"""Removes what is printed around the text: running heads, page numbers and line numbers."""

import re
from collections import Counter
from itertools import pairwise

from pipeline.readers.outline import is_usual_heading
from pipeline.readers.pdf.lines import Line, Page

_LEADING_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_NUMBER = re.compile(r"\d{1,4}")
_FEWEST_LINE_NUMBERS = 6


def clear_margins(pages: list[Page]) -> None:
    for page in pages:
        _remove_small_numbers(page)
        _remove_line_numbers(page)
    edges = [_edge_lines(page) for page in pages]
    repeats = Counter(key for lines in edges for key in set(map(_likeness, lines)))
    least = 2 if len(pages) < 6 else 3
    furniture = [
        [
            line
            for line in lines
            if (repeats[_likeness(line)] >= least and not is_usual_heading(line.text))
            or (line.text.isdigit() and line.baseline > 0.8 * page.height)
        ]
        for page, lines in zip(pages, edges, strict=True)
    ]
    # A running head may change with the section, but it shares its level with the page number.
    levels = Counter(n for lines in furniture for n in {round(line.baseline) for line in lines})
    for page, lines, found in zip(pages, edges, furniture, strict=True):
        found += [
            line
            for line in lines
            if levels[round(line.baseline)] >= max(least, len(pages) / 2) and _is_alone(line, page)
        ]
        unwanted = set(map(id, found))
        page.lines = [line for line in page.lines if id(line) not in unwanted]


def _is_alone(line: Line, page: Page) -> bool:
    distances = (abs(other.baseline - line.baseline) / line.size for other in page.lines)
    return not any(0.5 < distance < 1.8 for distance in distances)


def _edge_lines(page: Page) -> list[Line]:
    """The lines at the very top and bottom of the page."""
    levels = sorted({round(line.baseline) for line in page.lines})
    outer = levels[:2] + levels[-3:]
    return [
        line
        for line in page.lines
        if round(line.baseline) in outer and not 0.16 < line.baseline / page.height < 0.8
    ]


def _likeness(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 4)


def _remove_small_numbers(page: Page) -> None:
    """In small print, line numbers may share the gutter or even overprint the text."""
    size = max(page.lines, key=lambda line: len(line.text)).size if page.lines else 0
    small = [line for line in page.lines if line.size < 0.7 * size and _NUMBER.fullmatch(line.text)]
    values = {int(line.text) for line in small}
    if sum(value + 1 in values for value in values) >= _FEWEST_LINE_NUMBERS:
        unwanted = set(map(id, small))
        page.lines = [line for line in page.lines if id(line) not in unwanted]


def _remove_line_numbers(page: Page) -> None:
    """Line numbers stand under one another and count up in even steps."""
    stacks: list[list[tuple[Line, int]]] = []
    for line in sorted(page.lines, key=lambda line: line.left):
        if found := _LEADING_NUMBER.match(line.text):
            if not stacks or line.left - stacks[-1][0][0].left > 1.5 * line.size:
                stacks.append([])
            stacks[-1].append((line, int(found[1])))
    for stack in stacks:
        stack.sort(key=lambda entry: entry[0].baseline)
        steps = Counter(after - before for (_, before), (_, after) in pairwise(stack))
        is_even = max(steps[1], steps[5]) >= max(_FEWEST_LINE_NUMBERS - 1, 0.7 * len(stack))
        # A numbered heading may stand among them, but it is out of their sequence.
        values = {number for _, number in stack}
        bare = [line for line, _ in stack if line.text.isdigit()]
        counted = [line for line, n in stack if values & {n - 1, n + 1, n - 5, n + 5}]
        numbers = counted
        if len(bare) > len(stack) / 2:
            taken = {int(line.text) for line in bare}
            gaps = {n for n in values - taken if taken & {n - 1, n + 1}}
            numbers = bare + [line for line, n in stack if n in gaps and line.left < bare[-1].right]
        if is_even and _stands_clear(numbers, page):
            for line in numbers:
                line.text = _LEADING_NUMBER.sub("", line.text, count=1)
    page.lines = [line for line in page.lines if line.text]


def _stands_clear(stack: list[Line], page: Page) -> bool:
    """Unlike the numbers of a list or a table, which have the text's lines above and below."""
    middle = stack[len(stack) // 2]
    x = middle.left + 0.3 * middle.size
    numbered = set(map(id, stack))
    crossing = sum(id(line) not in numbered and line.left <= x < line.right for line in page.lines)
    return crossing <= len(stack) / 3
