"""A fragments module's measures as plain data, ready for JSON."""

from dataclasses import asdict
from typing import Any

from annotation.stats.fragments.figures import FragmentFigures
from annotation.stats.fragments.measures import Agreement
from pipeline.schemes.module import Module

Data = dict[str, Any]


def fragments_data(found: FragmentFigures) -> Data:
    module = found.module
    return {
        "distribution": {who: _distribution(found, who) for who in found.annotators},
        "pairs": [
            {"annotators": list(names), **_pair(module, pair)}
            for names, pair in found.pairs.items()
        ],
        "pooled": _pair(module, found.pooled),
        "groups": {
            "reference": list(found.groups.reference),
            "others": list(found.others),
            "plurality": found.groups.plurality,
        },
        "majorities": _majorities(found),
        "scores": {
            against: {who: {"score": f.value, "sentences": f.n} for who, f in scores.items()}
            for against, scores in (
                ("reference", found.reference_scores),
                ("majority", found.majority_scores),
            )
        },
    }


def _distribution(found: FragmentFigures, who: str) -> Data:
    shares = zip(found.module.dimensions, found.tag_shares[who], strict=True)
    return {
        "fragment_counts": {str(size): count for size, count in sorted(found.sizes[who].items())},
        "tags": {d.name: {o.name: own.get(o.name, 0.0) for o in d.options} for d, own in shares},
    }


def _pair(module: Module, pair: list[Agreement]) -> Data:
    named = list(zip(module.dimensions, pair, strict=True))
    return {
        "sentences": pair[0].sentences,
        "fragment_count": pair[0].on_size,
        **{
            rule: {dimension.name: getattr(agreed, rule) for dimension, agreed in named}
            for rule in ("lenient", "harsh", "by_fragment")
        },
    }


def _majorities(found: FragmentFigures) -> Data | None:
    if not found.majorities:
        return None
    size, *rest = map(asdict, found.majorities)
    names = (dimension.name for dimension in found.module.dimensions)
    return {"fragment_count": size, "dimensions": dict(zip(names, rest, strict=True))}
