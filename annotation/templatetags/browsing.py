from collections.abc import Sequence

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from pipeline.browsing.word_search import Term, pieces

register = template.Library()


@register.filter
def highlighted(text: str, terms: Sequence[Term]) -> SafeString:
    marked = (
        (format_html("<mark>{}</mark>", piece) if is_sought else piece,)
        for piece, is_sought in pieces(text, terms or ())
    )
    return format_html_join("", "{}", marked)
