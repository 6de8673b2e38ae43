"""What the audited set's zip holds, and the two files that describe the rest.

Later releases must read every earlier format. Add fields with defaults; raise `FORMAT` only for a
change that an earlier reader would misread.
"""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, StrictBool

from annotation.stats.conclusions.query import Query
from annotation.stats.tuning import Tuning
from nlpgen_site.nouns import PAPERS, TEXTS, Nouns

FORMAT = 2
MANIFEST, PROVENANCE, SCHEME = "manifest.json", "provenance.json", "scheme.json"
REPORT, CARD, METHODS, WORKBOOK = "report.json", "README.md", "methods.md", "audited_set.xlsx"
JUDGEMENTS, ITEMS, AUDITED = "judgements", "items", "audited"
LABELS, UNCOUNTED, COVARIATES = "labels", "uncounted", "covariates"
CONCLUSIONS, COMPARISON = "conclusions.json", "comparison.json"
IMPROVED_LABELS, IMPROVED_SCHEME = "improved_labels", "improved/scheme.json"
PAGE, CHECKLIST, CROISSANT = PACK = ("report.html", "checklist.md", "croissant.json")
DIGESTS = ("statistics", "charts")
"""Those of the versions that only tell the check what it can expect to make again."""


def csv_name(table: str) -> str:
    return f"{table}.csv"


def parquet_name(table: str) -> str:
    return f"parquet/{table}.parquet"


class Manifest(BaseModel):
    format: int
    sha256: dict[str, str]
    """Of every other file."""


class StratumFacts(BaseModel):
    module: str
    answer: StrictBool | str | None
    population: int
    wanted: int
    drawn: int
    band: int = 0
    cuts: list[float] = []


class WaveFacts(BaseModel):
    number: int
    question: str
    margin: float | None
    seed: str
    items: int
    cells: list[dict[str, Any]]
    created_at: datetime


class ConclusionFacts(BaseModel):
    name: str
    query: Query


class StudyFacts(BaseModel):
    name: str
    corpus: str
    papers: int
    loose_texts: bool = False
    """Each of those papers is one text that stands alone."""
    modules: list[str]
    design: str
    size: int | None
    seed: int | None
    reference: Literal["verification", "independent"]
    leaves_out: list[str]
    simulated: bool
    pass_mark: int | None
    """The one that all finished practice was held to, if there was just one."""
    practice: bool
    """Someone whose judgements count did practice."""
    consent_versions: int
    """Those that someone accepted."""
    catch_trials: int
    """Those that someone answered."""
    erased_annotators: bool
    created_at: datetime
    closed_at: datetime | None

    @property
    def is_random_by_word(self) -> bool:
        return self.design == "random" and self.seed is None

    @property
    def nouns(self) -> Nouns:
        return TEXTS if self.loose_texts else PAPERS


class CrowdFacts(BaseModel):
    """Everyone who joined by a link, whether or not their judgements count."""

    joined: int
    declined: int
    failed_practice: int
    timed_out: int
    """Those whose time is up, and who have not handed everything in."""
    uncounted: int
    """Judgements whose seats had gone back to the pool. They are in no table."""
    from_prolific: int = 0


class ParticipationFacts(BaseModel):
    """What people did. Up to `passed`, it is about those whose judgements count."""

    annotators: int
    consented: int
    practised: int
    practised_modules: list[str]
    pass_marks: list[int]
    passed: int
    """Those who reached a pass mark in every module that they practised."""
    drop_outs: int
    """Those who left with seats unfinished, and are not excluded."""
    seats_given_up: int
    set_aside: int
    """Anyone's judgements whose seats were taken away. They are in no table."""
    crowd: CrowdFacts | None = None
    sources: dict[str, int] = {}
    """How many of the first round's judgements that count came in each way."""
    active_seconds: int = 0
    """In the browser, by those whose judgements count."""


class UsageFacts(BaseModel):
    calls: int
    reused: int
    prompt_tokens: int
    completion_tokens: int


class RunFacts(BaseModel):
    name: str
    engine: str
    baseline: bool
    state: str
    settings: dict[str, Any]
    created_at: datetime
    papers: int | None = None
    """Those with a labelled sentence. The corpus may have grown since."""
    usage: UsageFacts | None = None
    """Of a language model that NLPGen called."""

    @property
    def is_imported(self) -> bool:
        return self.engine == "imported" or "imported_from" in self.settings


class SchemeFacts(BaseModel):
    name: str
    version: int
    digest: str


class ImprovedFacts(BaseModel):
    run: RunFacts
    scheme: SchemeFacts
    tuning: dict[str, Tuning]
    """By module."""


class ScoredFacts(BaseModel):
    name: str
    model: str
    scheme_digest: str
    created_at: datetime


class Exclusion(BaseModel):
    annotator: str
    reason: str


class PublicationFacts(BaseModel):
    """As the PI gave them. What is empty is yet to be given."""

    licence: str = ""
    creator: str = ""
    organisation: str = ""
    url: str = ""

    @property
    def people(self) -> list[str]:
        return [name.strip() for name in self.creator.split(";") if name.strip()]

    @property
    def creators(self) -> list[str]:
        return [*self.people, *filter(None, [self.organisation])]

    @property
    def lacking(self) -> list[str]:
        given = {"licence": self.licence, "creator": self.creators, "address": self.url}
        return [name for name, value in given.items() if not value]


class Options(BaseModel):
    names: bool = False
    """Account names in place of pseudonyms."""
    comments: bool = False
    reasoning: bool = False
    """For every sentence of the run. The items always have theirs."""
    run: str = ""
    """A later run, whose labels and scores go with the study's own."""


class Provenance(BaseModel):
    exported_at: datetime
    options: Options
    study: StudyFacts
    scheme: SchemeFacts
    run: RunFacts | None
    strata: list[StratumFacts]
    waves: list[WaveFacts] = []
    """Those after the first draw, which `strata` describes."""
    covariates: list[str] = []
    conclusions: list[ConclusionFacts] = []
    tuning: dict[str, Tuning] = {}
    """For the modules on which the study's own run is tuned or leaked."""
    improved: ImprovedFacts | None = None
    scored_runs: list[ScoredFacts] = []
    """Every run, besides the study's own, that was ever set against its answers."""
    exclusions: list[Exclusion]
    participation: ParticipationFacts | None = None
    """An export that lacks it gives the study's settings in place of its records."""
    licences: dict[str, int]
    """How many papers have each. The empty name counts those with none recorded."""
    rows: dict[str, int]
    versions: dict[str, str]
    estimator: int = 1
    """What weighted its figures to the corpus; see `StudyFigures`."""
    has_trimmed_tables: bool = False
    """Its tables of figures lack empty columns, and final labels where it has no tree."""
    publication: PublicationFacts | None = None
    """An export has it if it has the reviewer's pack."""
