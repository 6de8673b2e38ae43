from typing import Any

from django.urls import reverse

from annotation.models import Study
from annotation.reports.cache import progress_of
from annotation.stats.cautions import by_kind, cautions
from annotation.stats.modules import ModuleFigures
from annotation.stats.study import StudyFigures
from annotation.stats.tables import VERIFICATION
from annotation.templatetags.reports import items_url
from annotation.views.reports.labels import label_table
from annotation.views.reports.modules import module_tables
from annotation.views.reports.pages import live_page, live_update


def _context(study: Study, figures: StudyFigures) -> dict[str, Any]:
    return {
        "people": progress_of(study),
        "tiles": [_tile(study, figures, p) for p in figures.protocols if figures.tables.has_model],
        "cautions": by_kind(cautions(figures)),
        "lowest_alpha": _lowest_alpha(figures),
        "scored": _scored(figures, study.reference),
        **module_tables(figures),
        **label_table(figures),
    }


def _tile(study: Study, figures: StudyFigures, protocol: str) -> dict[str, Any]:
    """The end-to-end check, or until there is one, all the answers together."""
    if figures.tables.has_tree and (share := figures.end_to_end(protocol)).n:
        what, unit, url = (
            "Final labels",
            figures.tables.nouns.sentence,
            reverse("study_end_to_end", args=[study.pk, protocol]),
        )
    else:
        what, unit, share = "Answers", "item", figures.overall_accuracy(protocol)
        url = items_url(study, protocol=protocol, outcome="decided")
    title = f"{what} {'upheld by verifiers' if protocol == VERIFICATION else 'reproduced blind'}"
    return {"protocol": protocol, "title": title, "share": share, "unit": unit, "url": url}


def _scored(figures: StudyFigures, reference: str) -> ModuleFigures | None:
    """A study of one question has room for its answers' scores."""
    if len(figures.modules) != 1:
        return None
    [by_protocol] = figures.modules.values()
    protocols = sorted(figures.protocols, key=lambda protocol: protocol != reference)
    return next((by_protocol[p] for p in protocols if by_protocol[p].scores), None)


def _lowest_alpha(figures: StudyFigures) -> ModuleFigures | None:
    """The module that people agree on least, blind if they have judged it so."""
    for protocol in reversed(figures.protocols):
        measured = [by_protocol[protocol] for by_protocol in figures.modules.values()]
        if defined := [found for found in measured if found.alpha.value is not None]:
            return min(defined, key=lambda found: found.alpha.value or 0)
    return None


dashboard = live_page("reports/dashboard.html", _context)
live = live_update("reports/live.html", _context)
