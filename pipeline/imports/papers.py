"""Takes in papers and sentence tables. A bad file is reported, and the rest go in."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.corpora.storing import (
    LONGEST_PAPER_NAME,
    LONGEST_SENTENCE,
    IncomingPaper,
    KnownPaper,
    importable,
    in_batches,
    known_papers,
    store_from_table,
    store_paper,
)
from pipeline.imports.earlier_readings import EarlierReadings
from pipeline.imports.staging import Staging, open_sentences
from pipeline.imports.summary import Summary
from pipeline.models import Corpus, Paper
from pipeline.readers.document import Document
from pipeline.readers.read_ahead import read_ahead
from pipeline.readers.source import Source
from pipeline.readers.sources import find_sources
from pipeline.readers.tables import ColumnMapping
from pipeline.text.cleaning import clean

_DETAILS = (
    "name",
    "title",
    "format",
    "venue",
    "year",
    "licence",
    "doi",
    "arxiv_id",
    "anthology_id",
)


def import_papers(
    corpus_name: str,
    paths: Iterable[Path | str],
    *,
    mapping: ColumnMapping | None = None,
    dry_run: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> Summary:
    """Each paper is stored whole, so after an interruption the same import adds the rest."""
    with turn_at(corpus_name, progress):
        intake = _Intake(importable(corpus_name), dry_run)
        sources = []
        for source in find_sources(paths):
            sources.append(source)
            progress(len(sources), None, "files found")
        for done, source in enumerate(read_ahead(sources)):
            progress(done, len(sources), source.origin)
            if source.is_table:
                intake.take_table(source, mapping, progress)
            else:
                intake.take_paper(source)
        summary = intake.summary
        if summary.added and not dry_run:
            added = counted(summary.added, summary.unit)
            log(by, f"Imported {added} into the corpus “{intake.corpus}”", intake.corpus)
    return summary


def add_paper(corpus: Corpus, source: Source) -> None:
    """One paper, or a refusal. The caller has its turn at the corpus."""
    intake = _Intake(corpus, dry_run=False)
    intake.take_paper(source)
    if intake.summary.refused:
        raise Refusal(intake.summary.refused[0])


class _Intake:
    def __init__(self, corpus: Corpus, dry_run: bool) -> None:
        self.corpus = corpus
        self.summary = Summary(corpus.name, "paper", dry_run)
        digests = Paper.objects.filter(corpus__name=corpus.name).values_list("digest", "name")
        self._names_by_digest = dict(digests)
        self._earlier = EarlierReadings(corpus)
        self._unstored: dict[str, str] = {}
        """In a dry run, the digest of each paper that would have been added."""

    def take_paper(self, source: Source) -> None:
        from pipeline.readers.extraction import doubt_about_sections, extract

        try:
            document = source.read()
            extraction = extract(document)
            _check(document, [len(sentence.text) for sentence in extraction.sentences])
        except Refusal as refusal:
            self._refuse(source.origin, str(refusal))
            return
        except Exception as error:  # A file that trips a reader must not cost the others.
            self._refuse(source.origin, f"reading it met a fault: {error!r:.200}")
            return
        self.summary.unit = "paper"
        texts = {sentence.index: sentence.text for sentence in extraction.sentences}
        known = known_papers(self.corpus, [document.name]).get(document.name)
        digest = _digest(texts)
        paper = Paper(
            outline=extraction.outline,
            has_headings=any(extraction.outline),
            infers_sections=True,
            reading_warnings=list(map(clean, document.warnings)) or None,
            digest=digest,
            quarantine_reason=extraction.quarantine_reason,
            **{detail: getattr(document, detail) for detail in _DETAILS},
        )
        sections = paper.sections_by_part(self.corpus.keywords)
        paper.note_missing(sections, {sentence.part for sentence in extraction.sentences})
        self.summary.notes += self._earlier.note_on_export(document, source.path)
        if known and len(known.sentences) > len(texts):
            # A table may hold only some of a paper's sentences, but a file is the whole paper.
            lost = f"it has {len(known.sentences):,} sentences there, but {len(texts):,} here"
            self._refuse_changed(source.origin, document.name, _difference(known, texts) or lost)
            return
        if not self._admit(source.origin, document.name, texts, known, digest):
            if known and not _difference(known, texts):
                now = [sections[sentence.part] for sentence in extraction.sentences]
                self.summary.notes += self._earlier.note_on_same_text(paper, known, now)
            return
        if (twin := self._names_by_digest.setdefault(digest, document.name)) != document.name:
            self.summary.notes.append(f"“{document.name}” has the same text as “{twin}”.")
        if doubt := doubt_about_sections(extraction, self.corpus.keywords):
            self.summary.notes.append(f"“{document.name}” {doubt}")
        if paper.warnings:
            self.summary.warnings.append(f"{document.name}: {' '.join(paper.warnings)}")
        if extraction.quarantine_reason:
            self.summary.quarantined.append(f"{document.name}: {extraction.quarantine_reason}")
        if not self.summary.is_dry_run:
            paper.corpus = self._saved_corpus()
            store_paper(paper, extraction.sentences)

    def take_table(self, source: Source, mapping: ColumnMapping | None, progress: Progress) -> None:
        try:
            table = open_sentences(source.path, mapping, source.origin)
            with closing(Staging(table)) as staging:
                for row in table:
                    staging.add(row)
                    progress(staging.size, None, f"rows of {source.origin} checked")
                if not staging.size:
                    raise Refusal(f"{source.origin} has a header but no rows.")
                if "paper" in table.columns:
                    self.summary.unit = "paper"
                self.summary.note_layout(table)
                done = 0
                for batch in in_batches(staging.papers()):
                    self._take_batch(batch)
                    done += sum(len(paper.sentences) for paper in batch)
                    progress(done, staging.size, f"rows of {source.origin}")
        except Refusal as refusal:
            self.summary.refused.append(str(refusal))

    def _take_batch(self, batch: list[IncomingPaper]) -> None:
        known = known_papers(self.corpus, (paper.name for paper in batch))
        new = []
        for paper in batch:
            texts = {sentence.index: sentence.text for sentence in paper.sentences}
            digest = _digest(texts) if self.summary.is_dry_run else ""
            if self._admit(paper.origin, paper.name, texts, known.get(paper.name), digest):
                new.append(paper)
        if new and not self.summary.is_dry_run:
            store_from_table(self._saved_corpus(), new, {})

    def _admit(
        self,
        origin: str,
        name: str,
        texts: Mapping[int, str],
        known: KnownPaper | None,
        digest: str,
    ) -> bool:
        """Counts the paper as added, already there or refused, and says whether it is new."""
        if known is None and name not in self._unstored:
            self.summary.added += 1
            self.summary.new_sentences += len(texts)
            if self.summary.is_dry_run:
                self._unstored[name] = digest
            return True
        if known:
            difference = _difference(known, texts)
        else:
            difference = "" if self._unstored[name] == digest else "an earlier file has that name"
        if difference:
            self._refuse_changed(origin, name, difference)
        else:
            self.summary.already_there += 1
        return False

    def _refuse_changed(self, origin: str, name: str, difference: str) -> None:
        cause = f"“{name}” is already in the corpus with different text: {difference}"
        self._refuse(origin, f"{cause}. {self._earlier.advice_on_other_text(name)}")

    def _refuse(self, origin: str, cause: str) -> None:
        self.summary.refused.append(f"{origin}: {cause.removesuffix('.')}.")

    def _saved_corpus(self) -> Corpus:
        if self.corpus.pk is None:
            self.corpus.save()
        return self.corpus


def _check(document: Document, lengths: list[int]) -> None:
    if not lengths:
        raise Refusal("it has no sentences")
    if max(lengths) > LONGEST_SENTENCE:
        raise Refusal(f"it has a sentence of more than {LONGEST_SENTENCE:,} characters")
    if not 0 < len(document.name) <= LONGEST_PAPER_NAME:
        raise Refusal(f"a paper’s name has 1 to {LONGEST_PAPER_NAME} characters")


def _difference(known: KnownPaper, texts: Mapping[int, str]) -> str:
    for index, text in texts.items():
        if index not in known.sentences:
            return f"there it has no sentence {index}"
        if difference := known.difference(index, text):
            return difference
    return ""


def _digest(texts: Mapping[int, str]) -> str:
    return hashlib.sha256("\n".join(texts.values()).encode()).hexdigest()
