"""How deep each heading is: by its number, the PDF's bookmarks, or else how it is set."""

from itertools import pairwise
from typing import NamedTuple

from pipeline.readers.outline import is_reference_heading, split_number
from pipeline.readers.pdf.blocks import Block
from pipeline.readers.pdf.fonts import is_bold
from pipeline.readers.pdf.sections import Section
from pipeline.readers.pdf.wording import is_back_matter, is_methods_heading, is_section_heading


class _Style(NamedTuple):
    """The greater is the more prominent."""

    is_displayed: bool
    size: float
    is_capitals: bool
    is_centred: bool
    is_bold: bool
    font: str


def _style_of(heading: Block) -> _Style:
    line, column = heading.lines[0], heading.column
    before, after = line.left - column.left, column.right - line.right
    is_centred = before > 4 * line.size and abs(before - after) < 0.25 * before
    words = split_number(heading.text)[1]
    is_capitals = sum(map(str.isupper, words)) > max(4, 5 * sum(map(str.islower, words)))
    size = round(2 * line.size) / 2
    return _Style(
        not heading.is_run_in, size, is_capitals, is_centred, is_bold(line.font), line.font
    )


def _outranks(above: Block, heading: Block) -> bool:
    # A run-in heading that fills its line looks like one that stands alone.
    if heading.is_run_in and above.font == heading.font and above.lines[-1].text.endswith("."):
        return False
    return _style_of(above)[:5] > _style_of(heading)[:5]


class Nesting:
    def __init__(self, sections: list[Section]) -> None:
        own = [s for s in sections if s.heading and not s.heading.is_in_abstract]
        headings = [s.heading for s in own if s.heading and s.name != "Abstract"]
        main = [heading for heading in headings if is_section_heading(heading.text)]
        self._top = max(map(_style_of, main or headings), default=None)
        tops = [heading for heading in main or headings if _style_of(heading) == self._top]
        self._top_number = next((n for top in tops if (n := split_number(top.text)[0])), "")
        self._top_bookmark = min((top.lines[0].bookmark for top in tops), default=0)
        # Manuscripts often set headings and subheadings alike.
        is_one_style = all(
            self._is_top(h) for h in headings if not is_back_matter(h.text) and not h.is_run_in
        )
        self._is_flat = not self._top_number and (
            is_one_style
            or any(
                self._is_top(above.heading) and self._is_top(below.heading)
                for above, below in pairwise(own)
                if is_section_heading(above.name) and not above.prose
                if not is_section_heading(below.name)
            )
        )
        self._open: list[Block] = []

    def depth_of(self, heading: Block) -> int:
        """Called for each heading in turn. The depth counts from 1."""
        self._open = [*self._parents_of(heading), heading]
        return len(self._open)

    def _is_top(self, heading: Block | None) -> bool:
        if not heading or not self._top:
            return False
        # A long heading fills its line, so whether it is centred does not show.
        is_full = heading.width > 0.7 * (heading.column.right - heading.column.left)
        style = _style_of(heading)
        if is_full:
            style = style._replace(is_centred=self._top.is_centred)
        return style == self._top or style[:5] > self._top[:5]

    def _parents_by_number(self, heading: Block, number: str) -> list[Block]:
        numbers = [split_number(above.text)[0] for above in self._open]
        if places := [n for n, above in enumerate(numbers) if number.startswith(f"{above}.")]:
            return self._open[: places[-1] + 1]
        if not self._top_number[:1].isdigit():
            return self._open[:1]
        # Some authors number their main sections 1.1, 2.1 and so on.
        is_same_chapter = numbers[0].partition(".")[0] == number.partition(".")[0]
        return self._open[:1] if is_same_chapter and not self._is_top(heading) else []

    def _parents_of(self, heading: Block) -> list[Block]:
        text, top = heading.text, self._open[:1]
        if heading.is_in_abstract:
            return top
        if not top or top[0].text == "Abstract" or is_reference_heading(top[0].text):
            return []
        number = split_number(text)[0]
        if "." in number:
            return self._parents_by_number(heading, number)
        if number and self._top_number and number.isdigit() == self._top_number.isdigit():
            return []
        if is_reference_heading(text) or is_back_matter(text):
            return []
        if self._top_bookmark and (depth := heading.lines[0].bookmark):
            if depth <= self._top_bookmark:
                return []
            return top + [h for h in self._open[1:] if 0 < h.lines[0].bookmark < depth]
        if is_methods_heading(text) and not self._top_number and not heading.is_run_in:
            return []
        if self._is_top(heading):
            may_have_parts = is_section_heading(top[0].text) and "intro" not in top[0].text.lower()
            return top if self._is_flat and may_have_parts and not is_section_heading(text) else []
        if not self._is_top(top[0]) and _style_of(top[0]) <= _style_of(heading):
            return []
        return top + [
            above
            for above in self._open[1:]
            if "." in split_number(above.text)[0] or _outranks(above, heading)
        ]
