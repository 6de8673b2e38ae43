"""Filters that every template has."""

from functools import lru_cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from nlpgen_site.markup import direction, rendered

register = template.Library()
register.filter(direction)
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
UNDEFINED = "—"


@register.filter
@lru_cache(maxsize=256)
def markdown(text: str) -> SafeString:
    """Markup in the text stays text. Its headings sit below the page's own."""
    tokens = _markdown.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    return mark_safe(_markdown.renderer.render(tokens, _markdown.options, {}))


@register.filter
def reasoning(text: str) -> SafeString:
    """Models write Markdown."""
    html = mark_safe(rendered(text))
    return format_html('<div class="markdown" dir="{}">{}</div>', direction(text), html)


@register.filter
def figure(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None else f"{value:z.{places}f}".replace("-", "−")


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return UNDEFINED if share is None else f"{share:.{places}%}"


@register.filter
def money(amount: float | None) -> str:
    """With no currency, as prices have none. A trial may cost less than a cent."""
    if amount is None:
        return UNDEFINED
    if 0 < amount < 0.0001:
        return "under 0.0001"
    return f"{amount:.4f}" if 0 < amount < 0.01 else f"{amount:,.2f}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNDEFINED
    if seconds < 60:
        return f"{round(seconds)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return f"{hours // 24} d {hours % 24} h"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
