"""Who may use a view. Every route declares one of these rules, and a test holds it to that."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from nlpgen_site.middleware import referring_page, wants_json
from nlpgen_site.models import Account

View = Callable[..., HttpResponseBase]
PROVEN = "proven"
"""The session's key for `Account.proven`."""


def account_of(request: HttpRequest) -> Account:
    """The signed-in account, in a view that requires one."""
    return cast(Account, request.user)


def public(view: View) -> View:
    return _declared(view, "public")


def signed_in(view: View) -> View:
    """For views that themselves limit what they show to the account's own work."""
    return _declared(view, "signed_in")


def crowd_too(view: View) -> View:
    """As `signed_in`, but also for crowd accounts, to which every other page is shut."""
    return _declared(view, "crowd")


def pi_only(view: View) -> View:
    return _declared(view, "pi")


def _declared(view: View, rule: str) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if rule != "public" and not request.user.is_authenticated:
            return _ask_to_sign_in(request)
        if rule == "pi" and not account_of(request).is_pi:
            raise PermissionDenied
        if rule != "public" and (account := account_of(request)).is_crowd:
            if rule != "crowd":
                raise PermissionDenied
            account.proven = request.session.get(PROVEN, [])
        response = view(request, *args, **kwargs)
        # Going back, or returning from a sign-in, can open an address that only takes a form.
        if response.status_code == 405 and "text/html" in request.headers.get("Accept", ""):
            messages.info(request, "That address has no page of its own, and nothing was changed.")
            return redirect("/")
        return response

    guarded.access_rule = rule  # type: ignore[attr-defined]
    return guarded


def _ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    is_htmx, is_post = "HX-Request" in request.headers, request.method == "POST"
    # A refresh would empty the form that htmx sent, so site.js says what happened.
    if wants_json(request) or (is_htmx and is_post):
        return JsonResponse({"error": "Your sign-in has expired."}, status=401)
    if is_htmx:
        return HttpResponseClientRefresh()
    if not is_post:
        return redirect_to_login(request.get_full_path())
    messages.warning(request, "Your sign-in has expired, so that was not done. Sign in to go on.")
    return redirect_to_login(reverse("unsent_form", query={"back": referring_page(request) or "/"}))
