from django import template

from pipeline.browsing.texts import shown_fields
from pipeline.corpora.standalone import holds_loose_texts

register = template.Library()
register.filter(holds_loose_texts)
register.filter(shown_fields)
