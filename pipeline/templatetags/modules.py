from django import template

from pipeline.schemes.scheme import Scheme

register = template.Library()


@register.filter
def title_in(name: str, scheme: Scheme) -> str:
    return scheme.title_of(name)
