"""The licence, creator and address of a study's audited set, which only its PI can give."""

import shlex
from collections.abc import Mapping
from typing import Any

from django import forms

from annotation.exports.layout import PublicationFacts
from annotation.models import Publication, Study
from nlpgen_site.errors import Refusal

DETAILS = tuple(PublicationFacts.model_fields)
LONGEST_DETAIL = 1_000


class PublicationForm(forms.Form):
    licence = forms.CharField(
        help_text="Of the judgements and labels: its web address, or a name such as CC BY 4.0. "
        "The texts keep their own.",
        max_length=LONGEST_DETAIL,
        required=False,
    )
    creator = forms.CharField(
        help_text="One or more people, with semicolons between them. For anonymous review, "
        "write Anonymous.",
        max_length=LONGEST_DETAIL,
        required=False,
    )
    organisation = forms.CharField(
        help_text="If one is a creator too, or instead.", max_length=LONGEST_DETAIL, required=False
    )
    url = forms.URLField(
        label="Address",
        help_text="The web address where the set will be published.",
        max_length=LONGEST_DETAIL,
        required=False,
        assume_scheme="https",
    )


def publication_of(study: Study) -> PublicationFacts:
    stored = Publication.objects.filter(study=study).values(*DETAILS).first()
    return PublicationFacts(**stored or {})


def remember(study: Study, given: Mapping[str, Any]) -> None:
    """A detail that is absent or None stays as it was, and an empty one is cleared."""
    changes = {
        name: " ".join(given[name].split()) for name in DETAILS if given.get(name) is not None
    }
    if not changes:
        return
    form = PublicationForm(publication_of(study).model_dump() | changes)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"The {form[name].label.lower()} cannot be used. {errors[0]}")
    Publication.objects.update_or_create(study=study, defaults=form.cleaned_data)


def on_offer(study: Study) -> Publication | None:
    """The latest details of another study, until this one has its own. Only the PI applies them."""
    if Publication.objects.filter(study=study).exists():
        return None
    given = Publication.objects.exclude(**dict.fromkeys(DETAILS, ""))
    return given.select_related("study").order_by("updated_at").last()


def as_options(publication: Publication) -> str:
    given = ((name, getattr(publication, name)) for name in DETAILS)
    return " ".join(f"--{name}={shlex.quote(value)}" for name, value in given if value)
