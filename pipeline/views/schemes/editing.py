from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from pipeline.scheme_store import add_scheme, current_version, delete_scheme
from pipeline.schemes.scheme import Scheme
from pipeline.views.schemes.forms import WordingForm


@pi_only
def wording(request: HttpRequest, name: str) -> HttpResponse:
    version = current_version(name)
    form = WordingForm(version, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            return added(request, form.scheme())
    return render(request, "schemes/wording.html", {"form": form, "version": version})


@pi_only
@require_POST
def delete(request: HttpRequest, name: str) -> HttpResponse:
    delete_scheme(name, account_of(request))
    messages.success(request, f"Deleted the scheme {name}.")
    return redirect("schemes")


def added(request: HttpRequest, scheme: Scheme) -> HttpResponse:
    version, is_new = add_scheme(scheme, account_of(request))
    if is_new:
        messages.success(request, f"New runs use {version}. Earlier ones stay as they were.")
    else:
        messages.info(request, f"Nothing differs from {version}, so there is no new version.")
    return redirect("scheme", version.name)
