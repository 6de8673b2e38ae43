"""What a study says of the labels behind an analysis. Studies belong to the layer above."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.conf import settings
from django.utils.module_loading import import_string

from pipeline.analysis.resampling import Estimate
from pipeline.models import Run


@dataclass(frozen=True)
class Corrected:
    shares: dict[tuple[str, ...], dict[str, Estimate]] = field(default_factory=dict)
    """By a group's values, and then by label or answer. A group with too few items is absent."""
    cautions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Audit:
    study: str
    url: str
    marks: str
    """What anyone who is shown these figures must be told."""
    reliability: dict[str, Estimate]
    """R(L), by label and by group."""
    agreement: dict[str, Estimate]
    """By module: how often the majority, judging blind, gave the model's answer."""
    alpha: dict[str, Estimate]
    """By module: how far those people agree with each other."""
    studies: tuple[str, ...] = ()
    """All of the run's studies."""
    corrected: Callable[[str, tuple[str, ...]], Corrected] | None = None
    """For a module, or with none for the labels, in the groups that these facts make."""


def audit_of(run: Run, study: str = "") -> Audit | None:
    """From the study of this name, else the run's most judged. None if the run has no study."""
    return import_string(settings.AUDIT_SOURCE)(run, study)
