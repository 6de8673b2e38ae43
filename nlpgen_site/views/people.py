from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.accounts.forms import InviteForm
from nlpgen_site.accounts.links import LIFETIME, absolute_url, invite, issue_link
from nlpgen_site.accounts.people import set_active, set_role
from nlpgen_site.forms import refusals_on
from nlpgen_site.models import Account


@pi_only
def people(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            return _show_links(request, invite(**form.cleaned_data, by=account_of(request)))
    accounts = (
        Account.objects.filter(is_crowd=False)
        .select_related("link")
        .order_by("-is_active", "-is_pi", "is_demo", "username")
    )
    context = {"form": form, "accounts": accounts, "now": timezone.now()}
    return render(request, "site/people.html", context)


@pi_only
@require_POST
def new_link(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    return _show_links(request, [(account, issue_link(account, account_of(request)))])


@pi_only
@require_POST
def change_active(request: HttpRequest, pk: int, is_active: bool) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    set_active(account, is_active, account_of(request))
    state = "can sign in again" if is_active else "can no longer sign in. Their work stays"
    messages.success(request, f"{account} {state}.")
    return redirect("people")


@pi_only
@require_POST
def change_role(request: HttpRequest, pk: int, is_pi: bool) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    set_role(account, is_pi, account_of(request))
    messages.success(request, f"{account} is now {'a PI' if is_pi else 'an annotator'}.")
    return redirect("people")


def _show_links(request: HttpRequest, paths: list[tuple[Account, str]]) -> HttpResponse:
    links = [(account, absolute_url(path, request)) for account, path in paths]
    return render(request, "site/links.html", {"links": links, "days": LIFETIME.days})
