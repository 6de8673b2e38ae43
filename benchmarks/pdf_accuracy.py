"""How many sentences the PDF reader recovers, against GROBID's parse of the same papers.

    python -m benchmarks.pdf_accuracy [FOLDER] [--misses]

FOLDER holds `pdf/NAME.pdf` and `tei/NAME.tei.xml`. Sentences of the abstract, introduction and
conclusion are compared by their letters and digits alone.
"""

import argparse
from collections import Counter
from pathlib import Path
from unicodedata import normalize

from pipeline.readers.extraction import extract
from pipeline.readers.sources import find_sources
from pipeline.text.sections import section_of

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default="../shared/data/papers")
    parser.add_argument("--misses", action="store_true", help="print the sentences that differ")
    options = parser.parse_args()
    rows = {
        pdf.stem: compare(pdf, options.folder / "tei" / f"{pdf.stem}.tei.xml", options.misses)
        for pdf in sorted(options.folder.glob("pdf/*.pdf"))
    }
    if not rows:
        parser.error(f"there are no PDFs in {options.folder / 'pdf'}")
    rows["all"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    for name, (common, wanted, found) in rows.items():
        recall, precision = common / max(wanted, 1), common / max(found, 1)
        print(f"{name:20} recall {recall:.3f}  precision {precision:.3f}  ({wanted} sentences)")


if __name__ == "__main__":
    main()
