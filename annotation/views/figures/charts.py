from django.http import Http404, HttpRequest, HttpResponse

from annotation.models import Study
from annotation.stats.study import StudyFigures
from annotation.views.figures.pages import with_figures

CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}


@with_figures
def chart(
    request: HttpRequest, study: Study, figures: StudyFigures, name: str, format: str
) -> HttpResponse:
    from annotation.figures.charts import CHARTS
    from pipeline.charts import rendered

    if format not in CONTENT_TYPES or name not in CHARTS or not (drawn := CHARTS[name](figures)):
        raise Http404
    response = HttpResponse(rendered(drawn, format), content_type=CONTENT_TYPES[format])
    if format == "svg":
        # Matplotlib styles each shape inline. Scripts stay forbidden.
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response
