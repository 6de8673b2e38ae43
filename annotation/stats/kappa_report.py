"""The K figures as plain data, ready for JSON."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from annotation.stats.areas import Places, by_area
from annotation.stats.figure import Figure
from annotation.stats.kappas import Coding

Data = dict[str, Any]


def kappas_data(codings: Sequence[Coding]) -> Data:
    def with_groupings(coding: Coding) -> Data:
        groupings = {name: _coding(merged) for name, merged in coding.groupings.items()}
        return {**_coding(coding), "groupings": groupings}

    return _by_module_and_protocol(codings, with_groupings)


def areas_data(codings: Sequence[Coding], places: Places) -> Data:
    def areas(coding: Coding) -> Data:
        return {area: _agreement(part) for area, part in by_area(coding, places).items()}

    return _by_module_and_protocol(codings, areas)


def _by_module_and_protocol(codings: Sequence[Coding], data: Callable[[Coding], Data]) -> Data:
    found: dict[str, Data] = defaultdict(dict)
    for coding in codings:
        found[coding.module.name][coding.protocol] = data(coding)
    return dict(found)


def _coding(coding: Coding) -> Data:
    return {
        **_agreement(coding),
        "stability": {who: _kappa(found) for who, found in coding.stability.items()},
        "diagnostics": {str(answer): _kappa(found) for answer, found in coding.diagnostics.items()},
    }


def _agreement(coding: Coding) -> Data:
    return {
        "items": len(coding.panels),
        "reproducibility": _kappa(coding.reproducibility),
        "with_model": _kappa(coding.with_model),
        "distribution": {str(answer): share for answer, share in coding.distribution.items()},
    }


def _kappa(found: Figure) -> Data:
    return {"kappa": found.value, "n": found.n, "undefined": found.reason or None}
