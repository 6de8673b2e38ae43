"""The schemes that this installation knows: the built-in ones and the lab's own."""

import hashlib
from pathlib import Path

from django.db import transaction
from django.db.models import F, Max, ProtectedError
from django.utils import timezone

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import SchemeVersion
from pipeline.schemes.copies import true_summary
from pipeline.schemes.files import DECLARATION, files_at
from pipeline.schemes.loading import builtin, builtin_names, from_files
from pipeline.schemes.scheme import Scheme


def scheme_names() -> list[str]:
    stored = set(SchemeVersion.objects.values_list("name", flat=True))
    return [*builtin_names(), *sorted(stored.difference(builtin_names()))]


def current_version(name: str) -> SchemeVersion:
    """The version that new runs and studies take."""
    if name in builtin_names():
        return store(builtin(name))
    if current := _chosen(name):
        return current
    raise Refusal(f"There is no scheme “{name}”. There are: {', '.join(scheme_names())}.")


def version_of(name: str, number: int | None) -> SchemeVersion:
    current = current_version(name)
    if number in (None, current.version):
        return current
    if found := SchemeVersion.objects.filter(name=name, version=number).first():
        return found
    raise Refusal(f"The scheme {name} has no version {number}.")


def digest_of(scheme: Scheme) -> str:
    """It covers defaults too, so a new key must be left out of the dump at its default."""
    return hashlib.sha256(scheme.model_dump_json().encode()).hexdigest()


def store(scheme: Scheme) -> SchemeVersion:
    """The version with just this content, which is made if it is new."""
    definition, digest = scheme.model_dump_json(), digest_of(scheme)
    if known := SchemeVersion.objects.filter(digest=digest).first():
        return known
    with transaction.atomic():
        last = SchemeVersion.objects.filter(name=scheme.name).aggregate(last=Max("version"))["last"]
        new = {"name": scheme.name, "version": (last or 0) + 1, "definition": definition}
        return SchemeVersion.objects.get_or_create(digest=digest, defaults=new)[0]


@transaction.atomic
def store_aside(scheme: Scheme) -> SchemeVersion:
    """As `store`, but the current version stays so. With none chosen, the newest would be."""
    if (current := _chosen(scheme.name)) and not current.chosen_at:
        SchemeVersion.objects.filter(pk=current.pk).update(chosen_at=current.created_at)
    return store(scheme)


def check_own_name(scheme: Scheme) -> None:
    if scheme.name in builtin_names() and scheme != builtin(scheme.name):
        raise Refusal(
            f"{DECLARATION}: name: “{scheme.name}” is built in and cannot be changed. "
            f"Give your scheme a name of its own, such as “my-{scheme.name}”."
        )


def add_scheme(scheme: Scheme, by: Account | None) -> tuple[SchemeVersion, bool]:
    """Makes `scheme` the current version under its name, and says whether that changed anything."""
    check_own_name(scheme)
    if scheme.name in builtin_names():
        return store(scheme), False
    with transaction.atomic():
        before, version = _chosen(scheme.name), store(_as_added(scheme))
        version.chosen_at = timezone.now()
        version.save(update_fields=["chosen_at"])
        if version != before:
            log(by, f"Made {version} the current scheme of that name")
    return version, version != before


def name_or_added(given: str) -> str:
    """For `--scheme`: a known name as it is, or that of a folder or zip, which is added first."""
    found = name_or_read(given)
    return found if isinstance(found, str) else add_scheme(found, None)[0].name


def name_or_read(given: str) -> str | Scheme:
    """For `--scheme` in a dry run, which stores nothing."""
    if given in scheme_names() or not (Path(given).name != given or Path(given).exists()):
        return given
    scheme = from_files(files_at(Path(given)))
    check_own_name(scheme)
    return _as_added(scheme)


def delete_scheme(name: str, by: Account | None) -> None:
    if name in builtin_names():
        raise Refusal(f"{name} is built in, so it cannot be deleted.")
    current_version(name)
    try:
        with transaction.atomic():
            SchemeVersion.objects.filter(name=name).delete()
            log(by, f"Deleted the scheme {name}")
    except ProtectedError:
        raise Refusal(f"A run, study or trained model uses {name}, so it is kept.") from None


def _as_added(scheme: Scheme) -> Scheme:
    """Files that are already a version stay that version, whatever their summary says."""
    if SchemeVersion.objects.filter(digest=digest_of(scheme)).exists():
        return scheme
    return scheme.model_copy(update={"summary": true_summary(scheme)})


def _chosen(name: str) -> SchemeVersion | None:
    order = (F("chosen_at").desc(nulls_last=True), "-version")
    return SchemeVersion.objects.filter(name=name).order_by(*order).first()
