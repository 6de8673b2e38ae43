"""Intertextual graphs, in the dialects of NLPeer and of F1000RD."""

import re

from pipeline.readers.document import Document
from pipeline.readers.floats import is_float
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.outline import Outline, is_usual_heading, split_number
from pipeline.readers.records import Record, record_at, records_at, text_at
from pipeline.readers.repairs import repaired

_PROSE = {"paragraph", "list_item", "p", "list"}
_NOT_PROSE = {
    *("formula", "figure", "table", "media", "footnote", "headnote", "bib_item", "caption"),
    *("label", "fig", "table-wrap", "boxed-text", "ref", "preformat", "disp-formula"),
    *("element_reference", "supplementary-material"),
}


def read_itg(graph: Record, name: str) -> Document:
    nodes = _in_reading_order(graph)
    kinds = {text_at(node, "ntype") for node in nodes}
    is_f1000 = bool(kinds & {"article-title", "p"}) and not kinds & {"heading", "paragraph"}
    title_kind, heading_kind = ("article-title", "title") if is_f1000 else ("title", "heading")
    parents = {target: source for source, target in _edges(graph, "parent")}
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
            is_real = number or is_usual_heading(content) or split_number(content)[0]
            if is_real or not (is_float(content) or _is_author(content, meta)):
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
                outline.paragraph(text)
        elif kind not in _NOT_PROSE:
            outline.unread(content)
    document.parts = outline.parts if is_f1000 else repaired(outline.parts)
    return document


def _is_author(heading: str, meta: Record) -> bool:
    return len(heading.split()) > 1 and heading in str(meta.get("authors"))


def _edges(graph: Record, kind: str) -> list[tuple[str, str]]:
    return [
        (str(edge.get("src_ix")), str(edge.get("tgt_ix")))
        for edge in records_at(graph, "edges")
        if edge.get("etype") == kind
    ]


def _in_reading_order(graph: Record) -> list[Record]:
    """Follows each chain of `next` edges. Nodes outside any chain keep their place in the file."""
    listed = records_at(graph, "nodes")
    places = {str(node.get("ix")): place for place, node in enumerate(listed)}
    following = {
        places[source]: places[target]
        for source, target in _edges(graph, "next")
        if source in places and target in places
    }
    followers = set(following.values())
    ranks: dict[int, int] = {}
    starts = [place for place in following if place not in followers]
    for start in [*sorted(starts), *sorted(following)]:
        place: int | None = start
        while place is not None and place not in ranks:
            ranks[place] = len(ranks)
            place = following.get(place)
    keys, rank = [], -1
    for place in range(len(listed)):
        rank = ranks.get(place, rank)
        keys.append((rank, place not in ranks, place))
    return [listed[place] for *_, place in sorted(keys)]
