from django.urls import URLResolver, include, path

urlpatterns: list[URLResolver] = [
    path("", include(area))
    for area in (
        "annotation.views.judging.routes",  # The busiest, so they are tried first.
        "nlpgen_site.views.routes",
        "pipeline.views.corpora.routes",
        "pipeline.views.schemes.routes",
        "pipeline.views.imports.routes",
        "pipeline.views.runs.routes",
        "pipeline.views.analysis.routes",
        "annotation.views.studies.routes",
        "annotation.views.onboarding.routes",
        "annotation.views.participants.routes",
        "annotation.views.adjudication.routes",
        "annotation.views.exports.routes",
        "annotation.views.reports.routes",
        "annotation.views.conclusions.routes",
        "annotation.views.comparing.routes",
        "annotation.views.imports.routes",
        "annotation.views.learning.routes",
        "annotation.views.browsing.routes",
    )
]

handler400 = "nlpgen_site.views.errors.bad_request"
handler403 = "nlpgen_site.views.errors.forbidden"
handler404 = "nlpgen_site.views.errors.not_found"
handler500 = "nlpgen_site.views.errors.server_error"
