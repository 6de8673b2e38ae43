"""Writes a study's audited set as one zip."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.card import about_table, lacking_note, people_note
from annotation.exports.charts import charts_of
from annotation.exports.conclusions import conclusions_data, figures_and_conclusions
from annotation.exports.covariates import covariate_sheets
from annotation.exports.documents import as_json, comparison_files, documents
from annotation.exports.formats import write_parquet, write_workbook
from annotation.exports.improved import comparison_of, improved_run, improved_sheet
from annotation.exports.items import audited_sheet, items_sheet
from annotation.exports.judgements import judgement_sheets
from annotation.exports.labels import LabelSnapshot, has_reliability
from annotation.exports.methods import methods_sentences
from annotation.exports.provenance import provenance_of
from annotation.exports.reviewing.checklist import checklist
from annotation.exports.reviewing.croissant import croissant
from annotation.exports.reviewing.page import page
from annotation.exports.sheets import Marks, Row, Sheet
from annotation.models import Study
from annotation.reports.loading import tables_of
from annotation.reports.wording import marks
from annotation.stats.conclusions.population import banded_modules
from annotation.stats.report import report
from annotation.stats.study import StudyFigures
from annotation.stats.tables import StudyTables
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.engines.llm.prompts import prompt
from pipeline.models import Run
from pipeline.schemes.scheme import Scheme
from pipeline.tables import write_csv

_ALREADY_COMPRESSED = (".parquet", ".xlsx")


@dataclass(frozen=True)
class Exported:
    rows: Mapping[str, int]
    marks: str
    sha256: str
    """Of the zip, for a paper to quote: the hashes inside cannot vouch for themselves."""
    lacking: str = ""

    def __str__(self) -> str:
        rows = ", ".join(f"{name} {size:,}" for name, size in self.rows.items())
        lines = (f"Rows: {rows}.", self.marks, f"SHA-256: {self.sha256}", self.lacking)
        return "\n".join(filter(None, lines))


def export_study(
    study: Study,
    path: Path,
    options: layout.Options | None = None,
    by: Account | None = None,
    progress: Progress = silent,
) -> Exported:
    """The file appears, or replaces an older one, only once it is whole."""
    options = options or layout.Options()
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside the target, because the system's temporary folder may be held in memory.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as name:
        scratch = Path(name)
        later = improved_run(study, options.run)
        tables, sheets = _contents(study, options, scratch, progress)
        if later:
            sheets.append(
                improved_sheet(study, later, scratch / "later", options.reasoning, progress)
            )
        facts = provenance_of(study, tables, sheets, options)
        folder, named = scratch / "set", {sheet.name: sheet for sheet in sheets}
        progress(0, None, "Working out the figures")
        figures, found = figures_and_conclusions(tables, facts, lambda name: named[name].cells())
        files, comparison = _small_files(study, facts, figures, found), None
        if later:
            rows = named[layout.IMPROVED_LABELS].cells()
            comparison = comparison_of(figures, facts, later.scheme, rows)
            files |= comparison_files(comparison, figures)
            files |= {layout.IMPROVED_SCHEME: later.scheme_version.definition}
            files |= {
                f"improved/{name}": text for name, text in _prompts(later.scheme, later).items()
            }
        files[layout.PAGE] = page(facts, figures, found, comparison)
        for file, content in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
        _write_tables(folder, sheets, _about(facts, figures, found), progress)
        hashes, columns = _hashes(folder), {sheet.name: sheet.columns for sheet in sheets}
        metadata = folder / layout.CROISSANT
        metadata.write_bytes(as_json(croissant(facts, figures, hashes, columns)).encode())
        _pack(folder, hashes | {metadata.name: _sha256(metadata)}, scratch / "set.zip", progress)
        (scratch / "set.zip").replace(path)
    audit.log(by, f"Exported the audited set. {people_note(options)}", study)
    return Exported(facts.rows, marks(figures), _sha256(path), lacking_note(facts.publication))


def _contents(
    study: Study, options: layout.Options, scratch: Path, progress: Progress
) -> tuple[StudyTables, list[Sheet]]:
    tables, of_corpus = tables_of(study, pseudonymous=not options.names), []
    if study.run:
        banded, spool = banded_modules(tables), scratch / "labels"
        labels = LabelSnapshot(study.run, spool, options.reasoning, progress, banded)
        tables = replace(tables, signature_counts=labels.signature_counts)
        figures = StudyFigures(tables, with_intervals=False)
        found = {label.name: label.reliability.value for label in figures.labels}
        of_corpus.append(labels.sheet(found if has_reliability(figures) else None, Marks(study)))
    return tables, [
        *judgement_sheets(study, tables, options),
        items_sheet(study, tables),
        audited_sheet(study, tables, options),
        *of_corpus,
        *covariate_sheets(study.corpus, scratch / "covariates"),
    ]


def _small_files(
    study: Study, facts: layout.Provenance, figures: StudyFigures, found: list[Presented]
) -> dict[str, str | bytes]:
    charts = charts_of(figures, found, "pdf")
    return {
        **({layout.CONCLUSIONS: as_json(conclusions_data(facts, found))} if found else {}),
        **{f"charts/{name}.pdf": chart for name, chart in charts.items()},
        layout.PROVENANCE: facts.model_dump_json(indent=2),
        layout.SCHEME: study.scheme_version.definition,
        layout.REPORT: as_json(report(figures)),
        **_prompts(study.scheme, study.run),
        **documents(facts, figures, found),
        layout.CHECKLIST: checklist(facts, figures, found),
    }


def _prompts(scheme: Scheme, run: Run | None) -> dict[str, str]:
    structured = bool(run and run.settings.get("structured"))
    return {
        f"prompts/{m.name}.md": prompt(m, {n: f"<{n}>" for n in m.reads}, structured, scheme.fields)
        for m in scheme.modules
    }


def _about(facts: layout.Provenance, figures: StudyFigures, found: list[Presented]) -> list[str]:
    return [
        f"Audited set: {facts.study.name}. {marks(figures)}",
        " ".join(methods_sentences(facts, figures, found)),
        *(f"{name.capitalize()}: {about_table(name, figures)}" for name in facts.rows),
        people_note(facts.options),
        "This workbook is for reading. It shortens very long texts; the Parquet files do not.",
    ]


def _write_tables(folder: Path, sheets: list[Sheet], about: list[str], progress: Progress) -> None:
    done, total = 0, 3 * sum(sheet.size for sheet in sheets)

    def watched(sheet: Sheet, file: str) -> Sheet:
        def rows() -> Iterator[Row]:
            nonlocal done
            for row in sheet.rows():
                done += 1
                progress(done, total, f"Writing {file}")
                yield row

        return replace(sheet, rows=rows)

    for sheet in sheets:
        as_csv, as_parquet = layout.csv_name(sheet.name), layout.parquet_name(sheet.name)
        write_csv(folder / as_csv, list(sheet.columns), watched(sheet, as_csv).rows())
        write_parquet(folder / as_parquet, watched(sheet, as_parquet))
    write_workbook(folder / layout.WORKBOOK, about, [watched(s, layout.WORKBOOK) for s in sheets])


def _hashes(folder: Path) -> dict[str, str]:
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): _sha256(file) for file in files}


def _pack(folder: Path, hashes: dict[str, str], target: Path, progress: Progress) -> None:
    files = {name: folder / name for name in hashes}
    manifest = layout.Manifest(format=layout.FORMAT, sha256=hashes)
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=2))
        for done, (name, file) in enumerate(files.items()):
            progress(done, len(files), f"Packing {name}")
            archive.write(file, name, ZIP_STORED if file.suffix in _ALREADY_COMPRESSED else None)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
