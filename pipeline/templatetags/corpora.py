from django import template

from pipeline.corpora.standalone import holds_loose_texts

register = template.Library()
register.filter(holds_loose_texts)
