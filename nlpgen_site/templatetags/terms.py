from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from nlpgen_site.glossary import TERMS

register = template.Library()


@register.simple_tag
def term(name: str, written: str = "") -> SafeString:
    """A word that gives its meaning when it is pressed. `written` is its form in the sentence."""
    return format_html(
        '<button type="button" class="term" title="{}">{}</button>', TERMS[name], written or name
    )
