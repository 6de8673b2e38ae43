"""Released names, and where each is now. Programs and stored jobs may still use them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MODULES = {
    "annotation.conduct": "annotation.participants",
    "annotation.conduct.catch_candidates": "annotation.onboarding.catch_candidates",
    "annotation.conduct.catch_mixing": "annotation.studies.catch_mixing",
    "annotation.conduct.catch_trials": "annotation.onboarding.catch_trials",
    "annotation.conduct.consent": "annotation.onboarding.consent",
    "annotation.conduct.disputes": "annotation.adjudication.disputes",
    "annotation.conduct.leftovers": "annotation.participants.job_files",
    "annotation.conduct.mentions": "annotation.studies.redacting",
    "annotation.conduct.opinions": "annotation.adjudication.opinions",
    "annotation.conduct.practice": "annotation.onboarding.practice",
    "annotation.conduct.practice_tables": "annotation.onboarding.practice_tables",
    "annotation.conduct.rulings": "annotation.adjudication.rulings",
    "annotation.conduct.settings": "annotation.studies.settings",
    "annotation.conduct.standing": "annotation.studies.closing",
    "annotation.conduct.unseating": "annotation.studies.unseating",
    "annotation.desk": "annotation.judging",
    "annotation.desk.window": "annotation.judging.next_items",
    "annotation.exchange": "annotation.imports",
    "annotation.exchange.fragment_notation": "annotation.studies.fragment_notation",
    "annotation.exchange.given": "annotation.imports.rows",
    "annotation.exchange.receipt": "annotation.imports.summary",
    "annotation.exchange.verdicts": "annotation.studies.cells",
    "annotation.exports.opening": "annotation.exports.archive",
    "annotation.figures": "annotation.reports",
    "annotation.figures.live": "annotation.reports.cache",
    "annotation.figures.places": "annotation.reports.positions",
    "annotation.models.training": "annotation.models.onboarding",
    "annotation.studies.guide": "annotation.studies.next_steps",
    "annotation.studies.judging": "annotation.studies.judgements",
    "annotation.studies.said": "annotation.adjudication.judged_items",
    "annotation.studies.staffing": "annotation.studies.progress",
    "annotation.templatetags.figures": "annotation.templatetags.reports",
    "annotation.templatetags.reader": "annotation.templatetags.browsing",
    "annotation.views.conduct": "annotation.views.onboarding",
    "annotation.views.conduct.adjudication": "annotation.views.adjudication.rulings",
    "annotation.views.conduct.common": "annotation.views.forms",
    "annotation.views.conduct.participant_forms": "annotation.views.participants.forms",
    "annotation.views.conduct.participants": "annotation.views.participants.people",
    "annotation.views.conduct.settings": "annotation.views.studies.settings",
    "annotation.views.conduct.training": "annotation.views.onboarding.consent",
    "annotation.views.exchange": "annotation.views.imports",
    "annotation.views.exchange.exporting": "annotation.views.exports.exporting",
    "annotation.views.figures": "annotation.views.reports",
    "annotation.views.reader": "annotation.views.browsing",
    "pipeline.analysis.exhibits": "pipeline.analysis",
    "pipeline.analysis.exhibits.attributes": "pipeline.analysis.pages.attributes",
    "pipeline.analysis.exhibits.corpus": "pipeline.analysis.pages.corpus",
    "pipeline.analysis.exhibits.correlated": "pipeline.analysis.pages.correlated",
    "pipeline.analysis.exhibits.labels": "pipeline.analysis.pages.labels",
    "pipeline.analysis.exhibits.pictures": "pipeline.analysis.chart_files",
    "pipeline.analysis.exhibits.sheet": "pipeline.analysis.tables",
    "pipeline.analysis.exhibits.topics": "pipeline.analysis.pages.topics",
    "pipeline.analysis.keeping": "pipeline.analysis.cache",
    "pipeline.corpora.command": "pipeline.imports.command",
    "pipeline.corpora.deleting": "pipeline.deleting",
    "pipeline.corpora.importing": "pipeline.imports.papers",
    "pipeline.corpora.incoming": "pipeline.corpora.storing",
    "pipeline.corpora.known": "pipeline.corpora.storing",
    "pipeline.corpora.loose": "pipeline.corpora.standalone",
    "pipeline.corpora.metadata": "pipeline.imports.metadata",
    "pipeline.corpora.staging": "pipeline.imports.staging",
    "pipeline.corpora.summary": "pipeline.imports.summary",
    "pipeline.corpora.target": "pipeline.corpora.locks",
    "pipeline.engines.trained.examples": "pipeline.training.examples",
    "pipeline.engines.trained.fitting": "pipeline.training.fitting",
    "pipeline.engines.trained.scores": "pipeline.training.scores",
    "pipeline.engines.trained.sources": "pipeline.training.sources",
    "pipeline.engines.trained.targets": "pipeline.training.targets",
    "pipeline.engines.trained.training": "pipeline.training.training",
    "pipeline.engines.trained.validation": "pipeline.training.validation",
    "pipeline.labels": "pipeline.imports",
    "pipeline.labels.cells": "pipeline.imports.label_table",
    "pipeline.labels.columns": "pipeline.schemes.columns",
    "pipeline.labels.destination": "pipeline.imports.labels",
    "pipeline.labels.exporting": "pipeline.runs.exporting",
    "pipeline.labels.importing": "pipeline.imports.labels",
    "pipeline.readers.decoding": "nlpgen_site.encodings",
    "pipeline.readers.tables.encoding": "nlpgen_site.moved_adapters",
    "pipeline.reading": "pipeline.browsing",
    "pipeline.reading.lines": "pipeline.browsing.sentences",
    "pipeline.reading.shelf": "pipeline.browsing.paper_list",
    "pipeline.reading.words": "pipeline.browsing.word_search",
    "pipeline.runs.batches": "pipeline.runs.chunks",
    "pipeline.runs.options": "pipeline.engines.options",
    "pipeline.runs.repeating": "pipeline.runs.resuming",
    "pipeline.runs.shift": "pipeline.runs.worker",
    "pipeline.runs.steering": "pipeline.runs.controls",
    "pipeline.runs.voting": "pipeline.schemes.voting",
    "pipeline.runs.working": "pipeline.runs.labelling",
    "pipeline.table_audit": "pipeline.imports.tables",
    "pipeline.table_audit.survey": "pipeline.imports.tables.columns",
    "pipeline.text.extraction": "pipeline.readers.extraction",
    "pipeline.views.corpora.forms": "pipeline.views.imports.forms",
    "pipeline.views.corpora.importing": "pipeline.views.imports.importing",
    "pipeline.views.corpora.mapping": "pipeline.views.imports.mapping",
    "pipeline.views.runs.steering": "pipeline.views.runs.controls",
    "pipeline.views.runs.watching": "pipeline.views.runs.progress",
    "pipeline.views.table_audit": "pipeline.views.imports",
    "pipeline.views.table_audit.forms": "annotation.views.imports.table_form",
    "pipeline.views.table_audit.pages": "annotation.views.imports.tables",
}
"""A module that is not listed went with its package."""
NAMES = {
    "annotation.reports.ratings:NO_LABEL": "annotation.reports.ratings_table:NO_LABEL",
    "annotation.reports.ratings:NO_NUMBER": "annotation.reports.ratings_table:NO_NUMBER",
    "annotation.adjudication.judged_items:Said": "annotation.adjudication.judged_items:JudgedItem",
    "annotation.adjudication.judged_items:said_about": (
        "annotation.adjudication.judged_items:items_of"
    ),
    "annotation.imports.merging:merge": "annotation.moved_adapters:merge",
    "annotation.judging.sync:Exchange": "annotation.judging.sync:SyncRequest",
    "annotation.studies.assigning:apply_allocation": "annotation.moved_adapters:apply_allocation",
    "annotation.studies.batches:batch_for": "annotation.moved_adapters:batch_for",
    "annotation.studies.batches:participant_for": "annotation.moved_adapters:participant_for",
    "annotation.studies.batches:seat_in": "annotation.moved_adapters:seat_in",
    "annotation.studies.busy_sql:has_blind_work": "nlpgen_site.moved_adapters:has_blind_work",
    "annotation.studies.cells:verdict_in": "annotation.imports.rows:verdict_in",
    "annotation.studies.dealing:Panel": "annotation.studies.dealing:SeatGroup",
    "annotation.studies.dealing:panels_of": "annotation.studies.dealing:seat_groups",
    "annotation.studies.judgements:subject_text": "nlpgen_site.moved_adapters:judged_text",
    "annotation.exports.comparing:compare_document": (
        "annotation.exports.comparing_texts:compare_document"
    ),
    "annotation.exports.comparing:compare_numbers": (
        "annotation.exports.comparing_texts:compare_numbers"
    ),
    "annotation.views.imports.forms:ExportForm": "annotation.views.exports.exporting:ExportForm",
    "annotation.views.imports.forms:UploadForm": "annotation.views.forms:UploadForm",
    "pipeline.analysis.cache:analysis_job": "pipeline.analysis.jobs:analysis_job",
    "pipeline.analysis.cache:job_for": "pipeline.analysis.jobs:job_for",
    "pipeline.corpora.jobs:MOST_LISTED": "pipeline.imports.jobs:MOST_LISTED",
    "pipeline.corpora.jobs:SUMMARY": "pipeline.imports.jobs:SUMMARY",
    "pipeline.corpora.jobs:deletion_job": "pipeline.deleting:deletion_job",
    "pipeline.corpora.jobs:labels_job": "pipeline.imports.jobs:labels_job",
    "pipeline.corpora.jobs:metadata_job": "pipeline.imports.jobs:metadata_job",
    "pipeline.corpora.jobs:papers_job": "pipeline.imports.jobs:papers_job",
    "pipeline.corpora.locks:importable": "pipeline.corpora.storing:importable",
    "pipeline.corpora.storing:TABLE_FORMAT": "pipeline.corpora.standalone:TABLE_FORMAT",
    "pipeline.engines.labeller:Batch": "pipeline.engines.labeller:Passages",
    "pipeline.engines.llm.prompts:judged_text": "nlpgen_site.moved_adapters:judged_text",
    "pipeline.imports.staging:SENTENCE_COLUMNS": "pipeline.corpora.exporting:SENTENCE_COLUMNS",
    "pipeline.imports.summary:counted": "nlpgen_site.plurals:counted",
    "pipeline.readers.pdf.blocks:body_of": "pipeline.readers.pdf.body:body_of",
    "pipeline.readers.pdf.front:title_of": "pipeline.readers.pdf.title:title_of",
    "pipeline.readers.pdf.pages:UNKNOWN_GLYPH": "pipeline.readers.pdf.letters:UNKNOWN_GLYPH",
    "pipeline.readers.tables.json_lines:MOST_KEYS": "pipeline.readers.tables.nested:MOST_KEYS",
    "pipeline.imports.tables.columns:ROWS_KEPT": "pipeline.imports.tables.surveying:ROWS_KEPT",
    "pipeline.imports.tables.columns:Survey": "pipeline.imports.tables.surveying:Survey",
    "pipeline.imports.tables.columns:survey": "pipeline.imports.tables.surveying:survey",
    "pipeline.runs.chunks:BatchReader": "pipeline.runs.chunks:ChunkReader",
    "pipeline.runs.results:Votes": "pipeline.schemes.voting:Votes",
    "pipeline.runs.status:BASELINE_WARNING": "pipeline.schemes.scheme:BASELINE_WARNING",
    "pipeline.runs.transcripts:Exchange": "pipeline.runs.transcripts:ModuleTranscript",
    "pipeline.runs.worker:Shift": "pipeline.runs.worker:RunWorker",
    "pipeline.schemes.scheme:GIVEN_INPUTS": "pipeline.schemes.module:GIVEN_INPUTS",
    "pipeline.views.imports.forms:KeywordForm": "pipeline.views.corpora.sections:KeywordForm",
}
"""What left its module or was renamed. The key has the module's present name."""
TEMPLATES = {
    "corpora/summary.html": "imports/summary.html",
    "exchange/receipt.html": "imports/judgement_summary.html",
}
"""Those that a finished job's row may name."""
_EMPTIED = {name.partition(":")[0] for name in NAMES}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


def present_module(name: str) -> str:
    package, _, last = name.rpartition(".")
    return MODULES.get(name) or (f"{present_module(package)}.{last}" if package else name)


def present_path(path: str) -> str:
    """Of a function, as a job's row holds it."""
    module, _, name = path.rpartition(".")
    place = f"{present_module(module)}:{name}"
    return NAMES.get(place, place).replace(":", ".")


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (present := present_module(name)) != name:
            found = find_spec(present)
            is_package = bool(found and found.submodule_search_locations)
            return found and ModuleSpec(name, _Alias(present, ""), is_package=is_package)
        if name in _EMPTIED and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _WithOldNames(name, str(spec.origin))
            return spec
        return None


class _Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # An old package stays empty, so that its modules' old names are not set on the new one.
        if not hasattr(module, "__path__"):
            sys.modules[module.__name__] = import_module(self.name)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        def old_name(name: str) -> Any:
            if place := NAMES.get(f"{self.name}:{name}"):
                return resolve_name(place)
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = old_name
        super().exec_module(module)
