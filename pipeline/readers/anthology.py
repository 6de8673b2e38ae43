"""The XML that was made from the ACL Anthology's older PDFs."""

import re
from collections import Counter
from html import unescape

from pipeline.readers.document import Document
from pipeline.readers.floats import is_float
from pipeline.readers.identifiers import note_identifiers
from pipeline.readers.markup import Element, text_of
from pipeline.readers.outline import Outline, is_usual_heading
from pipeline.readers.repairs import repaired

# The converter wrote this where a paragraph's last line was empty.
_STRAY_NULL = re.compile(r"(?<![Tt]he)(?<!\bis)(?<!\bbe) null$")


def read_anthology(paper: Element, name: str) -> Document:
    outline = Outline()
    titles = Counter(map(text_of, paper.iter("SectionTitle")))
    running_heads = {text for text, times in titles.items() if times > 2}
    for element in paper.iter("SectionTitle", "Paragraph"):
        text = unescape(text_of(element))  # Quotation marks are escaped twice.
        if element.tag == "Paragraph":
            outline.paragraph(_STRAY_NULL.sub("", text))
        elif not is_float(text) and (text not in running_heads or is_usual_heading(text)):
            outline.heading(text)
    title = unescape(text_of(paper.find("Title")))
    document = Document(name, "anthology", title, repaired(outline.parts), from_print=True)
    note_identifiers(document, f"/anthology/{paper.get('uid')}")
    return document
