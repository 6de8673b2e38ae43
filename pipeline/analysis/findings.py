"""All that is worked out about a run. Pages, downloads and the command only read this."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from pipeline.analysis.attributes import Association
from pipeline.analysis.categories import Categories
from pipeline.analysis.correlations import Correlation
from pipeline.analysis.resampling import Estimate
from pipeline.schemes.module import Module, Option

NO_VENUE = "(no venue)"
Keys = dict[str, str]
"""Some of a venue, a section, a year and a track. The venue is "" for papers without one."""


@dataclass(frozen=True)
class Size:
    """A venue's papers and sentences, or with no keys the whole run's."""

    keys: Keys
    papers: int
    sentences: int
    taken: int
    labelled: int
    eligible: dict[str, Estimate]
    """The share of sentences that the scheme's tree applies to: by section, and under "" in all."""


@dataclass(frozen=True)
class AnswerShares:
    module: Module
    option: Option
    by_section: dict[str, Estimate]


@dataclass(frozen=True)
class Slice:
    """The labelled sentences that have these keys."""

    keys: Keys
    papers: int
    inferred: int
    """How many of the papers have an inferred track."""
    sentences: int
    shares: dict[str, Estimate]


@dataclass(frozen=True)
class Correlated:
    """Labels against a fact, among the papers that have both."""

    facts: list[int]
    missing: int
    correlations: dict[str, Correlation]

    @property
    def spread(self) -> dict[str, float]:
        names = ("least", "lower_quartile", "median", "upper_quartile", "most")
        quantiles = np.quantile(self.facts, (0, 0.25, 0.5, 0.75, 1)).tolist()
        return {**dict(zip(names, quantiles, strict=True)), "mean": float(np.mean(self.facts))}


@dataclass
class Findings:
    categories: Categories
    sections: list[str]
    sizes: list[Size]
    """The whole run's comes last."""
    incomplete: int
    answers: list[AnswerShares] = field(default_factory=list)
    slices: dict[str, list[Slice]] = field(default_factory=dict)
    """By what they are split on: "all", "section", "venue_section" and so on."""
    trend: Correlated | None = None
    citations: dict[str, Correlated] = field(default_factory=dict)
    """By venue."""
    fetched_on: list[date | None] = field(default_factory=list)
    """The days on which the citation counts were fetched, with None for imported ones."""
    attributes: dict[str, dict[str | None, dict[str, Association]]] = field(default_factory=dict)
    """By module, then by venue or None for all, then by category."""

    @property
    def total(self) -> Size:
        return self.sizes[-1]

    @property
    def venues(self) -> list[str]:
        """Empty if no paper has one."""
        return [size.keys["venue"] for size in self.sizes[:-1]]
