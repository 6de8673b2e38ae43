"""What every table and chart of a run is made from."""

from dataclasses import dataclass

from nlpgen_site.nouns import Nouns
from nlpgen_site.templatetags.formats import figure
from pipeline.analysis.audit import Audit
from pipeline.analysis.cache import Kept
from pipeline.analysis.categories import Category, Filters
from pipeline.analysis.findings import NO_VENUE, Findings, Keys
from pipeline.analysis.tables import Basis, Cell, Column
from pipeline.models import Run

INTERVALS = "Brackets hold 95% intervals from resampling papers."
UNCORRECTED = "These are the model’s labels, uncorrected."


@dataclass(frozen=True)
class Context:
    run: Run
    kept: Kept
    audit: Audit | None = None
    venue: str = ""
    """The one that the page is narrowed to."""
    basis: Basis = Basis.MODEL
    """Of the chart that is being drawn."""

    @property
    def findings(self) -> Findings:
        return self.kept.findings

    @property
    def nouns(self) -> Nouns:
        return self.run.corpus.nouns

    @property
    def holds_texts(self) -> bool:
        return self.run.corpus.holds_texts

    @property
    def intervals(self) -> str:
        return INTERVALS.replace("papers", self.nouns.fitted("papers"))

    @property
    def sections(self) -> list[str]:
        """Those that figures are split by. Texts that stand alone have none."""
        return [] if self.holds_texts else list(self.findings.sections)

    @property
    def marks(self) -> list[str]:
        """What anyone who is shown a table or a chart must be told."""
        run, taken, noun = self.run, self.findings.total.taken, self.nouns.sentence
        notes = (
            (run.is_baseline, "The labels are the rule baseline’s."),
            (run.settings.get("rule_modules"), "Some modules were answered by the rule baseline."),
            (taken < run.total, f"Unfinished run: {taken:,} of {run.total:,} {noun}s."),
        )
        return [note for applies, note in notes if applies]

    def basis_note(self, basis: Basis) -> str:
        if basis is not Basis.CORRECTED or not self.audit:
            return UNCORRECTED if basis is Basis.MODEL else ""
        source = f"Corrected for the model’s errors by the study “{self.audit.study}”."
        return sentences(source, self.study_marks)

    @property
    def audit_note(self) -> str:
        if not self.audit:
            return ""
        what = "R(L) and blind agreement are" if self.shows_reliability else "Blind agreement is"
        source = f"{what} from the study “{self.audit.study}”."
        return sentences(source, self.study_marks)

    @property
    def study_marks(self) -> str:
        """Those that the run does not have already."""
        marks = self.audit.marks if self.audit else ""
        for mark in self.marks:
            marks = marks.replace(mark, "")
        return " ".join(marks.split())

    @property
    def shows_reliability(self) -> bool:
        is_one_answer = self.findings.categories.stand_in or self.run.scheme.labelling_module
        return bool(self.audit and not is_one_answer)

    def reliability_note(self, category: Category) -> str:
        if self.audit and self.shows_reliability:
            return f"R(L) {figure(self.audit.reliability[category.name].value, 2)}"
        return ""

    def label_columns(self) -> list[Column]:
        trust = [Column("R(L)", "ratio")] if self.shows_reliability else []
        return [Column("Label", "text"), *trust]

    def label_cells(self, category: Category, keys: Keys) -> list[Cell]:
        cells = [Cell(category.name, filters_for(keys, category.filters))]
        if self.audit and self.shows_reliability:
            cells.append(Cell(self.audit.reliability[category.name].value))
        return cells

    def agreement(self, module: str) -> str:
        """A sentence for a caption, or "" without a study."""
        if not self.audit:
            return ""
        found = self.audit.agreement.get(module)
        title = f"“{self.run.scheme.title_of(module)}”"
        if not found or found.value is None:
            return f"The blind agreement of {title} has not been measured."
        alpha = figure(self.audit.alpha[module].value, 2)
        return f"Blind agreement of {title}: {found.value:.2f} on {found.n:,} items (α {alpha})."


def filters_for(keys: Keys, more: Filters = ()) -> Filters | None:
    """None where no search lists just those sentences: it cannot ask for "no venue"."""
    return (*keys.items(), *more) if all(keys.values()) else None


def key_text(key: str, value: str) -> str:
    return value.capitalize() if key == "section" else value or NO_VENUE


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
