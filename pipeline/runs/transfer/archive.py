"""A run's archive: a zip of `run.json`, then one line a paper and one line a reply."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, StrictBool

from pipeline.models import Run, Section

MANIFEST, PAPERS, REPLIES = "run.json", "papers.jsonl", "replies.jsonl"
COUNTERS = ("retries", "total", "calls", "reused", "prompt_tokens", "completion_tokens")

Count = Annotated[int, Field(ge=0, lt=2**31)]
LargeCount = Annotated[int, Field(ge=0, lt=2**63)]
SmallCount = Annotated[int, Field(ge=0, lt=2**15)]
Token = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
PassFields = tuple[StrictBool | str | list[dict[str, Any]] | None, str, str, str]
"""The answer, the reasoning, the cause of failure and the reply’s reference."""


class Manifest(BaseModel):
    format: Literal[1] = 1
    version: str
    """Of the NLPGen that wrote it."""
    exported_at: datetime
    name: str
    corpus: str
    keywords: dict[str, Section]
    covariates: list[str] = []
    cluster: str = ""
    papers: Count
    scheme: dict[str, Any]
    engine: Run.Engine
    settings: dict[str, Any]
    token: Token
    created_at: datetime
    is_done: bool
    retries: SmallCount
    total: Count
    calls: LargeCount
    reused: LargeCount
    prompt_tokens: LargeCount
    completion_tokens: LargeCount


class SentenceLine(BaseModel):
    index: Count
    section: Section
    part: Count
    paragraph: Count
    text: str
    fields: dict[str, str] | None = None
    passes: dict[str, list[PassFields]] | None
    """By module. None where the sentence has no result."""
    confidence: dict[str, FiniteFloat] | None = None


class PaperFacts(BaseModel):
    name: str = Field(min_length=1, max_length=400)
    title: str
    format: str = Field(max_length=30)
    outline: list[list[str]]
    has_headings: bool
    infers_sections: bool = False
    chosen_sections: dict[str, Section] | None = None
    missing_sections: list[Section] | None = None
    reading_warnings: list[str] | None = None
    digest: str = Field(max_length=64)
    quarantine_reason: str
    venue: str
    year: SmallCount | None
    track: str
    track_is_inferred: bool
    citations: Count | None
    citations_fetched_on: date | None
    licence: str
    doi: str
    arxiv_id: str
    anthology_id: str
    covariates: dict[str, str] | None = None


class PaperLine(BaseModel):
    paper: PaperFacts
    sentences: list[SentenceLine]


class ReplyLine(BaseModel):
    key: str = Field(pattern=r"^[0-9a-f]{32}$")
    pass_number: SmallCount
    origin: Token
    attempt: Count
    status: SmallCount
    seconds: float
    body: str
