"""Works out a run's findings from its counts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nlpgen_site.progress import Progress, silent
from pipeline.analysis.attributes import Association, associations
from pipeline.analysis.categories import categories_of
from pipeline.analysis.correlations import correlations
from pipeline.analysis.counts import Counts, counts_of
from pipeline.analysis.findings import Correlated, Findings, Keys, Slice
from pipeline.analysis.overview import answer_shares, sizes
from pipeline.analysis.resampling import shares
from pipeline.models import Run
from pipeline.schemes.scheme import Scheme

Places = Sequence[int]


def analyse(run: Run, progress: Progress = silent) -> Findings:
    progress(0, 5, "Counting")
    scheme, counts = run.scheme, counts_of(run)
    labels = _Labels(scheme, counts)
    progress(1, 5, "Resampling: answers")
    incomplete = counts.by_paper([[bool(scheme.missing(answers)) for answers in counts.answers]])
    findings = Findings(
        labels.categories,
        counts.sections,
        sizes(scheme, counts, labels.by_paper[:, -1]),
        int(incomplete.sum()),
        answer_shares(scheme, counts),
    )
    if not findings.total.labelled:
        return findings
    progress(2, 5, "Resampling: labels")
    findings.slices = labels.slices()
    progress(3, 5, "Resampling: trends")
    findings.trend = labels.against("year", range(len(counts.papers)))
    findings.citations = {v: labels.against("citations", p) for v, p in counts.venues().items()}
    days = {paper.citations_fetched_on for paper in counts.papers if paper.citations is not None}
    findings.fetched_on = sorted(days, key=str)
    progress(4, 5, "Resampling: attributes")
    findings.attributes = {m.name: labels.attribute(m.name) for m in labels.categories.attributes}
    return findings


class _Labels:
    def __init__(self, scheme: Scheme, counts: Counts) -> None:
        self.counts = counts
        self.categories = categories_of(scheme)
        self.names = [category.name for category in self.categories.all]
        given = [self.categories.label(scheme, answers) for answers in counts.answers]
        self.columns = [[label in c.members for label in given] for c in self.categories.all]
        self.columns.append([bool(label) for label in given])
        self.venues = {} if set(counts.venues()) == {""} else counts.venues()

    @cached_property
    def by_paper(self) -> np.ndarray:
        """A column a category, and last all labelled sentences."""
        return self.counts.by_paper(self.columns)

    def slices(self) -> dict[str, list[Slice]]:
        counts, everyone = self.counts, range(len(self.counts.papers))
        in_section = {name: counts.by_paper(self.columns, name) for name in counts.sections}
        wanted: dict[str, list[tuple[Keys, Places]]] = {
            "all": [({}, everyone)],
            "section": [({"section": name}, everyone) for name in counts.sections],
            "venue": [({"venue": venue}, places) for venue, places in self.venues.items()],
            "venue_section": [
                ({"venue": venue, "section": name}, places)
                for name in counts.sections
                for venue, places in self.venues.items()
            ],
            "year": [({"year": str(y)}, p) for (y,), p in counts.grouped("year").items() if y],
            "track": [({"track": t}, p) for (t,), p in counts.grouped("track").items() if t],
            "given_track": [
                ({"track": track}, places)
                for (track, is_inferred), places in counts.grouped(
                    "track", "track_is_inferred"
                ).items()
                if track and not is_inferred
            ],
            "venue_track": [
                ({"venue": venue, "track": track}, places)
                for (venue, track), places in counts.grouped("venue", "track").items()
                if track and self.venues
            ],
        }
        return {
            split: [
                found
                for keys, places in groups
                if (found := self._slice(keys, places, in_section.get(keys.get("section", ""))))
            ]
            for split, groups in wanted.items()
        }

    def against(self, fact: str, places: Places) -> Correlated:
        labelled = [place for place in places if self.by_paper[place, -1]]
        values = {place: getattr(self.counts.papers[place], fact) for place in labelled}
        known = {place: value for place, value in values.items() if value is not None}
        rows = self.by_paper[list(known)]
        found = correlations(np.array(list(known.values())), rows[:, :-1] / rows[:, -1:])
        by_name = dict(zip(self.names, found, strict=True))
        return Correlated(sorted(known.values()), len(labelled) - len(known), by_name)

    def attribute(self, module: str) -> dict[str | None, dict[str, Association]]:
        given = [answers.get(module) for answers in self.counts.answers]
        yes, no = (
            self.counts.by_paper(np.array(self.columns) & [answer is wanted for answer in given])
            for wanted in (True, False)
        )
        groups: list[tuple[str | None, Places | slice]] = [(None, slice(None))]
        return {
            venue: dict(zip(self.names, associations(yes[places], no[places]), strict=True))
            for venue, places in [*groups, *self.venues.items()]
        }

    def _slice(self, keys: Keys, places: Places, rows: np.ndarray | None) -> Slice | None:
        rows = self.by_paper if rows is None else rows
        if not (places := [place for place in places if rows[place, -1]]):
            return None
        rows = rows[places]
        found = dict(zip(self.names, shares(rows[:, :-1], rows[:, -1:]), strict=True))
        inferred = sum(self.counts.papers[place].track_is_inferred for place in places)
        return Slice(keys, len(places), inferred, int(rows[:, -1].sum()), found)
