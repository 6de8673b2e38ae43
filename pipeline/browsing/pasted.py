"""Pasted text. A paper's readers drop titles, captions and the like; here every line is kept."""

import re
from contextlib import suppress
from itertools import pairwise

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document
from pipeline.readers.markdown import without_markup
from pipeline.readers.outline import Outline, is_main_heading, is_usual_heading, split_number
from pipeline.readers.source import Source
from pipeline.text.cleaning import clean
from pipeline.text.mending import continues, is_unfinished

FORMAT = "pasted"
_HEADING_MARK = re.compile(r"#{1,6} ")
_BULLET = re.compile(r"[-*+•] ")
_NUMBERED = re.compile(r"\(?\d{1,2}[.)] ")
_NARROWEST_WRAP = 30


class Pasted(Source):
    def read(self) -> Document:
        with suppress(Refusal):
            if (paper := super().read()).format not in ("text", "markdown"):
                return paper  # XML or JSON, whose lines are no prose.
        return read_pasted(self.path.read_text(encoding="utf-8"), self.name)


def read_pasted(text: str, name: str) -> Document:
    """Only a section's usual heading, such as “Results”, is not a sentence to check."""
    limits.check_length(len(text))
    lines = [clean(line) for line in text.splitlines()]
    lines = [line if any(map(str.isalnum, line)) else "" for line in lines]
    width = _wrap_width(lines)
    blocks = _blocks(lines, width)
    is_markdown = any(map(_HEADING_MARK.match, blocks))
    outline = Outline()
    is_first_under_heading = False
    for block, following in pairwise([*blocks, ""]):
        words = _words(block, is_markdown)
        # A heading with nothing under it would be shown nowhere.
        if _is_heading(block) and following and not _is_heading(following):
            outline.heading_at(1, words)
            is_first_under_heading = True
            continue
        if block.startswith(("# ", "## ")) and not is_first_under_heading:
            outline.close()
        outline.paragraph(words)
        is_first_under_heading = False
    return Document(name, FORMAT, parts=outline.parts, from_print=bool(width))


def _wrap_width(lines: list[str]) -> int:
    """The margin of text that was copied from a page, or 0 if its lines end where they mean to."""
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    cut = [len(line) for line, following in pairs if _is_cut(line, following)]
    return max(cut) if cut and 3 * len(cut) > len(pairs) else 0


def _is_cut(line: str, following: str) -> bool:
    return len(line) > _NARROWEST_WRAP and continues(line, following)


def _blocks(lines: list[str], width: int) -> list[str]:
    blocks: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if not line:
            continue
        starts_anew = _HEADING_MARK.match(line) or _BULLET.match(line) or _NUMBERED.match(line)
        is_full = 0 < 0.8 * width <= len(before)
        if not is_unfinished(before) and _is_heading(line):
            is_full = False
        if (is_full or _is_cut(before, line)) and not (starts_anew or _HEADING_MARK.match(before)):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return [" ".join(block) for block in blocks]


def _is_heading(block: str) -> bool:
    """A claim can open as a heading does, so several words need a number or a mark as well."""
    text = block.lstrip("# ").strip("*_")
    number, words = split_number(text)
    if not is_usual_heading(text) or not words[0].isupper() or words.endswith("."):
        return False
    is_marked = bool(number) or text != block
    return " " not in words or (is_marked and is_main_heading(text) and len(words.split()) <= 4)


def _words(block: str, is_markdown: bool) -> str:
    if mark := _HEADING_MARK.match(block) or _BULLET.match(block):
        block = block[mark.end() :]
    # An image's description is often its caption.
    return without_markup(block.replace("![", "[")) if is_markdown else block
