import io

from django.db.models import Count
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from nlpgen_site.access import pi_only
from nlpgen_site.forms import refusals_on
from pipeline.models import Run, SchemeVersion
from pipeline.scheme_store import current_version, scheme_names, version_of
from pipeline.schemes.files import zipped
from pipeline.schemes.loading import builtin_names
from pipeline.schemes.outline import KINDS, branches, in_words
from pipeline.schemes.writing import to_files
from pipeline.views.schemes.editing import added
from pipeline.views.schemes.forms import UploadForm


@pi_only
def schemes(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_on(form):
            return added(request, form.scheme())
    runs = dict(Run.objects.values_list("scheme_version__name").annotate(Count("pk")))
    built_in = builtin_names()
    names = sorted(scheme_names(), key=built_in.__contains__)
    rows = [(current_version(name), name in built_in, runs.get(name, 0)) for name in names]
    return render(request, "schemes/list.html", {"form": form, "rows": rows})


@pi_only
def scheme(request: HttpRequest, name: str) -> HttpResponse:
    version = _version(request, name)
    shown = version.scheme
    versions = SchemeVersion.objects.filter(name=name).defer("definition").order_by("-version")
    uses = [(v, v.run_set.order_by("pk"), v.study_set.order_by("pk")) for v in versions]
    context = {
        "version": version,
        "current": current_version(name),
        "scheme": shown,
        "is_built_in": name in builtin_names(),
        "is_editable": name not in builtin_names() and version == current_version(name),
        "modules": [(m, KINDS[m.kind], in_words(shown, m.when)) for m in shown.modules],
        "tree": branches(shown),
        "tree_applies": in_words(shown, shown.tree.when),
        "uses": uses,
        "is_used": any(runs or studies for _, runs, studies in uses),
    }
    return render(request, "schemes/scheme.html", context)


@pi_only
def download(request: HttpRequest, name: str) -> FileResponse:
    version = _version(request, name)
    packed = io.BytesIO(zipped(to_files(version.editable), name))
    return FileResponse(packed, as_attachment=True, filename=f"{name}-{version.version}.zip")


def _version(request: HttpRequest, name: str) -> SchemeVersion:
    number = request.GET.get("version", "")[:9]
    return version_of(name, int(number) if number.isdecimal() else None)
