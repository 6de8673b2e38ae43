from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse

if TYPE_CHECKING:
    from pipeline.charts import Chart

CHART_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}


def chart_response(content: bytes, format: str) -> HttpResponse:
    response = HttpResponse(content, content_type=CHART_TYPES[format])
    if format == "svg":
        # Matplotlib styles each shape inline. Scripts stay forbidden.
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def drawn_response(request: HttpRequest, chart: "Chart", format: str) -> HttpResponse:
    """For parts/chart.html, which asks for a narrow one on a phone."""
    from pipeline.charts import narrow, rendered

    if "narrow" in request.GET:
        narrow(chart)
    return chart_response(rendered(chart, format), format)
