from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from nlpgen_site.access import account_of, public, signed_in
from nlpgen_site.accounts import links
from nlpgen_site.accounts.forms import SignInForm, password_form
from nlpgen_site.errors import Refusal

sign_in = public(
    LoginView.as_view(template_name="site/sign_in.html", authentication_form=SignInForm)
)
sign_out = public(LogoutView.as_view(next_page="sign_in"))


@public
@never_cache
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, because chat and mail programs fetch links to preview them."""
    link = links.find_link(token)
    if link is None:
        return render(request, "site/dead_link.html", status=410)
    is_post = request.method == "POST"
    form = None
    if link.asks_for_password:
        form = password_form(link.account, request.POST if is_post else None, asks_for_old=False)
    if not is_post or (form and not form.is_valid()):
        return render(request, "site/use_link.html", {"account": link.account, "form": form})
    account = links.use_link(link, form.cleaned_data["new_password1"] if form else None)
    auth.login(request, account)
    if not account.has_password:
        messages.info(request, f"To choose a password later, click “{account}” at the top right.")
    return redirect(settings.LOGIN_REDIRECT_URL)


@signed_in
@never_cache
def unsent_form(request: HttpRequest) -> HttpResponse:
    """Leads back to a form that met an expired sign-in, where site.js fills it in again.

    Nothing is sent again unasked: time has passed, and someone else may have signed in.
    """
    back = request.GET.get("back", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = "/"
    lost = "Your sign-in had expired, so your last step was not done. Please do it again."
    messages.warning(request, lost)
    return HttpResponseRedirect(f"{back}#unsent")


@signed_in
def own_account(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    is_post = request.method == "POST"
    form = password_form(account, request.POST if is_post else None, account.has_password)
    if is_post and account.is_demo:
        raise Refusal("A demo account has no password.")
    if form.is_valid():
        links.change_password(account, form.cleaned_data["new_password1"])
        auth.update_session_auth_hash(request, account)
        messages.success(request, "Your password is saved.")
        return redirect("account")
    return render(request, "site/account.html", {"form": form})
