"""The schemes that this installation knows: the built-in ones and the lab's own."""

import hashlib

from django.db import transaction
from django.db.models import Max

from nlpgen_site.errors import Refusal
from pipeline.models import SchemeVersion
from pipeline.schemes.loading import builtin, builtin_names
from pipeline.schemes.scheme import Scheme


def scheme_names() -> list[str]:
    stored = set(SchemeVersion.objects.values_list("name", flat=True))
    return [*builtin_names(), *sorted(stored.difference(builtin_names()))]


def current_version(name: str) -> SchemeVersion:
    if name in builtin_names():
        return store(builtin(name))
    latest = SchemeVersion.objects.filter(name=name).order_by("version").last()
    if latest is None:
        raise Refusal(f"There is no scheme “{name}”. There are: {', '.join(scheme_names())}.")
    return latest


def store(scheme: Scheme) -> SchemeVersion:
    """The version with just this content, which is made if it is new."""
    definition = scheme.model_dump_json()
    digest = hashlib.sha256(definition.encode()).hexdigest()
    if known := SchemeVersion.objects.filter(digest=digest).first():
        return known
    with transaction.atomic():
        last = SchemeVersion.objects.filter(name=scheme.name).aggregate(last=Max("version"))["last"]
        new = {"name": scheme.name, "version": (last or 0) + 1, "definition": definition}
        return SchemeVersion.objects.get_or_create(digest=digest, defaults=new)[0]
