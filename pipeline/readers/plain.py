"""Plain text, whether wrapped at a margin or with a paragraph to a line."""

import re
from statistics import median

from pipeline.readers.document import Document
from pipeline.readers.floats import CAPTION, is_float
from pipeline.readers.outline import Outline, is_reference_heading, is_usual_heading, split_number
from pipeline.text.mending import is_unfinished

_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\S)")
_RULE = re.compile(r"[-=_*~ ]{3,}")
_LIST_ITEM = re.compile(r"[-*•] ")
_WIDEST_WRAP = 130


def read_plain(text: str, name: str) -> Document:
    lines = [" ".join(line.split()) for line in _without_rows(text.splitlines())]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    blocks = _blocks(lines)
    document = Document(name, "text", from_print=_is_wrapped(lines))
    has_headings = any(is_heading for is_heading, _ in blocks)
    if has_headings and len(blocks) > 1 and _is_title(first := blocks[0][1]):
        document.title = first
        del blocks[0]

    outline = Outline()
    in_references = False
    for is_heading, content in blocks:
        if has_headings and CAPTION.match(content) and is_float(content):
            continue
        if is_heading:
            in_references = is_reference_heading(content)
            outline.heading(content.rstrip(":"))
        elif not in_references:
            outline.paragraph(content)
    document.parts = outline.with_abstract_gathered()
    return document


def _without_rows(lines: list[str]) -> list[str]:
    """Tabs mark a table's rows, unless a converter has put them between all the words."""
    kept = [line for line in lines if line.strip().count("\t") < 2 or not is_unfinished(line)]
    return kept if 2 * sum(map(len, kept)) > sum(map(len, lines)) else lines


def _is_title(text: str) -> bool:
    is_section = is_usual_heading(text) or split_number(text)[0]
    return len(text) < 250 and not text.endswith(".") and not is_section


def _is_wrapped(lines: list[str]) -> bool:
    long_lines = [line for line in lines if len(line) > 30]
    if not long_lines or median(map(len, long_lines)) > _WIDEST_WRAP:
        return False
    return 3 * sum(map(is_unfinished, long_lines)) > len(long_lines)


def _blocks(lines: list[str]) -> list[tuple[bool, str]]:
    """Each heading or paragraph, with whether it is a heading."""
    is_wrapped = _is_wrapped(lines)
    blocks: list[tuple[bool, list[str]]] = []
    is_open = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if run_in := _RUN_IN_ABSTRACT.match(line):
            blocks += [(True, ["Abstract"]), (False, [line[run_in.end() :]])]
            is_open = True
        elif not line:
            is_open = False
        elif _is_heading(line, blocks[-1][1][-1] if is_open else "", following):
            blocks.append((True, [line]))
            is_open = False
        elif is_open and (is_wrapped or line[0].islower()) and not _LIST_ITEM.match(line):
            blocks[-1][1].append(line)
        else:
            blocks.append((False, [_LIST_ITEM.sub("", line[:2]) + line[2:]]))
            is_open = True
    return [(is_heading, " ".join(block)) for is_heading, block in blocks]


def _is_heading(line: str, previous: str, following: str) -> bool:
    number, words = split_number(line)
    if is_usual_heading(line):
        return (words[0].isupper() and not line.endswith(".")) or not previous
    if len(words.split()) > 12 or not words[:1].isupper() or line.endswith(tuple(".,;:-!")):
        return False
    if following[:1].islower() or (previous and is_unfinished(previous)):
        return False
    if number:
        return sum(map(str.isdigit, words)) < 5
    stands_alone = not previous and not following
    return stands_alone and len(words.split()) <= 8 and not re.search(r"[@=,.?]", line)
