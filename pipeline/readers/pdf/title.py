"""The paper's title, among the large print of its first page."""

import re
from collections.abc import Sequence
from itertools import takewhile

from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.fonts import is_bold
from pipeline.readers.pdf.headings import WORD, is_all_bold
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.paragraphs import run_on, with_hyphens_kept
from pipeline.readers.pdf.run_ins import after_lead
from pipeline.readers.pdf.wording import is_known_heading, is_section_heading

_NOTE_MARKS = re.compile(r"(?:[∗*⋆†‡§✩☆, ]|\^\S+|\[\d\])+$")
_MASTHEAD = re.compile(
    r"(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions|annals|bulletin) (?:of|on|for)\b"
    r"|(?:(?:original|research|review|regular|short|brief|full.length|open) )*"
    r"(?:article|paper|research|communication|report|access)s?(?: ?\||$)",
    re.I,
)
_VOLUME = re.compile(r",? (?:[Vv]ol\w*\.? )?\(?\d+\)?[,;:]? ?\(?\d")
_LONGEST = 500


def title_of(blocks: list[Block], body: Body, stated: str = "", printed: Sequence[str] = ()) -> str:
    """`stated` is the title in the PDF's properties, which is as often a file's name.

    `printed` is the text of the first pages' lines, running heads included.
    """
    first = [block for block in blocks if block.page == blocks[0].page]
    page = [_without_side_note(line) for block in first for line in block.lines]
    groups = [g for g in _groups(page) if _may_be_title(g) and not _is_cited(g, printed)]
    large = [group for group in groups if group[0].size >= body.size + 1]
    if not large:
        # A manuscript's title may be only bold, or in capitals.
        above_text = list(takewhile(lambda line: not is_section_heading(line.text), page[:8]))
        long = [group for group in groups if group[0] in above_text and len(_text(group)) > 25]
        bold = [group for group in long if is_all_bold(group[0])]
        large = (bold or [group for group in long if _text(group).isupper()])[:1]
    confirmed = [g for g in groups if len(_text(g)) > 20 and _bare(_text(g)) == _bare(stated)]
    if not large and not confirmed:
        return ""
    largest = max(large or confirmed, key=lambda group: group[0].size)
    is_short = _is_short(largest)
    # A journal's name is short, stands above the title, and may be a little larger.
    rivals = [
        group
        for group in large
        if is_short
        and not _is_short(group)
        and group[0].size > 0.88 * largest[0].size
        and group[0].baseline > largest[-1].baseline + 2.5 * largest[0].size
        and _text(group).count(",") < 2
    ]
    # A cover sheet prints the title small, under a label. The properties may name the volume.
    confirmed = [
        group
        for group in confirmed
        if group[0].size > 0.6 * largest[0].size
        or (is_short and not _is_short(group) and not _MASTHEAD.match(_text(group)))
    ]
    return _text([*confirmed, *rivals, largest][0])[:_LONGEST]


def _without_side_note(line: Line) -> Line:
    """A badge or a name in the margin may stand level with the title."""
    is_beside = line.widest_gap and 0 < len(line.lead.split()) < 4
    return (after_lead(line, line.lead) if is_beside else None) or line


def _is_cited(group: list[Line], printed: Sequence[str]) -> bool:
    """A journal's name is printed again before its volume and year."""
    name = _text(group)
    return any(text.startswith(name) and _VOLUME.match(text, len(name)) for text in printed)


def _is_short(group: list[Line]) -> bool:
    return len(WORD.findall(_text(group))) <= 5


def _groups(lines: list[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1] if groups else None
        is_alike = (
            above
            and abs(above.size - line.size) < 0.3
            and is_bold(above.font) == is_bold(line.font)
        )
        if above and is_alike and 0 < line.baseline - above.baseline < 2.5 * line.size:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _may_be_title(group: list[Line]) -> bool:
    text = _text(group)
    is_label = is_known_heading(text) or (_MASTHEAD.match(text) and len(text.split()) < 12)
    return len(text) > 8 and len(group) < 9 and not is_label


def _text(group: list[Line]) -> str:
    return _NOTE_MARKS.sub("", with_hyphens_kept(run_on(group)).replace(UNKNOWN_GLYPH, ""))


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
