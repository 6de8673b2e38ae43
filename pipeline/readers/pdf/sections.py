"""Sorts a PDF's blocks under their headings, and keeps only the prose."""

import re
from dataclasses import dataclass, field, replace

from pipeline.readers.outline import is_main_heading, is_reference_heading, split_number
from pipeline.readers.pdf.blocks import (
    Block,
    is_caption,
    is_running_text,
    is_small_print,
)
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.fonts import is_bold
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.run_ins import after_lead, with_run_ins_apart
from pipeline.readers.pdf.true_headings import chapter_of, heading_places, is_in_order
from pipeline.readers.pdf.wording import (
    IMPRINT,
    is_back_matter,
    is_known_heading,
    is_methods_heading,
    is_section_heading,
    words_of,
)
from pipeline.text.mending import is_unfinished

_FIRST_REFERENCE = re.compile(r"(?:\[1\]|1\.?) ?(?:[A-Z]\. ?[A-Z-]|[A-Z][\w’'-]+,? [A-Z]{1,3}[.,])")


@dataclass
class Section:
    heading: Block | None
    prose: list[Block] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.heading.text if self.heading else ""


def sections_of(blocks: list[Block], body: Body) -> list[tuple[str, list[Block]]]:
    return [(section.name, section.prose) for section in sections_in(blocks, body)]


def sections_in(blocks: list[Block], body: Body) -> list[Section]:
    """Each heading with its prose. Footnotes and tables go, being smaller than the text."""
    blocks = _with_references_last(blocks, body)
    headings = heading_places(blocks, body)
    sections = [Section(None)]
    chapter: Block | None = None
    small = None
    for place, block in enumerate(blocks):
        section = sections[-1]
        is_running = is_running_text(block, body) or (small and is_small_print(block, small))
        if block.is_in_abstract and not block.is_heading:
            section.prose.append(block)
        elif place in headings and is_in_order(block, section.name, chapter, body):
            sections.append(Section(block))
            chapter = block if chapter_of(block.text) else chapter
            if is_section_heading(block.text) or is_reference_heading(block.text):
                small = body.small if is_methods_heading(block.text) else None
        elif is_running and place > len(blocks) / 2 and _opens_references(block):
            name = replace(block.lines[0], text="References")
            sections.append(Section(replace(block, lines=[name]), [block]))
            small = None
        elif is_running and not (IMPRINT.match(block.text) and len(block.lines) < 3):
            if section.name == "Abstract" or (section.heading and section.heading.is_in_abstract):
                sections.append(Section(None))  # An introduction without a heading.
            sections[-1].prose.append(replace(block, is_heading=False))
        elif is_caption(block, body):
            _drop_figure_text(section.prose, block)
    return _with_run_in_headings(sections, body)


def _with_references_last(blocks: list[Block], body: Body) -> list[Block]:
    """References in small print may run across the foot of a page, under both columns' text."""
    for place, heading in enumerate(blocks[:-1]):
        if heading.is_heading and is_reference_heading(heading.text):
            later = blocks[place + 1 :]
            above = [
                block
                for block in later
                if block.page == heading.page
                and block.column.left > heading.column.right
                and block.lines[-1].baseline < heading.lines[0].baseline
                and block.size > later[0].size + 0.3
            ]
            if any(is_running_text(block, body) for block in above):
                moved = set(map(id, above))
                return [*blocks[:place], *above, heading, *(b for b in later if id(b) not in moved)]
    return blocks


def _opens_references(block: Block) -> bool:
    """Some journals print no heading over them."""
    has_second = any(re.match(r"(?:\[2\]|2\.?) ?[A-Z]", line.text) for line in block.lines[1:])
    return bool(_FIRST_REFERENCE.match(block.text)) and (has_second or block.text[0] == "[")


def _drop_figure_text(contents: list[Block], caption: Block) -> None:
    """A figure may quote whole sentences. They stand inset, and cut into an unfinished one."""
    start = len(contents)
    while start and contents[start - 1].column is caption.column and _is_inset(contents[start - 1]):
        start -= 1
    if not 0 < start < len(contents):
        return
    before, first = contents[start - 1], contents[start]
    if (
        before.column is not caption.column
        and is_unfinished(before.text)
        and first.text[0].isupper()
    ):
        del contents[start:]


def _is_inset(block: Block) -> bool:
    return all(line.left > block.column.left + 2 for line in block.lines)


def _with_run_in_headings(sections: list[Section], body: Body) -> list[Section]:
    """Among numbered headings, a bold opening is more often a list's term, which stays."""
    names = [
        section.name
        for section in sections
        if not (section.heading and section.heading.is_in_abstract)
    ]
    is_numbered = sum(bool(split_number(name)[0]) for name in names) > 1
    is_letter = sum(map(is_section_heading, names)) < 3

    def is_heading(words: str, line: Line) -> bool:
        is_own_font = bool(line.lead) and words_of(line.lead) == words_of(words)
        if not is_own_font or not words_of(words)[:1].isupper() or line.lead_font == body.font:
            return False
        if line.is_lead_bookmarked and words.endswith("."):
            return True
        if number := split_number(words)[0]:
            return "." in number and words.endswith(".")
        is_closed = line.text[len(words_of(words)) :].lstrip().startswith((".", ":", "—", "–"))
        if is_back_matter(words) or (is_letter and is_main_heading(words_of(words))):
            return is_closed or is_bold(line.lead_font)
        return (
            not is_numbered and is_bold(line.lead_font) and words.endswith(".") and len(words) > 6
        )

    result = []
    for section in sections:
        result.append(Section(section.heading))
        _end_heading_in_first_line(section)
        for whole in section.prose:
            is_fixed = whole.is_in_abstract or is_reference_heading(section.name)
            for block in [whole] if is_fixed else with_run_ins_apart(whole, is_heading):
                if block.is_heading:
                    result.append(Section(block))
                else:
                    result[-1].prose.append(block)
    return result


def _end_heading_in_first_line(section: Section) -> None:
    """A run-in heading may be longer than a line."""
    if not section.heading or not section.prose or is_known_heading(section.name):
        return
    last, (first, *rest) = section.heading.lines[-1], section.prose[0].lines
    is_full = last.width > 0.85 * section.prose[0].width and is_unfinished(last.text)
    if is_full and first.lead_font == last.font and (opening := after_lead(first, first.lead)):
        section.heading.lines.append(replace(last, text=first.lead))
        section.prose[0] = replace(section.prose[0], lines=[opening, *rest])
