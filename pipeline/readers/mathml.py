"""A MathML formula as one line of text."""

import re
from itertools import count

from lxml import etree

from pipeline.text.scripts import lowered, raised

_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none", "mprescripts"}
_APPLIES = "\u2061"
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_RELATIONS = set("=<>≤≥≠≈∼≡∈→±×")
_ACCENTS = {
    **dict.fromkeys(".˙·⋅\u0307", "\u0307"),
    **dict.fromkeys("¯‾―_-−\u0304\u0305", "\u0304"),
    **dict.fromkeys("^ˆ\u0302", "\u0302"),
    **dict.fromkeys("~˜∼\u0303", "\u0303"),
    **dict.fromkeys("→\u20d7", "\u20d7"),
}


def formula_text(element: etree._Element) -> str:
    if element.tag in _UNSEEN:
        return ""
    if not len(element):
        text = " ".join((element.text or "").translate(_INVISIBLE_OPERATORS).split())
        is_spaced = element.tag in ("mtext", "mspace") or text in _RELATIONS
        is_word = element.tag != "mtext" or " " in (element.text or "").replace("\xa0", " ")
        return f" {text} " if is_spaced and is_word else text
    pieces = [formula_text(child) for child in element]
    match element.tag, [piece.strip() for piece in pieces]:
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, above]:
            return base + raised(above)
        case "msub" | "munder", [base, below]:
            return base + lowered(below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + lowered(below) + raised(above)
        case "mmultiscripts", [base, *scripts]:
            tags = [child.tag for child in element][1:]
            cut = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
            return _in_pairs(scripts[cut + 1 :]) + base + _in_pairs(scripts[:cut])
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(_in_a_row(list(element), pieces).strip())}"
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{_grouped(base)}"
        case "mfenced", inside:
            return element.get("open", "(") + ", ".join(inside) + element.get("close", ")")
        case "mtable" | "mtr", inside:
            return ("; " if element.tag == "mtable" else " ").join(inside)
    return _in_a_row(list(element), pieces)


def _in_a_row(children: list[etree._Element], pieces: list[str]) -> str:
    """A space or brackets part what would read as one: x_i y, sin x, 2(1/3) and (√2)x."""
    text, is_after_function = "", False
    for child, piece, place in zip(children, pieces, count(1)):
        opens, closes = text[-1:].isalnum(), "".join(pieces[place : place + 2])[:1].isalnum()
        kind = _unwrapped(child).tag
        if (kind == "mfrac" and opens) or (kind in ("mfrac", "msqrt", "mroot") and closes):
            piece = f"({piece})"
        runs_on = piece[:1].isalnum() and (is_after_function or re.search(r"[_^]\w+$", text[-40:]))
        text += f" {piece}" if runs_on else piece
        is_after_function = child.text == _APPLIES
    return text


def _unwrapped(element: etree._Element) -> etree._Element:
    is_wrapper = element.tag in ("mrow", "mstyle") and len(element) == 1
    return _unwrapped(element[0]) if is_wrapper else element


def _in_pairs(scripts: list[str]) -> str:
    return "".join((raised if place % 2 else lowered)(text) for place, text in enumerate(scripts))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|[^\W\d]\w*|\([^()]*\)", text) else f"({text})"
