"""A page's words for the parts of its corpus. Every template has these tags."""

from django import template
from django.template import Context

from nlpgen_site.nouns import PAPERS, Nouns

register = template.Library()


@register.simple_tag(takes_context=True)
def noun(context: Context, word: str, count: int = 1) -> str:
    """`{% noun "Sentences" %}`, or `{% noun "paper" count %}`."""
    return _nouns(context).fitted(word) + "s" * (count != 1)


@register.simple_tag(takes_context=True)
def place(context: Context, paper: object, index: int) -> str:
    return _nouns(context).place(paper, index)


def _nouns(context: Context) -> Nouns:
    if figures := context.get("figures"):  # They are kept, which spares a polled page the queries.
        return figures.tables.nouns
    for name in ("study", "run", "source", "paper"):
        if corpus := getattr(context.get(name), "corpus", None):
            return corpus.nouns
    return getattr(context.get("corpus"), "nouns", PAPERS)
