"""Safe XML parsing, and the text of an element."""

import re
from collections.abc import Container, Iterator
from html import unescape
from itertools import chain

from lxml import etree

from nlpgen_site.encodings import decode
from nlpgen_site.errors import Refusal
from pipeline.readers.mathml import formula_text
from pipeline.text.scripts import CITED, LOWERED, RAISED, spell_out

Element = etree._Element

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*\?>")
_NAMED_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)[A-Za-z]\w{1,30};")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_SPACED = {"p", "s", "lb", "break", "item", "list-item", "label", "title", "term", "def"}


class _NothingOutside(etree.Resolver):
    """With `collect_ids` off, libxml2 would load a DTD whatever `load_dtd` says."""

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string(" ", context)  # type: ignore[call-arg]


def parse_xml(content: bytes, recover: bool = False, name: str = "The file") -> Element:
    """Fetches nothing and expands no outside entity. Tags lose their namespaces."""
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", content)
    text = decode(content, declared[1].decode() if declared else None, name)
    text = _CONTROL.sub(" ", _DECLARATION.sub("", text))
    # A DTD would define &nbsp; and its like, but none is ever loaded.
    text = _NAMED_ENTITY.sub(_as_character_references, text)
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        load_dtd=False,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
        recover=recover,
    )
    parser.resolvers.add(_NothingOutside())
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg.lower():
            raise Refusal("its XML is nested more than 256 levels deep") from error
        if "entity" in error.msg.lower() and "<!ENTITY" in text:
            raise Refusal(f"its XML has an entity that is not expanded: {error.msg}") from error
        raise Refusal(f"its XML is not well-formed: {error.msg}") from error
    if root is None:
        raise Refusal("its XML is not well-formed")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    return root


def _as_character_references(entity: re.Match[str]) -> str:
    characters = unescape(entity[0])
    if characters.endswith(";"):
        return entity[0]
    return "".join(f"&#{ord(character)};" for character in characters)


def text_of(element: Element | None, leaving_out: Container[str] = ()) -> str:
    if element is None:
        return ""
    marked = "".join(_pieces(element, leaving_out))
    # JATS that marks any citation marks them all, where GROBID misses some.
    guesses = RAISED[0] in marked and not element.xpath("boolean(//xref[@ref-type='bibr'])")
    return " ".join(spell_out(marked, guesses).split())


def _pieces(element: Element, leaving_out: Container[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        space = " " if child.tag in _SPACED else ""
        if child.tag == "math":
            yield formula_text(child).strip()
        elif child.tag not in leaving_out and not _is_raised_note_mark(child):
            marks = _marks_around(child)
            yield space + marks[:1]
            yield from _pieces(child, leaving_out)
            yield marks[1:]
        yield space + (child.tail or "")


def _marks_around(element: Element) -> str:
    """JATS and PubMed have a tag for each, where TEI has <hi> and <ref>."""
    kinds = element.get("rend", "").split() if element.tag == "hi" else [element.tag]
    if {"sup", "super", "superscript"}.intersection(kinds):
        return RAISED
    if {"sub", "inf", "subscript"}.intersection(kinds):
        return LOWERED
    return CITED if "bibr" in (element.get("ref-type"), element.get("type")) else ""


def _is_raised_note_mark(element: Element) -> bool:
    """The note is left out, and its number would read as a power."""
    if element.get("ref-type") != "fn":
        return False
    return any(True for _ in chain(element.iterancestors("sup"), element.iter("sup")))
