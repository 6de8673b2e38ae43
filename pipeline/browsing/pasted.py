"""Pasted text. A paper's readers drop titles, captions and the like; here every line is kept."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from pipeline.readers import limits
from pipeline.readers.document import Document
from pipeline.readers.markdown import without_markup
from pipeline.readers.outline import Outline, is_main_heading, is_usual_heading, split_number
from pipeline.readers.source import Source
from pipeline.text.cleaning import clean
from pipeline.text.hyphens import HyphenMender
from pipeline.text.mending import continues, is_unfinished, tidy_spacing

FORMAT = "pasted"
_HEADING_MARK = re.compile(r"#{1,6} ")
_BULLET = re.compile(r"[-*+•] ")
_NUMBERED = re.compile(r"\(?\d{1,2}[.)] ")
_NAME = re.compile(r"[a-z][a-z-]*[A-Z\d]")
_STOP = re.compile(r"[.!?](?:\W|$)")
_NARROWEST_WRAP = 30


class Pasted(Source):
    notes: Sequence[str] = ()
    """What was guessed, once it has been read."""

    def read(self) -> Document:
        with suppress(Refusal):
            if (paper := super().read()).format not in ("text", "markdown"):
                return paper  # XML or JSON, whose lines are no prose.
        text = self.path.read_text(encoding="utf-8")
        self.notes = _joins_in_words(_blocks(_lines(text)))
        return read_pasted(text, self.name)


def read_pasted(text: str, name: str) -> Document:
    """Only a section's usual heading, such as “Results”, is not a sentence to check."""
    blocks = _joined(_blocks(_lines(text)))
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
    return Document(name, FORMAT, parts=outline.parts)


def _lines(text: str) -> list[str]:
    limits.check_length(len(text))
    lines = map(clean, text.splitlines())
    return [line if any(map(str.isalnum, line)) else "" for line in lines]


def _wrap_width(lines: list[str]) -> int:
    """The margin of text that was copied from a page, or 0 if its lines end where they mean to."""
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    cut = [len(line) for line, following in pairs if _is_cut(line, following)]
    return max(cut) if cut and 3 * len(cut) > len(pairs) else 0


def _is_cut(line: str, following: str) -> bool:
    """A name such as “mBERT” or “word2vec” is written so at the start of a claim too."""
    may_open = _NAME.match(following)
    after = following.upper() if may_open else following
    return len(line) > _NARROWEST_WRAP and continues(line, after)


def _blocks(lines: list[str]) -> list[list[str]]:
    """The lines that belong together. A blank line always parts them."""
    width = _wrap_width(lines)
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
    return [part for block in blocks for part in _unless_a_list(block)]


def _unless_a_list(block: list[str]) -> list[list[str]]:
    """Wrapped prose ends a sentence somewhere, or breaks off where no claim could."""
    has_stop = any(_STOP.search(line) for line in block)
    dangles = any(continues(line, following.upper()) for line, following in pairwise(block))
    return [block] if has_stop or dangles else [[line] for line in block]


def _joined(blocks: list[list[str]]) -> list[str]:
    texts = [" ".join(block) for block in blocks]
    hyphens = HyphenMender(texts)
    return [
        tidy_spacing(hyphens.mend(text)) if len(block) > 1 else text
        for block, text in zip(blocks, texts, strict=True)
    ]


def _joins_in_words(blocks: list[list[str]]) -> list[str]:
    joins = [pair for block in blocks for pair in pairwise(block) if is_unfinished(pair[0])]
    if not joins:
        return []
    before, after = " ".join(joins[0][0].split()[-4:]), " ".join(joins[0][1].split()[:4])
    return [
        f"At {counted(len(joins), 'line break')} the sentence seemed to go on, so the lines were "
        f"joined (“{before} / {after}”). Put a blank line between claims to keep them apart."
    ]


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
