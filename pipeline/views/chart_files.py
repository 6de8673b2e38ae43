from django.http import HttpResponse

CHART_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}


def chart_response(content: bytes, format: str) -> HttpResponse:
    response = HttpResponse(content, content_type=CHART_TYPES[format])
    if format == "svg":
        # Matplotlib styles each shape inline. Scripts stay forbidden.
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response
