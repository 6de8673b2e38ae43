"""The paper's title, among the large print of its first page."""

import re
from itertools import takewhile

from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.fonts import is_bold
from pipeline.readers.pdf.headings import is_all_bold
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.paragraphs import run_on, with_hyphens_kept
from pipeline.readers.pdf.wording import is_known_heading, is_section_heading

_NOTE_MARKS = re.compile(r"(?:[∗*⋆†‡§✩☆, ]|\^\S+|\[\d\])+$")
_MASTHEAD = re.compile(
    r"(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions|annals|bulletin) (?:of|on|for)\b"
    r"|(?:(?:original|research|review|regular|short|brief|full.length|open) )*"
    r"(?:article|paper|research|communication|report|access)s?(?: ?\||$)",
    re.I,
)
_LONGEST = 500


def title_of(blocks: list[Block], body: Body, stated: str = "") -> str:
    """`stated` is the title in the PDF's properties, which is as often a file's name."""
    page = [line for block in blocks if block.page == blocks[0].page for line in block.lines]
    groups = [group for group in _groups(page) if _may_be_title(group)]
    large = [group for group in groups if group[0].size >= body.size + 1]
    if not large:
        # A manuscript's title may be only bold.
        above_text = list(takewhile(lambda line: not is_section_heading(line.text), page[:8]))
        large = [
            g for g in groups if is_all_bold(g[0]) and g[0] in above_text and len(_text(g)) > 25
        ][:1]
    confirmed = [g for g in groups if len(_text(g)) > 20 and _bare(_text(g)) == _bare(stated)]
    if not large and not confirmed:
        return ""
    largest = max(large or confirmed, key=lambda group: group[0].size)
    # A journal's name is short, stands above the title, and may be a little larger.
    rivals = [
        group
        for group in large
        if len(_text(largest).split()) <= 5 < len(_text(group).split())
        and group[0].size > 0.88 * largest[0].size
        and group[0].baseline > largest[-1].baseline + 2.5 * largest[0].size
        and _text(group).count(",") < 2
    ]
    confirmed = [g for g in confirmed if g[0].size > 0.6 * largest[0].size]
    return _text([*confirmed, *rivals, largest][0])[:_LONGEST]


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
