"""The figures of a study that go beside its run's analysis."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from django.core.cache import cache
from django.db.models import Sum

from annotation.models import Batch, Participant, Study
from annotation.reports.cache import current_figures, version_of
from annotation.reports.corrected_shares import CorrectedShares
from annotation.reports.wording import marks
from annotation.stats.figure import Figure
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from nlpgen_site.errors import Refusal
from pipeline.analysis.audit import Audit, Corrected
from pipeline.analysis.resampling import Estimate
from pipeline.models import Run

Kept = TypeVar("Kept")


def run_audit(run: Run, name: str) -> Audit | None:
    batches = Batch.objects.filter(
        participant__in=Participant.objects.real().filter(study__run=run)
    )
    judged = dict(batches.values_list("participant__study").annotate(Sum("answered")))
    studies = sorted(
        Study.objects.filter(run=run),
        key=lambda s: (not judged.get(s.pk), s.is_simulated, -judged.get(s.pk, 0), -s.pk),
    )
    names = tuple(study.name for study in studies)
    if name and name not in names:
        known = ", ".join(names) or "none yet"
        raise Refusal(f"The run “{run}” has no study “{name}”. It has: {known}.")
    if not studies:
        return None
    study = studies[names.index(name) if name else 0]
    version = study.name, version_of(study)
    shares = CorrectedShares(study, version[1])

    def kept(what: str, work: Callable[[], Kept]) -> Kept:
        kept_for, found = cache.get(key := f"audit:{study.pk}{what}", (None, None))
        if kept_for != version:
            found = work()
            cache.set(key, (version, found), timeout=24 * 3600)
        return found

    def corrected(module: str, split: tuple[str, ...]) -> Corrected:
        return kept(f":{module}:{'+'.join(split)}", lambda: shares.of(module, split))

    return replace(kept("", lambda: _audit(study, version[1])), studies=names, corrected=corrected)


def _audit(study: Study, version: str) -> Audit:
    figures = StudyFigures(current_figures(study, version).tables, with_intervals=False)
    labels = {label.name: label for label in figures.labels}
    reliability = {name: _estimate(label.reliability) for name, label in labels.items()}
    for group, members in study.scheme.groups.items():
        # R(L) is a mean over sentences, so a group's is its labels', weighted by their counts.
        found = [(labels[m].count, reliability[m].value) for m in members if labels[m].count]
        known = [count * value for count, value in found if value is not None]
        is_defined = found and len(known) == len(found)
        reliability[group] = Estimate(sum(known) / sum(c for c, _ in found) if is_defined else None)
    blind = {name: by_protocol[INDEPENDENT] for name, by_protocol in figures.modules.items()}
    return Audit(
        study.name,
        study.get_absolute_url(),
        marks(figures),
        reliability,
        {name: _estimate(module.accuracy) for name, module in blind.items()},
        {name: _estimate(module.alpha) for name, module in blind.items()},
    )


def _estimate(figure: Figure) -> Estimate:
    return Estimate(figure.value, figure.interval, n=figure.n)
