"""Safe XML parsing, and the text of an element."""

import re
from collections.abc import Container, Iterator
from html import unescape

from lxml import etree

from nlpgen_site.encodings import decode
from nlpgen_site.errors import Refusal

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
    return "" if element is None else " ".join("".join(_pieces(element, leaving_out)).split())


def _pieces(element: Element, leaving_out: Container[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        space = " " if child.tag in _SPACED else ""
        if child.tag not in leaving_out:
            yield space
            yield from _pieces(child, leaving_out)
        yield space + (child.tail or "")
