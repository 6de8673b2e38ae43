"""Final labels: their reliability, path by path, and the end-to-end check."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.reports.texts import sentence_texts
from annotation.stats.examples import path_examples
from annotation.stats.shared_set import Outcome
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, PROTOCOLS, VERIFICATION
from annotation.views.reports.pages import PAGE_SIZE, with_figures


def label_table(figures: StudyFigures) -> dict[str, Any]:
    """What reports/table3.html needs."""
    if not figures.tables.has_model or not figures.tables.has_tree:
        return {}
    total = sum(label.count for label in figures.labels)
    rows = [
        {
            "label": label,
            "share": label.count / total if total else None,
            "checks": {p: figures.end_to_end(p, label.name) for p in figures.protocols},
        }
        for label in figures.labels
    ]
    checks = {protocol: figures.end_to_end(protocol) for protocol in figures.protocols}
    return {"label_rows": rows, "labelled": total, "checks": checks}


@with_figures
def labels(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    context = {"study": study, "figures": figures}
    return render(request, "reports/labels.html", context | label_table(figures))


@with_figures
def label(request: HttpRequest, study: Study, figures: StudyFigures, place: int) -> HttpResponse:
    if not study.run or place >= len(figures.labels):
        raise Http404
    found = figures.labels[place]
    examples = [path_examples(figures, path.path) for path in found.paths]
    texts = sentence_texts(example.item for some in examples for example in some)
    paths = [
        {
            "figures": path,
            "share": path.count / found.count if found.count else None,
            "examples": [(example, texts[example.item.id]) for example in some],
        }
        for path, some in zip(found.paths, examples, strict=True)
    ]
    context = {"study": study, "figures": figures, "label": found, "paths": paths}
    context["description"] = study.scheme.labels[place].description
    return render(request, "reports/label.html", context)


@with_figures
def end_to_end(
    request: HttpRequest, study: Study, figures: StudyFigures, protocol: str
) -> HttpResponse:
    if protocol not in PROTOCOLS:
        raise Http404
    name = request.GET.get("label", "")
    others = figures.outcomes[INDEPENDENT if protocol == VERIFICATION else VERIFICATION]
    is_paired = "both" in request.GET
    outcomes = [
        (outcome, others.get(sentence))
        for sentence, outcome in figures.outcomes[protocol].items()
        if name in ("", outcome.path.label) and (sentence in others or not is_paired)
    ]
    if is_paired:
        outcomes.sort(key=lambda pair: bool(pair[1] and pair[0].human_label == pair[1].human_label))
    else:
        outcomes.sort(key=lambda pair: pair[0].is_correct)
    page = Paginator(outcomes, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "figures": figures,
        "protocol": protocol,
        "label": name,
        "is_paired": is_paired,
        "check": figures.same_final_label if is_paired else figures.end_to_end(protocol, name),
        "page": page,
        "rows": _outcome_rows(list(page)),
    }
    return render(request, "reports/end_to_end.html", context)


def _outcome_rows(outcomes: Sequence[tuple[Outcome, Outcome | None]]) -> list[dict[str, Any]]:
    items = [next(iter(outcome.panels.values())).item for outcome, _ in outcomes]
    texts = sentence_texts(items)
    return [
        {
            "outcome": outcome,
            "other": other,
            "item": item,
            "text": texts[item.id],
            "rejected": [p.item for p in outcome.panels.values() if p.accepted is False],
        }
        for (outcome, other), item in zip(outcomes, items, strict=True)
    ]
