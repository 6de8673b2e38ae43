"""A study's pages, grouped by what the PI is doing."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.models import Batch, Protocol, Study
from pipeline.schemes.module import Kind


@dataclass(frozen=True)
class Page:
    title: str
    path: str
    """Below the study's own. The pages below this one count as part of it."""
    applies: Callable[[Study], object] = lambda study: True
    routes: tuple[str, ...] = ()
    """The names of other routes that count as part of it."""


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    is_current: bool


def _batches(study: Study) -> QuerySet[Batch]:
    return Batch.objects.filter(participant__in=study.participants.real())


def _has_blind_check(study: Study) -> bool:
    blind = _batches(study).filter(protocol=Protocol.INDEPENDENT)
    return study.run_id is not None and blind.exists()


def _has_both_protocols(study: Study) -> bool:
    protocols = _batches(study).values("protocol").distinct()
    return protocols.count() == len(Protocol)


def _has_kappas(study: Study) -> bool:
    kinds = {study.scheme.module(name).kind for name in study.modules}
    repeats = _batches(study).filter(round__gt=1)
    return bool(kinds & {Kind.CHOICE, Kind.ORDINAL}) or (Kind.YES_NO in kinds and repeats.exists())


GROUPS = {
    "Overview": (Page("Overview", ""),),
    "Set up": (
        Page("Sample", "sample/"),
        Page("Consent", "training/"),
        Page("Practice", "training/practice/"),
        Page("Catch trials", "training/catch-trials/", lambda s: s.run_id or s.has_categories),
        Page("Annotators", "annotators/"),
        Page("Crowd", "crowd/"),
        Page("Import judgements", "import/", lambda s: not s.closed_at, ("upload_judgements",)),
    ),
    "Watch": (
        Page("Dashboard", "dashboard/"),
        Page("Items", "items/"),
        Page("Adjudication", "adjudication/"),
    ),
    "Results": (
        Page("Conclusions", "conclusions/", lambda s: s.run_id and s.has_categories),
        Page("Figures", "figures/"),
        Page("Fragments", "figures/fragments/", lambda s: s.has_fragments),
        Page("Final labels", "figures/labels/", lambda s: s.run_id and s.has_tree),
        Page("Reproducibility", "figures/reproducibility/", _has_kappas),
        Page("Anchoring", "figures/anchoring/", _has_both_protocols),
        Page("Can the model stand in?", "figures/stand-in/", _has_blind_check),
        Page(
            "Compare and improve",
            "figures/compare/",
            routes=("study_scores", "module_errors", "module_try"),
        ),
    ),
    "Export": (Page("Export", "export/"),),
    "Settings": (Page("Settings", "settings/"),),
}


def tabs_at(study: Study, url: str, route: str) -> tuple[list[Link], list[Link]]:
    """The groups, and the pages of the one that `url` is in. A group opens at its first page."""
    home = study.get_absolute_url()
    current = max(
        (page for pages in GROUPS.values() for page in pages),
        key=lambda page: (route in page.routes, url.startswith(home + page.path), len(page.path)),
    )
    groups, inner = [], []
    for title, pages in GROUPS.items():
        first = next(page for page in pages if page.applies(study))
        groups.append(Link(title, home + first.path, current in pages))
        if current in pages and pages[1:]:
            shown = [page for page in pages if page is current or page.applies(study)]
            inner = [Link(page.title, home + page.path, page is current) for page in shown]
    return groups, inner
