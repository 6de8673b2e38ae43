"""Intertextual graphs, in the dialects of NLPeer and of F1000RD."""

import re

from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.itg_nodes import edges, in_reading_order, without_strays
from pipeline.readers.outline import Outline
from pipeline.readers.records import Record, record_at, text_at
from pipeline.readers.repairs import repaired

_PROSE = {"paragraph", "list_item", "p", "list"}
_NOT_PROSE = {
    *("formula", "figure", "table", "media", "footnote", "headnote", "bib_item", "caption"),
    *("label", "fig", "table-wrap", "boxed-text", "ref", "preformat", "disp-formula"),
    *("element_reference", "supplementary-material"),
}
# Graphs that were made with Docling keep its Markdown links.
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\(https?://[^\s()]{1,500}\)")


def read_itg(graph: Record, name: str) -> Document:
    nodes = without_strays(in_reading_order(graph))
    kinds = {text_at(node, "ntype") for node in nodes}
    is_f1000 = bool(kinds & {"article-title", "p"}) and not kinds & {"heading", "paragraph"}
    title_kind, heading_kind = ("article-title", "title") if is_f1000 else ("title", "heading")
    parents = {target: source for source, target in edges(graph, "parent")}
    meta = record_at(graph, "meta")
    document = Document(
        name,
        "itg",
        title=text_at(meta, "title"),
        year=year_in(text_at(meta, "year")),
        licence=text_at(meta, "license"),
        from_print=not is_f1000,
    )
    note_identifiers(document, f"{text_at(meta, 'doi')} {text_at(meta, 'url')}")

    outline = Outline()
    depths: dict[str, int] = {}
    titles, abstracts, in_abstract = set(), set(), False
    for node in nodes:
        key, kind, content = (str(node.get("ix")), text_at(node, "ntype"), text_at(node, "content"))
        number = text_at(record_at(node, "meta"), "section")
        if kind in (title_kind, "article-title"):
            document.title = document.title or content
            titles.add(key)
        elif kind == "abstract":
            outline.heading_at(depths.setdefault(key, 1), "Abstract")
            abstracts.add(key)
            in_abstract = True
            if len(content.split()) > 1:
                outline.paragraph(content)
        elif kind == heading_kind and is_f1000:
            depths[key] = depths.get(parents.get(key, ""), 0) + 1
            outline.heading_at(depths[key], content)
            in_abstract = False
        elif kind == heading_kind:
            outline.heading(content, number)
            in_abstract = False
        elif kind in _PROSE:
            if in_abstract and parents.get(key) in titles and outline.parts:
                outline.close()
                in_abstract = False
            elif not in_abstract and parents.get(key) in abstracts:
                outline.heading_at(1, "Abstract")  # A stray heading came between.
                in_abstract = True
            for text in re.split(r"(?:^|\n)- ", content) if kind == "list" else [content]:
                outline.paragraph(_LINK.sub(lambda link: link[1].replace("\\", ""), text))
        elif kind not in _NOT_PROSE:
            outline.unread(content)
    document.parts = outline.parts if is_f1000 else repaired(outline.parts)
    return document
