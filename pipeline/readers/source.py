"""One paper or sentence table that has been found, but not yet read."""

from dataclasses import dataclass
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.archives import Unpacked
from pipeline.readers.document import Document
from pipeline.readers.formats import read_paper
from pipeline.readers.identifiers import note_name
from pipeline.readers.layouts import add_nlpeer_metadata, is_nlpeer
from pipeline.text.cleaning import clean

_TEXT_FIELDS = ("name", "title", "venue", "licence", "doi", "arxiv_id", "anthology_id")


@dataclass(slots=True)
class Source:
    origin: str
    """Where it came from, in the user's terms: `papers.zip/acl/P17-1001.pdf`."""
    path: Path
    name: str = ""
    is_table: bool = False
    span: tuple[int, int] | None = None
    """The offset and length of its piece of a file that holds many papers."""
    fault: str = ""
    """Why it cannot be read, if that showed while it was being found."""
    archive: Unpacked | None = None
    """Keeps `path` on disk."""

    def read(self) -> Document:
        """A Refusal gives the cause alone, for the caller to put after `origin`."""
        if self.fault:
            raise Refusal(self.fault)
        try:
            content, suffix = self._content(), self.path.suffix.lower()
            if self.span:
                suffix = ".xml" if content.startswith(b"<") else ".json"
            document = read_paper(content, self.name, suffix)
            if is_nlpeer(self.path):
                add_nlpeer_metadata(document, self.path)
        except OSError as error:
            raise Refusal(f"it could not be read: {error.strerror}") from error
        length = sum(len(text) for part in document.parts for text in part.paragraphs)
        if not length:
            raise Refusal("it has no abstract and no body text")
        limits.check_length(length)
        note_name(document)
        for field in _TEXT_FIELDS:
            setattr(document, field, clean(getattr(document, field)))
        return document

    def _content(self) -> bytes:
        offset, size = self.span or (0, self.path.stat().st_size)
        with self.path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
            limits.check_size(size, limits.LARGEST_PDF if is_pdf else limits.LARGEST_FILE)
            file.seek(offset)
            return file.read(size)
