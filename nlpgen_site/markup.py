"""Texts that are judged, and models' reasoning, as they should be read."""

import re
from unicodedata import bidirectional

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Links and images stay as they are written, so nothing is loaded and nothing is hidden.
# Without the rule for line ends, a paragraph's lines keep their indentation.
_parser = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    .enable(["table", "strikethrough"])
    .disable(["link", "image", "autolink", "reference", "newline"])
)
_LEANINGS = {"L": -1, "R": 1, "AL": 1}


def rendered(markdown: str) -> str:
    """As HTML, in which any HTML of its own is text."""
    tokens = _whole_tables(markdown, _parser.parse(markdown))
    for token in tokens:
        # The content security policy allows no style, by which a table's columns are aligned.
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = "p"  # It is no heading of the page.
        if token.type == "heading_open":
            token.attrSet("class", "title")
        elif token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)  # A list that miscounts is judged as it is.
        elif token.children:
            token.children = [_html('<span class="lines">'), *token.children, _html("</span>")]
    return str(_parser.renderer.render(tokens, _parser.options, {}))


def _whole_tables(markdown: str, tokens: list[Token]) -> list[Token]:
    """Markdown drops cells that have no heading, so a table with any stays as it is written."""
    kept: list[Token] = []
    lines, start = re.split(r"\r\n?|\n", markdown), 0
    for token in tokens:
        start = len(kept) if token.type == "table_open" else start
        kept.append(token)
        if token.type == "table_close":
            source = "\n".join(lines[slice(*kept[start].map or ())])
            cells = "".join(cell.content for cell in kept[start:])
            if sum(map(str.isalnum, cells)) < sum(map(str.isalnum, source)):
                kept[start:] = [Token("code_block", "code", 0, content=source, block=True)]
    return kept


def direction(text: str) -> str:
    """For `dir`. A browser goes by the first letter, but an Arabic post may open with @name."""
    return "rtl" if not text.isascii() and sum(map(_leaning, text[:2000].split())) > 0 else "auto"


def _leaning(word: str) -> int:
    return next(filter(None, map(_LEANINGS.get, map(bidirectional, word))), 0)


def _html(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)
