from django.urls import path

from pipeline.views.analysis import metadata, pages

urlpatterns = [
    path("runs/<int:pk>/analysis/", pages.page, name="run_analysis"),
    path("runs/<int:pk>/analysis/<slug:topic>/", pages.page, name="analysis_topic"),
    path("runs/<int:pk>/analysis/<slug:topic>/<slug:name>/", pages.areas, name="analysis_areas"),
    path(
        "runs/<int:pk>/analysis/<slug:topic>/<slug:name>.<slug:format>",
        pages.download,
        name="analysis_file",
    ),
    path("corpora/<int:pk>/metadata/citations/", metadata.citations, name="fetch_citations"),
    path("corpora/<int:pk>/metadata/tracks/", metadata.tracks, name="infer_tracks"),
    path("corpora/<int:pk>/metadata/tracks/remove/", metadata.remove, name="remove_tracks"),
]
