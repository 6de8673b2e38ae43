"""A built-in scheme's summary speaks for that scheme, and is not true of an edited copy."""

from pipeline.schemes.loading import builtin, builtin_names
from pipeline.schemes.scheme import Scheme

_NO_BEARING_ON_LABELS = {"name", "title", "summary", "practice", "analysis"}


def true_summary(scheme: Scheme) -> str:
    if scheme.name not in builtin_names():
        for original in map(builtin, builtin_names()):
            if scheme.summary == original.summary and _substance(scheme) != _substance(original):
                return f"An edited copy of {original.name}. Its results may differ from that one’s."
    return scheme.summary


def _substance(scheme: Scheme) -> str:
    return scheme.model_dump_json(exclude=_NO_BEARING_ON_LABELS)
