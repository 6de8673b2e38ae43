"""An intertextual graph's nodes: their order, and those that a PDF parser typed wrongly."""

import re

from pipeline.readers.floats import is_float
from pipeline.readers.outline import is_usual_heading, split_number
from pipeline.readers.records import Record, record_at, records_at, text_at
from pipeline.text.mending import is_unfinished

_ADDRESS = re.compile(r"[\w}] ?@[\w-]+\.\w")
_LONGEST_BYLINE = 200


def edges(graph: Record, kind: str) -> list[tuple[str, str]]:
    return [
        (str(edge.get("src_ix")), str(edge.get("tgt_ix")))
        for edge in records_at(graph, "edges")
        if edge.get("etype") == kind
    ]


def in_reading_order(graph: Record) -> list[Record]:
    """Follows each chain of `next` edges. Nodes outside any chain keep their place in the file."""
    listed = records_at(graph, "nodes")
    places = {str(node.get("ix")): place for place, node in enumerate(listed)}
    following = {
        places[source]: places[target]
        # Where a first section has no heading, the title has two edges. The first is the true one.
        for source, target in reversed(edges(graph, "next"))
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


def without_strays(nodes: list[Record]) -> list[Record]:
    """Leaves out captions typed as paragraphs, and authors typed as headings."""
    floats = (node for node in nodes if text_at(node, "ntype") in ("figure", "table"))
    captions = {text_at(record_at(node, "meta"), "caption").strip() for node in floats}
    nodes = [node for node in nodes if not _paragraph(node) or _paragraph(node) not in captions]
    strays = set()
    for place, node in enumerate(nodes):
        if not _is_doubtful_heading(node):
            continue
        before, after = ("".join(map(_paragraph, nodes[n : n + 1])) for n in (place - 1, place + 1))
        if _is_byline(after):
            strays |= {place, place + 1}
        elif is_float(text_at(node, "content")) or _is_one_sentence(before, after):
            strays.add(place)
    return [node for place, node in enumerate(nodes) if place not in strays]


def _paragraph(node: Record) -> str:
    return text_at(node, "content").strip() if text_at(node, "ntype") == "paragraph" else ""


def _is_doubtful_heading(node: Record) -> bool:
    if text_at(node, "ntype") != "heading" or text_at(record_at(node, "meta"), "section"):
        return False
    text = text_at(node, "content")
    return not is_usual_heading(text) and not split_number(text)[0]


def _is_byline(text: str) -> bool:
    return len(text) < _LONGEST_BYLINE and is_unfinished(text) and bool(_ADDRESS.search(text))


def _is_one_sentence(before: str, after: str) -> bool:
    return bool(before) and is_unfinished(before) and after[:1].islower()
