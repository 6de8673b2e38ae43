from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from nlpgen_site.errors import Refusal


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Shows a refusal above the form, which keeps what the user typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
