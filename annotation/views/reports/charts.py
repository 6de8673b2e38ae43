from django.http import Http404, HttpRequest, HttpResponse

from annotation.models import Study
from annotation.stats.study import StudyFigures
from annotation.views.reports.pages import with_figures
from pipeline.views.chart_files import CHART_TYPES, drawn_response


@with_figures
def chart(
    request: HttpRequest, study: Study, figures: StudyFigures, name: str, format: str
) -> HttpResponse:
    from annotation.reports.charts import CHARTS

    if format not in CHART_TYPES or name not in CHARTS or not (drawn := CHARTS[name](figures)):
        raise Http404
    return drawn_response(request, drawn, format)
