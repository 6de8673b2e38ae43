"""What an import says of papers that the first release stored. They never change."""

from pathlib import Path

from nlpgen_site.plurals import counted
from pipeline.corpora.standalone import TABLE_FORMAT
from pipeline.corpora.storing import KnownPaper
from pipeline.models import Corpus, Paper
from pipeline.readers.document import ZONING_FORMAT, Document
from pipeline.readers.layouts import paper_name
from pipeline.text.sections import chosen_by_part

_ADVICE = "The stored paper is unchanged; for the new reading, import into a new corpus"


class EarlierReadings:
    def __init__(self, corpus: Corpus) -> None:
        papers = Paper.objects.filter(corpus__name=corpus.name, infers_sections=False)
        # Tables and the zoning corpus come with their sections, in every version.
        self._papers = papers.exclude(format__in=(TABLE_FORMAT, ZONING_FORMAT))
        self._formats = dict(self._papers.values_list("name", "format"))
        self._exports: set[Path] = set()

    def advice_on_other_text(self, name: str) -> str:
        if name in self._formats:
            return f"An earlier version stored it, and read files differently. {_ADVICE}"
        return "To keep both, give this one another name"

    def note_on_same_text(self, new: Paper, known: KnownPaper, sections: list[str]) -> list[str]:
        """`sections` is by sentence, as the file is read now."""
        if new.name not in self._formats:
            return []
        chosen = self._papers.values_list("chosen_sections", flat=True).get(pk=known.pk)
        by_hand = chosen_by_part(known.outline, chosen or {})
        moved = sum(
            stored.section != sections[index] and stored.part not in by_hand
            for index, stored in known.sentences.items()
        )
        said = list(new.reading_warnings or [])
        if moved:
            said.append(
                f"This version would put {counted(moved, 'sentence')} in another section. "
                f"{_ADVICE}, or set its sections on its page."
            )
        return [f"“{new.name}” is already there. {' '.join(said)}"] if said else []

    def note_on_export(self, document: Document, file: Path) -> list[str]:
        """The records of PubMed's tagged export have other names than the file had."""
        if document.format != "medline" or file in self._exports:
            return []
        self._exports.add(file)
        return [
            f"“{name}” in the corpus seems to be {file.name}, which an earlier version read as one "
            "paper of prose. Runs take it as well as the records, unless you use a new corpus."
            for name in sorted({file.name, paper_name(file)} - {document.name})
            if self._formats.get(name) == "text"
        ]
