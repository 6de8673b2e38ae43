"""What the audited set's zip holds, and the two files that describe the rest.

Later releases must read every earlier format. Add fields with defaults; raise `FORMAT` only for a
change that an earlier reader would misread.
"""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, StrictBool

FORMAT = 1
MANIFEST, PROVENANCE, SCHEME = "manifest.json", "provenance.json", "scheme.json"
REPORT, CARD, METHODS, WORKBOOK = "report.json", "README.md", "methods.md", "audited_set.xlsx"
JUDGEMENTS, ITEMS, AUDITED = "judgements", "items", "audited"
LABELS, UNCOUNTED = "labels", "uncounted"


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
    practice: bool
    consent_versions: int
    catch_trials: int
    erased_annotators: bool
    created_at: datetime
    closed_at: datetime | None


class RunFacts(BaseModel):
    name: str
    engine: str
    baseline: bool
    state: str
    settings: dict[str, Any]
    created_at: datetime


class SchemeFacts(BaseModel):
    name: str
    version: int
    digest: str


class Exclusion(BaseModel):
    annotator: str
    reason: str


class Options(BaseModel):
    names: bool = False
    """Account names in place of pseudonyms."""
    comments: bool = False
    reasoning: bool = False
    """For every sentence of the run. The items always have theirs."""


class Provenance(BaseModel):
    exported_at: datetime
    options: Options
    study: StudyFacts
    scheme: SchemeFacts
    run: RunFacts | None
    strata: list[StratumFacts]
    exclusions: list[Exclusion]
    licences: dict[str, int]
    """How many papers have each. The empty name counts those with none recorded."""
    rows: dict[str, int]
    versions: dict[str, str]
