from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from nlpgen_site.errors import Refusal

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def referring_page(request: HttpRequest) -> str | None:
    """The page of this site that the request came from."""
    back = request.headers.get("Referer", "")
    return back if url_has_allowed_host_and_scheme(back, request.get_host()) else None


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no form caught: as JSON, on the page it came from, or on its own."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        if wants_json(request):
            return JsonResponse({"error": str(error)}, status=400)
        if request.method == "POST" and (back := referring_page(request)):
            messages.error(request, str(error))
            return redirect(back)
        return render(request, "refused.html", {"reason": str(error)}, status=400)
