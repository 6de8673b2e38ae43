"""How well the PDF reader does on conference papers, and on journals' papers.

    python -m benchmarks.pdf_accuracy [FOLDER] [--misses]

Conferences: FOLDER holds `pdf/NAME.pdf` and GROBID's `tei/NAME.tei.xml`. Sentences of the
abstract, introduction and conclusion are compared by their letters and digits alone.

Journals: `pdf-journals/NAME.pdf` has no gold text. Its main headings are compared with those in
`pdf_outlines.toml`, and signs of damage are counted.
"""

import argparse
import tomllib
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path
from unicodedata import normalize

from pipeline.readers.extraction import extract
from pipeline.readers.pdf.front import without_front_matter
from pipeline.readers.pdf.layout import blocks_in, document_of
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.losses import prose_kept_and_lost
from pipeline.readers.pdf.pages import open_pdf
from pipeline.readers.pdf.sections import sections_in
from pipeline.readers.pdf.wording import is_back_matter
from pipeline.readers.sources import find_sources
from pipeline.text.mending import is_unfinished
from pipeline.text.sections import section_of

OUTLINES = tomllib.loads(Path(__file__).with_name("pdf_outlines.toml").read_text())
SECTIONS = {"abstract", "introduction", "conclusion"}


def sentences_of(path: Path) -> list[str]:
    (source,) = find_sources([path])
    extraction = extract(source.read())
    return [
        s.text for s in extraction.sentences if section_of(extraction.outline[s.part]) in SECTIONS
    ]


def bare(sentence: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKC", sentence).casefold()))


def compare(pdf: Path, twin: Path, show_misses: bool = False) -> tuple[int, int, int]:
    """The numbers of sentences in both, in the twin, and in the PDF."""
    found, wanted = sentences_of(pdf), sentences_of(twin)
    common = Counter(map(bare, found)) & Counter(map(bare, wanted))
    if show_misses:
        for side, sentences in (("TEI", wanted), ("PDF", found)):
            for sentence in sentences:
                if bare(sentence) not in common:
                    print(f"  only in {side}: {sentence}")
    return common.total(), len(wanted), len(found)


@dataclass
class JournalScore:
    missed: list[str]
    extra: list[str]
    sentences: int
    damaged: list[str]
    """Sentences with a character that could not be read."""
    cut: list[str]
    """Sentences with no stop at their end."""
    warnings: list[str]


def journal_scores(pdf: Path) -> JournalScore:
    document = document_of(pdf.read_bytes(), pdf.stem)
    extraction = extract(document)
    tops = [headings[0] if headings else "" for headings in extraction.outline]
    tops = list(takewhile(lambda top: not is_back_matter(top), tops))
    found = Counter(top for top, _ in groupby(tops))
    wanted = Counter(OUTLINES.get(pdf.stem, found))
    texts = [sentence.text for sentence in extraction.sentences if sentence.part < len(tops)]
    return JournalScore(
        missed=list(wanted - found),
        extra=list(found - wanted),
        sentences=len(texts),
        damaged=[text for text in texts if UNKNOWN_GLYPH in text],
        cut=list(filter(is_unfinished, texts)),
        warnings=document.warnings,
    )


def share_kept(pdf: Path) -> float:
    """By the reader's own count, which leaves out captions, footnotes and references."""
    blocks, body = blocks_in(open_pdf(pdf.read_bytes()))
    sections = sections_in(without_front_matter(blocks, body), body)
    kept, lost = prose_kept_and_lost(blocks, sections, body)
    return kept / (kept + lost.total())


def report_conferences(folder: Path, show_misses: bool) -> None:
    print("Conferences")
    rows = {
        pdf.stem: compare(pdf, folder / "tei" / f"{pdf.stem}.tei.xml", show_misses)
        for pdf in sorted(folder.glob("pdf/*.pdf"))
    }
    if rows:
        rows["all"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    for name, (common, wanted, found) in rows.items():
        recall, precision = common / max(wanted, 1), common / max(found, 1)
        print(f"{name:30} recall {recall:.3f}  precision {precision:.3f}  ({wanted} sentences)")


def report_journals(folder: Path, show_misses: bool) -> None:
    print(f"{'Journals':30} headings  found  extra  sentences  damaged  cut  warnings  prose kept")
    row = "{:30} {:8} {:6} {:6} {:10} {:8} {:4} {:9}  {}".format
    rows = []
    for pdf in sorted(folder.glob("pdf-journals/*.pdf")):
        score, wanted = journal_scores(pdf), len(OUTLINES.get(pdf.stem, ()))
        faults = map(len, (score.damaged, score.cut, score.warnings))
        rows.append(
            (wanted, wanted - len(score.missed), len(score.extra), score.sentences, *faults)
        )
        print(row(pdf.stem, *rows[-1], f"{share_kept(pdf):.1%}"))
        for kind in ("missed", "extra", "damaged", "cut", "warnings") if show_misses else ():
            for text in getattr(score, kind):
                print(f"  {kind}: {text}")
    if rows:
        print(row("all", *map(sum, zip(*rows, strict=True)), ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default="../shared/data/papers")
    parser.add_argument("--misses", action="store_true", help="print what differs")
    options = parser.parse_args()
    if not any(options.folder.glob("pdf*/*.pdf")):
        parser.error(f"there are no PDFs in {options.folder / 'pdf'} or beside it")
    report_conferences(options.folder, options.misses)
    report_journals(options.folder, options.misses)


if __name__ == "__main__":
    main()
