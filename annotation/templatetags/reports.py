"""Shows figures in templates. Django loads this at start, so it must not import NumPy."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.models import Study
from annotation.reports import wording
from annotation.reports.chart_rows import height_for, rows_of
from annotation.stats.figure import Figure
from nlpgen_site.templatetags.formats import UNDEFINED, figure, percent
from pipeline.models import Run
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Answer, Conditions, Module

if TYPE_CHECKING:
    from annotation.stats.modules import ModuleFigures
    from annotation.stats.study import StudyFigures

register = template.Library()
register.filter("bounds", wording.bounds)
register.filter("p_value", wording.p_value)


@register.simple_tag
def items_url(study: Study, **selection: object) -> str:
    """The list of the items behind a number."""
    given = {name: value for name, value in selection.items() if value not in ("", None)}
    return f"{study.get_absolute_url()}items/?{urlencode(given, doseq=True)}"


@register.simple_tag
def sentences_url(run: Run, label: str = "", when: Conditions | None = None) -> str:
    """The run's sentences that have this label and these answers."""
    answers = [f"{name}:{answer}" for name, answer in (when or {}).items()]
    query = urlencode({"label": label, "answer": answers}, doseq=True)
    return f"{run.get_absolute_url()}sentences/?{query}"


@register.simple_tag
def measure(found: Figure, url: str = "", n: bool = True, low: float | None = None) -> SafeString:
    """The value over its interval and n, or a dash with the reason. Below `low` it stands out."""
    if found.value is None:
        return format_html(
            '<span class="measure" title="{0}"><span class="muted">{1}</span>'
            '<span class="unseen">Undefined. {0}</span></span>',
            found.reason,
            UNDEFINED,
        )
    kind = "low" if low is not None and found.value < low else "value"
    value = format_html('<b class="{}">{}</b>', kind, figure(found.value))
    detail = [wording.bounds(found), f"n = {found.n:,}" if n else ""]
    return format_html(
        '<span class="measure">{} <small>{}</small></span>',
        format_html('<a href="{}">{}</a>', url, value) if url else value,
        " ".join(filter(None, detail)),
    )


@register.simple_tag
def ranged(share: Figure) -> SafeString:
    """A percentage and its interval, to stand in a sentence."""
    low, high = (percent(end, 1) for end in share.interval or (None, None))
    ends = format_html(' <span class="muted nowrap">({} to {})</span>', low, high)
    return format_html("<b>{}</b>{}", percent(share.value, 1), ends if low != high else "")


@register.simple_tag
def conclusion_url(study: Study, found: "ModuleFigures") -> str:
    """The Conclusions page that has this module's furthest share, from the same judgements."""
    answer = found.furthest_share.option.name if found.furthest_share else ""
    query = urlencode({"module": found.module.name, "answer": answer, "people": found.protocol})
    return f"{study.get_absolute_url()}conclusions/?{query}"


@register.simple_tag
def dots(verification: Figure, independent: Figure, start: float) -> SafeString:
    """Two figures on a scale from `start` to 1. The numbers stand beside it, in the table."""
    shown = [
        (protocol, percent(max(found.value - start, 0) / (1 - start), 1))
        for protocol, found in (("independent", independent), ("verification", verification))
        if found and found.value is not None
    ]
    ends = [place for _, place in shown]
    return format_html(
        '<svg class="dots" aria-hidden="true"><line x1="0" x2="100%" y1="8" y2="8"/>{}{}</svg>',
        format_html('<line class="gap" x1="{}" x2="{}" y1="8" y2="8"/>', *ends) if ends[1:] else "",
        format_html_join("", '<circle class="{}" cx="{}" cy="8" r="4.5"/>', shown),
    )


@register.filter
def chart_height(figures: "StudyFigures", chart: str) -> int:
    """0 where the study has no such chart."""
    rows = rows_of(figures, chart)
    return height_for(len(rows)) if rows else 0


@register.filter
def under(figures: "StudyFigures", protocol: str) -> list[tuple[str, "ModuleFigures"]]:
    return [(name, found[protocol]) for name, found in figures.modules_and_composites.items()]


@register.filter
def briefly(answer: Answer | None, module: Module) -> str:
    if answer is None:
        return UNDEFINED
    return module.option(answer).name if module.is_categorical else in_words(module, answer)
