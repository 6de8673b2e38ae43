"""Checks an audited set: its hashes, and its figures against its tables."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from annotation.comparing.comparison import Comparison
from annotation.exports import layout
from annotation.exports.archive import Files, hash_differences, manifest_of, opened
from annotation.exports.comparing import (
    Findings,
    compare_conclusions,
    compare_report,
    compare_values,
    list_corrections,
    statistics_version,
)
from annotation.exports.comparing_texts import compare_document, compare_numbers
from annotation.exports.conclusions import conclusions_data, figures_and_conclusions
from annotation.exports.documents import comparison_files, documents
from annotation.exports.improved import comparison_of
from annotation.exports.reading import read_rows, tables_in
from annotation.exports.table_checks import check_audited, check_labels, check_parquet
from annotation.reports.wording import marks
from annotation.stats.report import report
from annotation.stats.study import ESTIMATOR, StudyFigures
from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.schemes.scheme import Scheme


def verify_export(path: Path, progress: Progress = silent) -> Findings:
    """It goes on past a changed file, to tell which figures the change bears on."""
    with opened(path) as files:
        manifest = manifest_of(files)
        findings = Findings(files=len(manifest.sha256), format=manifest.format)
        findings.differences += hash_differences(files, manifest, progress)
        try:
            _check_contents(files, manifest, findings, progress)
        except Refusal as refusal:
            findings.differences.append(str(refusal))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            # Files that each look right can still describe an impossible study.
            findings.differences.append(
                f"No figures follow from {layout.PROVENANCE} and the tables: {error}."
            )
    findings.differences = list(dict.fromkeys(findings.differences))
    if manifest.format == 1 and (figures := findings.unconfirmed):
        findings.notes.append(
            f"Not confirmed: figures in {counted(len(figures), 'place')}, which --format json "
            f"lists. The first: {figures[0]}"
        )
    return findings


def _check_contents(
    files: Files, manifest: layout.Manifest, findings: Findings, progress: Progress
) -> None:
    facts = files.parsed(layout.PROVENANCE, layout.Provenance)
    _check_scheme(files, layout.SCHEME, facts.scheme, findings)
    for table, size in facts.rows.items():
        with _noting(findings):
            check_parquet(files, table, size, progress)
    progress(0, None, "Working out the figures")
    if not 1 <= facts.estimator <= ESTIMATOR:
        raise Refusal(f"This NLPGen lacks estimator {facts.estimator}, which made it. Upgrade.")
    figures, found = figures_and_conclusions(
        tables_in(files, facts), facts, lambda table: read_rows(files, table, dict)
    )
    is_same_code = facts.versions.get("statistics") == statistics_version()
    findings.notes += filter(None, [marks(figures)])
    if manifest.format > 1:
        findings.notes.append("The workbook and the PDF charts are checked by their hashes alone.")
    elif not is_same_code:
        findings.notes.append("It was written by other code, so its wording is not compared.")
    if (then := facts.versions.get("nlpgen")) != (now := version("nlpgen")):
        findings.notes.append(f"It was exported by NLPGen {then}, and checked by {now}.")
    with _noting(findings):
        check_audited(files, figures, facts.study.reference)
    if facts.run:
        with _noting(findings):
            check_labels(files, figures)
    as_made = report(figures)
    with _noting(findings):
        compare_report(files.parsed(layout.REPORT, dict), as_made, is_same_code, findings)
    if found or layout.CONCLUSIONS in files.names:
        with _noting(findings):
            stored, fresh = files.parsed(layout.CONCLUSIONS, dict), conclusions_data(facts, found)
            compare_conclusions(stored, fresh, is_same_code, findings)
    texts, comparison = documents(facts, figures, found), None
    if facts.improved or layout.COMPARISON in files.names:
        with _noting(findings):
            comparison = _check_improved(files, facts, figures, is_same_code, findings)
            written = comparison_files(comparison, figures)
            texts |= {name: text for name, text in written.items() if name != layout.COMPARISON}
    if facts.estimator < ESTIMATOR:
        list_corrections(as_made, report(StudyFigures(figures.tables)), findings)
    for name, text in texts.items():
        with _noting(findings):
            if is_same_code:
                compare_document(name, files.text(name), text, findings)
            elif name in files.names:
                compare_numbers(name, files.text(name), text, findings)
            else:
                findings.reworded.append(f"It lacks {name}, which this release would write.")
    findings.unconfirmed += [
        f"{name} is not a file that this release writes for the study."
        for name in files.names
        if name.startswith("tables/") and name not in texts
    ]
    if manifest.format > 1 or facts.publication or files.names.keys() & set(layout.PACK):
        # It draws charts, and matplotlib is slow to import.
        from annotation.exports.reviewing.checking import check_pack

        check_pack(files, facts, figures, found, comparison, is_same_code, findings)


def _check_scheme(files: Files, name: str, named: layout.SchemeFacts, findings: Findings) -> None:
    """With the prompts beside it, whose other wording may differ between releases."""
    if hashlib.sha256(files.text(name).encode()).hexdigest() != named.digest:
        raise Refusal(f"{name} is not the scheme that {layout.PROVENANCE} names.")
    for module in files.parsed(name, Scheme).modules:
        file = f"{name.removesuffix(layout.SCHEME)}prompts/{module.name}.md"
        with _noting(findings):
            text = files.text(file)
            if module.instructions not in text or module.question not in text:
                raise Refusal(f"{file} is not the prompt that {name} has.")


def _check_improved(
    files: Files,
    facts: layout.Provenance,
    figures: StudyFigures,
    is_same_code: bool,
    findings: Findings,
) -> Comparison:
    if facts.improved:
        _check_scheme(files, layout.IMPROVED_SCHEME, facts.improved.scheme, findings)
    scheme = files.parsed(layout.IMPROVED_SCHEME, Scheme)
    found = comparison_of(figures, facts, scheme, read_rows(files, layout.IMPROVED_LABELS, dict))
    stored = files.parsed(layout.COMPARISON, dict)
    compare_values(layout.COMPARISON, stored, found.data(), is_same_code, findings)
    return found


@contextmanager
def _noting(findings: Findings) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        findings.differences.append(str(refusal))
