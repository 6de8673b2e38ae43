"""Error pages. They read nothing from the database, which may be the thing at fault."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from nlpgen_site.middleware import wants_json
from nlpgen_site.service.outages import outage_of


def error_page(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"error": f"{title}. {reason}"}, status=status)
    page = render_to_string("site/error.html", {"title": title, "reason": reason})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "Go back and try again."
    if isinstance(exception, DisallowedHost):
        advice = "NLPGen is not set up for this address. Start it with --public-url."
    elif isinstance(exception, TooManyFilesSent):
        advice = "It has too many files. Put them in one zip file."
    elif isinstance(exception, RequestDataTooBig):
        advice = "It has too much text."
    return error_page(request, 400, "That request was refused", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = str(exception) or "Your account cannot see this page. Ask your PI if it should."
    return error_page(request, 403, "This is not open to you", reason)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload it and try again. This site needs cookies."
    if reason.startswith("Origin checking failed"):
        advice = (
            "It came from another address than the one NLPGen expects. "
            "Behind a proxy, start NLPGen with --public-url."
        )
    return error_page(request, 403, "That page could not be sent, and nothing was saved", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "The address may be mistyped, or what was here may have been deleted."
    return error_page(request, 404, "There is no such page", reason)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it for an error anywhere, in a view, a commit or a middleware."""
    error = sys.exception()
    if error and (outage := outage_of(error)):
        title = "This page cannot be shown" if request.method == "GET" else "That was not saved"
        return error_page(request, 503, title, outage)
    reason = "The fault is in NLPGen, and the server’s log has the details. Earlier work is safe."
    return error_page(request, 500, "Something went wrong", reason)
