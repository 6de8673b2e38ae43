from typing import Any

from django import template
from django.template import RequestContext

from annotation.models import Study
from annotation.studies.next_steps import Step, next_step, steps_of
from annotation.studies.tabs import tabs_at

register = template.Library()


@register.inclusion_tag("studies/tabs.html", takes_context=True)
def study_tabs(context: RequestContext, study: Study) -> dict[str, Any]:
    route = context.request.resolver_match.url_name  # type: ignore[union-attr]
    groups, pages = tabs_at(study, context.request.path, route or "")
    return {"groups": groups, "pages": pages}


@register.filter
def step_to_take(study: Study) -> Step:
    return next_step(steps_of(study))
