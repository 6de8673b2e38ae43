"""Runs prose on across columns, pages and figures, and cuts it where a paragraph ends."""

import re

from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.lines import Line
from pipeline.text.mending import is_unfinished

_LIST_ITEM = re.compile(r"[•▪●◦∙] ?")
_BREAK = re.compile(r"\b([a-z]++)-\n([a-z]+)")
# Authors write these with a hyphen and without.
_PREFIXES = {"anti", "auto", "inter", "intra", "micro", "multi", "non", "post", "pre", "sub"}
_OPEN_HYPHEN = re.compile(r"(?<=\w)- (?!(?:and|or|to|vs|versus)\b)(?=\w)")
_RUNS_ON = re.compile(r"\w[—–]$|https?://\S*[/_-]$|https?:$")


def paragraphs_of(blocks: list[Block]) -> list[str]:
    starts = set(paragraph_starts(blocks))
    paragraphs: list[list[Line]] = []
    for place, block in enumerate(blocks):
        for number, line in enumerate(block.lines):
            if (place, number) in starts:
                paragraphs.append([])
            paragraphs[-1].append(line)
    return list(map(run_on, paragraphs))


def breaks_words(blocks: list[Block]) -> bool:
    """A word processor seldom does, so that a hyphen at a line's end is the word's own."""
    text = "\n".join(line.text for block in blocks for line in block.lines).lower()
    lines, words, breaks = text.count("\n"), set(re.findall(r"\w+", text)), _BREAK.findall(text)
    is_proved = any(head + tail in words and head not in _PREFIXES for head, tail in breaks)
    return lines < 100 or len(breaks) > 0.04 * lines or is_proved


def with_hyphens_kept(text: str) -> str:
    return _OPEN_HYPHEN.sub("-", text)


def run_on(lines: list[Line]) -> str:
    words: list[str] = []
    for line in lines:
        first, *rest = line.text.split(" ")
        if words and _RUNS_ON.search(words[-1]):
            first = words.pop() + first
        words += [first, *rest]
    return " ".join(words)


def paragraph_starts(blocks: list[Block]) -> list[tuple[int, int]]:
    """For each paragraph, the place of its first block, and of its first line in that."""
    starts = []
    above = None
    for place, block in enumerate(blocks):
        for number, line in enumerate(block.lines):
            if above is None or _LIST_ITEM.match(line.text):
                is_new = True
            elif is_unfinished(above[1].text):
                is_new = not number and _fell_short(*above) and line.text[0].isupper()
            elif not number:
                is_indented = line.left - block.column.left > 0.5 * line.size
                is_new = block.column is above[0].column or is_indented or _fell_short(*above)
                is_new = is_new and not line.text[0].islower()
            else:
                is_indented = line.left - above[1].left > 0.5 * line.size
                is_new = line.text[0].isupper() and (is_indented or _fell_short(*above))
            if is_new:
                starts.append((place, number))
            above = (block, line)
    return starts


def _fell_short(block: Block, line: Line) -> bool:
    """Whether the line ended with room to spare for a long word."""
    right = (
        max(other.right for other in block.lines) if len(block.lines) > 2 else block.column.right
    )
    return right - line.right > 6 * line.size
