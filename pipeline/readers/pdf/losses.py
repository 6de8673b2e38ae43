"""What the reader knows that it missed, in words for the PI."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from nlpgen_site.plurals import counted
from pipeline.readers.outline import is_reference_heading
from pipeline.readers.pdf.blocks import Block, is_caption, is_sentences
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Page
from pipeline.readers.pdf.sections import Section
from pipeline.readers.pdf.wording import is_back_matter
from pipeline.text.mending import is_unfinished

_DAMAGED_WORD = re.compile(
    rf"[a-z]{UNKNOWN_GLYPH}[a-z]|{UNKNOWN_GLYPH}[a-z]{{2,}}+(?!{UNKNOWN_GLYPH})"
)
_DAMAGED_NUMBER = re.compile(rf"\d{UNKNOWN_GLYPH}|{UNKNOWN_GLYPH}\d")
_CITED_WORK = re.compile(r"\b(?:19|20)\d\d\b|\bdoi\b|\b[A-Z]\.")
_FEWEST_NUMBERS = 5
_MOST_UNREAD = 0.01  # For each word.
_MOST_LEFT_OUT = 0.02
_FEWEST_WORDS = 100


def unread_glyphs(sections: list[Section]) -> list[str]:
    """A few signs in formulas are no cause for alarm, and the text shows where they were."""
    blocks = _prose_of(sections)
    damaged = [block for block in blocks if UNKNOWN_GLYPH in block.text]
    count = sum(block.text.count(UNKNOWN_GLYPH) for block in damaged)
    words = [word for block in damaged for word in block.text.split() if UNKNOWN_GLYPH in word]
    cut = [word for word in words if _DAMAGED_WORD.search(word)]
    numbers = [word for word in words if _DAMAGED_NUMBER.search(word)]
    is_common = count > _MOST_UNREAD * sum(len(block.text.split()) for block in blocks)
    if len(set(cut)) < 2 and len(numbers) < _FEWEST_NUMBERS and not is_common:
        return []
    examples = ", ".join(
        f"“{word[:30]}”" for word in list(dict.fromkeys(cut + numbers + words))[:3]
    )
    return [
        f"{counted(count, 'character')} on {_pages(block.page for block in damaged)} could not be "
        "read, because the PDF’s fonts do not name them. "
        f"Each is shown as {UNKNOWN_GLYPH}: {examples}."
    ]


def scanned_pages(pages: list[Page], sections: list[Section]) -> list[str]:
    """After the last of the prose, a picture is a figure."""
    prose = _prose_of(sections)
    last = max((block.page for block in prose), default=0)
    scans = [n for n, page in enumerate(pages[: last + 1]) if page.is_scan]
    read = [n for n in scans if len(pages[n].lines) > 5]
    warnings = []
    if read:
        warnings.append(f"The text of {_pages(read)} comes from OCR, so words may be misread.")
    if unread := set(scans) - set(read):
        warnings.append(f"Nothing was read from {_pages(unread)}, where there is only a picture.")
    return warnings


def prose_left_out(blocks: list[Block], sections: list[Section], body: Body) -> list[str]:
    kept, lost = prose_kept_and_lost(blocks, sections, body)
    share = lost.total() / max(1, kept + lost.total())
    if share < _MOST_LEFT_OUT or lost.total() < _FEWEST_WORDS:
        return []
    return [
        f"About {share:.0%} of the prose ({lost.total():,} words, on {_pages(lost)}) was left out, "
        "because it is not set like the running text. It may be boxes, notes or part of the paper."
    ]


def prose_kept_and_lost(
    blocks: list[Block], sections: list[Section], body: Body
) -> tuple[int, Counter[int]]:
    """The words kept, and by page those of dropped paragraphs that nothing accounts for."""
    prose = _prose_of(sections)
    kept = {(block.page, line.left, line.baseline) for block in prose for line in block.lines}
    names = {(s.heading.page, s.heading.lines[0].baseline): s.name for s in sections if s.heading}
    lost: Counter[int] = Counter()
    name, caption = "", None
    for block in blocks:
        if (place := (block.page, block.lines[0].baseline)) in names:
            name, caption = names[place], None
        if is_caption(block, body):
            caption = block
        elif (block.page, block.lines[-1].left, block.lines[-1].baseline) in kept:
            continue
        elif _is_paragraph(block, body) and not _is_accounted_for(block, name, caption, body):
            lost[block.page] += len(block.text.split())
    return sum(len(block.text.split()) for block in prose), lost


def _prose_of(sections: list[Section]) -> list[Block]:
    return [b for s in sections if not is_reference_heading(s.name) for b in s.prose]


def _is_paragraph(block: Block, body: Body) -> bool:
    if len(block.lines) < 3 or sum(line.has_cells for line in block.lines) > len(block.lines) / 2:
        return False
    is_references = len(_CITED_WORK.findall(block.text)) > 0.6 * len(block.lines)
    return block.width > 0.6 * body.width and is_sentences(block) and not is_references


def _is_accounted_for(block: Block, heading: str, caption: Block | None, body: Body) -> bool:
    """As a title, a pull quote, a float, a footnote or the small print at the back."""
    is_small, is_at_back = block.size < body.size - 0.5, is_reference_heading(heading)
    if block.size > body.size + 2.5 or (is_small and (is_at_back or is_back_matter(heading))):
        return True
    if caption and block.page - caption.page < 2:
        is_its_rest = is_unfinished(caption.text) and block.text[0].islower()
        is_alike = abs(block.size - caption.size) < 0.6 and (block.font != body.font or is_its_rest)
        if is_alike or is_at_back or (is_small and not _is_passage_of_text(block, body)):
            return True
    return is_small and block.column.lines[-1].baseline - block.lines[0].baseline < 12 * block.size


def _is_passage_of_text(block: Block, body: Body) -> bool:
    """Unlike a table or its notes, it runs on in the text's own font and measure."""
    is_same_measure = abs(block.width - body.width) < 0.05 * body.width
    return len(block.lines) >= 10 and block.font == body.font and is_same_measure


def _pages(places: Iterable[int]) -> str:
    numbers = sorted({place + 1 for place in places})
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    spans = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return (
        f"page{'s' * (len(numbers) > 1)} {', '.join(spans[:8])}{' and others' * (len(spans) > 8)}"
    )
