"""The corrected shares that go beside a run's analysis."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from annotation.models import Study
from annotation.reports.cache import current_figures
from annotation.reports.loading import population_of
from annotation.stats.conclusions.notes import doubt, on_design
from annotation.stats.conclusions.population import Population
from annotation.stats.conclusions.sample import AUDITED, PeoplesAnswers, Sample, checked_question
from annotation.stats.estimates.labels import Column
from annotation.stats.estimates.shares import means
from annotation.stats.study import StudyFigures
from nlpgen_site.errors import Refusal
from pipeline.analysis.audit import Corrected
from pipeline.analysis.resampling import Estimate
from pipeline.schemes.columns import FINAL_LABEL
from pipeline.schemes.scheme import Scheme

LEANS = "Verification leans towards the model, so the correction may be too small."


class CorrectedShares:
    """One page asks for every module, whole and by section, so what they share is read once."""

    def __init__(self, study: Study, version: str = "") -> None:
        self.study, self._version = study, version
        self._sample = lru_cache(maxsize=1)(self._sample_for)

    def of(self, module: str, split: Sequence[str]) -> Corrected:
        """A module's answers, or with none the labels and their groups."""
        scheme, figures = self.study.scheme, self._figures
        if not figures.tables.judgements:
            return Corrected()
        try:
            question = checked_question(scheme, self.study.modules, module or FINAL_LABEL)
            sample = self._sample(question)
        except Refusal:
            return Corrected()
        options = scheme.module(module).options if module else ()
        names = [option.name for option in options] if module else _labels(scheme, question)
        if not all(names):
            return Corrected()
        wanted: dict[str, Sequence[str]] = {
            name: (name,) for name in (names if module else scheme.label_names)
        }
        wanted |= {} if module else scheme.groups
        by = _crossed([column.take(sample.rows) for column in self._population.columns(split)])
        cautions = (*on_design(figures, sample), doubt(sample), LEANS * bool(sample.verified))
        found = Corrected(cautions=tuple(filter(None, cautions)))
        for name, members in wanted.items():
            for keys, estimate in means(sample.labels, np.isin(names, members).astype(float), by):
                if (share := estimate.corrected).value is not None:
                    own = found.shares.setdefault(keys or (), {})
                    own[name] = Estimate(share.value, share.interval, n=share.n)
        return found

    @cached_property
    def _figures(self) -> StudyFigures:
        return current_figures(self.study, self._version)

    @cached_property
    def _population(self) -> Population:
        return population_of(self.study)

    @cached_property
    def _people(self) -> PeoplesAnswers:
        return PeoplesAnswers(self._figures, self.study.reference, AUDITED)

    def _sample_for(self, question: str) -> Sample:
        return self._people.sample(self._population, question)


def _labels(scheme: Scheme, question: str) -> list[str]:
    """The label of each of the question's answers."""
    if question not in scheme.module_names:
        return scheme.label_names
    module = scheme.module(question)
    return [scheme.label({**module.when, question: value}) for value in module.values]


def _crossed(columns: Sequence[Column]) -> Column | None:
    """Its values are the columns' own, as text, and empty where a row has none."""
    if not columns:
        return None
    shape = [len(column.levels) + 1 for column in columns]
    joint = np.ravel_multi_index([column.codes + 1 for column in columns], shape)
    present, codes = np.unique(joint, return_inverse=True)
    texts = [["", *map(str, column.levels)] for column in columns]
    places = zip(*np.unravel_index(present, shape), strict=True)
    levels = [tuple(own[place] for own, place in zip(texts, at, strict=True)) for at in places]
    return Column("group", levels, codes)
