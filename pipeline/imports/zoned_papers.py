"""Reads the files of Teufel's corpus, each a whole paper with one label on every sentence."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.storing import IncomingPaper, IncomingSentence, store_paper
from pipeline.imports.summary import Summary
from pipeline.models import Corpus, Paper
from pipeline.readers.source import Source
from pipeline.readers.sources import find_sources
from pipeline.schemes.answers import from_cell
from pipeline.schemes.module import Kind, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, Votes, vote

SUFFIX = ".annot"


def zoned_files(path: Path, scheme: Scheme) -> list[Source]:
    """Empty if `path` has none. An archive is unpacked only if the scheme could take them."""
    if [module.kind for module in scheme.modules] == [Kind.CHOICE]:
        return [source for source in find_sources([path]) if source.path.suffix == SUFFIX]
    if path.suffix == SUFFIX or any(path.glob(f"*{SUFFIX}")):
        raise Refusal(
            f"The labels of {SUFFIX} files need a scheme of one choice module, and {scheme.name} "
            "is not one. Name the scheme that they follow."
        )
    return []


class ZonedFile:
    def __init__(self, source: Source, module: Module) -> None:
        from pipeline.readers.zoning import read_zoned_paper

        if source.fault:
            raise Refusal(source.fault)
        self._read = read = read_zoned_paper(source.path)
        labelled = [
            IncomingSentence(s.index + 1, s.index, "", s.text, partial(dict, _votes(module, zone)))
            for s, zone in zip(read.extraction.sentences, read.zones, strict=True)
            if zone
        ]
        if not labelled:
            raise Refusal("it has no labelled sentence")
        self.paper = IncomingPaper(read.document.name, source.origin, labelled)
        self.unlabelled = len(read.zones) - len(labelled)

    def store_text(self, corpus: Corpus) -> None:
        """With its title, headings and paragraphs, which a table of labels would not have."""
        document, extraction = self._read.document, self._read.extraction
        details = ("name", "title", "format", "venue", "year")
        paper = Paper(
            corpus=corpus,
            outline=extraction.outline,
            **{detail: getattr(document, detail) for detail in details},
        )
        store_paper(paper, extraction.sentences)


def read_zoned(
    sources: list[Source], scheme: Scheme, summary: Summary, progress: Progress
) -> Iterator[ZonedFile]:
    """A bad file is reported in `summary`, and the rest go on."""
    unlabelled = 0
    for done, source in enumerate(sources):
        progress(done, len(sources), source.origin)
        try:
            file = ZonedFile(source, scheme.modules[0])
        except Refusal as refusal:
            summary.refused.append(f"{source.origin}: {str(refusal).removesuffix('.')}.")
        except OSError as error:
            summary.refused.append(f"{source.origin} could not be read: {error.strerror}.")
        else:
            unlabelled += file.unlabelled
            yield file
    if unlabelled:
        summary.notes.append(f"In the corpus but unlabelled: {counted(unlabelled, 'sentence')}.")


def _votes(module: Module, zone: str) -> Votes:
    return {module.name: vote(module, [Pass(from_cell(module, zone, ""), "")])}
