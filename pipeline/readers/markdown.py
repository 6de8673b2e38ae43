"""Markdown."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pipeline.readers.document import Document
from pipeline.readers.floats import CAPTION
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.outline import Outline, is_reference_heading, is_usual_heading, split_number
from pipeline.text.scripts import LOWERED, RAISED, spell_out

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w-]*:.*?)\n(?:---|\.\.\.)[ \t]*\n", re.S)
_FIELD = re.compile(r"^(\w+):[ \t]*[|>]?-?(.*(?:\n[ \t]+.*)*)", re.M)
_NOTE = re.compile(r"^\[\^[^\]\n]+\]:.*$|\[\^[^\]\n]{1,40}\]", re.M)
_SCRIPTS = dict(zip(("<sup>", "</sup>", "<sub>", "</sub>"), RAISED + LOWERED, strict=True))


def read_markdown(text: str, name: str) -> Document:
    front = _FRONT_MATTER.match(text)
    fields = {
        k.lower(): v.strip().strip("\"'") for k, v in _FIELD.findall(front[1] if front else "")
    }
    document = Document(
        name,
        "markdown",
        title=fields.get("title", ""),
        venue=fields.get("venue", ""),
        year=year_in(fields.get("year") or fields.get("date")),
        licence=fields.get("licence") or fields.get("license", ""),
    )
    note_identifiers(document, fields.get("doi", ""))
    blocks = _blocks(text[front.end() :] if front else text)
    if (place := _title_place(blocks, document.title)) is not None:
        document.title = blocks.pop(place)[1]

    outline = Outline()
    outline.abstract([fields.get("abstract", "")])
    # Converters from PDF often give every heading the same level.
    is_flat = len({level for level, _ in blocks if level}) == 1
    in_references = False
    for level, content in blocks:
        if level:
            in_references = is_reference_heading(content)
            if is_flat and split_number(content)[0]:
                outline.heading(content)
            else:
                outline.heading_at(level, content)
        elif not in_references and not CAPTION.match(content) and not content.startswith("$$"):
            outline.paragraph(content)
    document.parts = outline.with_abstract_gathered()
    return document


def without_markup(line: str) -> str:
    return _plain(MarkdownIt("commonmark").parseInline(line)[0])


def _title_place(blocks: list[tuple[int, str]], known_title: str) -> int | None:
    """The first heading, if it opens the file or stands above all the others."""
    headings = [(place, level, text) for place, (level, text) in enumerate(blocks) if level]
    if not headings:
        return None
    (place, level, text), *others = headings
    is_above = bool(others) and all(level < other for _, other, _ in others)
    if is_usual_heading(text) or split_number(text)[0]:
        return None
    return place if is_above or (place == 0 and known_title in ("", text)) else None


def _blocks(text: str) -> list[tuple[int, str]]:
    """Each heading with its level, and each paragraph with 0."""
    tokens = MarkdownIt("commonmark").enable("table").parse(_NOTE.sub("", text))
    blocks = []
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            blocks.append((int(opening.tag[1]), _plain(inline)))
        elif opening.type == "paragraph_open" and (content := _plain(inline)):
            is_bold = inline.content in (f"**{content}**", f"__{content}__")
            blocks.append((2 if is_bold and is_usual_heading(content) else 0, content))
    return blocks


def _plain(inline: Token) -> str:
    pieces = []
    for token in inline.children or []:
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            pieces.append(" ")
        elif token.type == "html_inline" and token.content.lower() in _SCRIPTS:
            pieces.append(_SCRIPTS[token.content.lower()])
        elif token.type == "html_inline" and not _is_formatting(token.content):
            pieces.append(token.content)  # Such as <unk>, which is a word in this field.
    return spell_out("".join(pieces)).strip()


def _is_formatting(tag: str) -> bool:
    return bool(re.match(r"<!--|</?(?:a|b|i|u|em|strong|span|sub|sup|img|code|small)\b", tag))
