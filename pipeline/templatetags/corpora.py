from django import template

from pipeline.browsing.texts import shown_fields

register = template.Library()
register.filter(shown_fields)
