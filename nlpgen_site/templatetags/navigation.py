from django import template
from django.db.models import Model
from django.template import RequestContext
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, label: str, url: str, *also: str) -> SafeString:
    """A link that is marked as current on its own page and on those below it, or below `also`."""
    return _link(label, url, context.request.path.startswith((url, *also)))


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, thing: Model, suffix: str = "") -> SafeString:
    """A link to the page `suffix` below `thing`'s own."""
    url, path = thing.get_absolute_url() + suffix, context.request.path  # type: ignore[attr-defined]
    return _link(label, url, path.startswith(url) if suffix else path == url)


def _link(label: str, url: str, is_current: bool) -> SafeString:
    if is_current:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
