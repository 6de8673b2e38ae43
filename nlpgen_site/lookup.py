from typing import TypeVar

from django.db.models import Model

from nlpgen_site.errors import Refusal

Named = TypeVar("Named", bound=Model)


def named(model: type[Named], name: str) -> Named:
    """The corpus, run or study with this name, or a refusal that lists those in use."""
    everything = model._default_manager.all()
    if found := everything.filter(name=name.strip()).first():
        return found
    # Drafts and written catch trials are stored as archived corpora, which nobody has named.
    in_use = everything.filter(is_archived=False) if hasattr(model, "is_archived") else everything
    known = ", ".join(str(other) for other in in_use.order_by("-pk")[:10]) or "none yet"
    raise Refusal(f"There is no {model._meta.verbose_name} “{name}”. There are: {known}.")
