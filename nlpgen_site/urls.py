from django.urls import URLResolver, include, path

urlpatterns: list[URLResolver] = [
    path("", include(area))
    for area in (
        "nlpgen_site.views.routes",
        "pipeline.views.corpora.routes",
        "pipeline.views.runs.routes",
        "annotation.views.judging.routes",
        "annotation.views.studies.routes",
        "annotation.views.figures.routes",
        "annotation.views.exchange.routes",
    )
]
