from django.urls import path

from pipeline.views.imports import importing, mapping

urlpatterns = [
    path("corpora/import/", importing.import_papers, name="import_papers"),
    path("corpora/import-labels/", importing.import_labels, name="import_labels"),
    path("corpora/import/<int:pk>/confirm/", importing.confirm_import, name="confirm_import"),
    path("columns/<slug:token>/", mapping.map_columns, name="map_columns"),
    path("corpora/<int:pk>/metadata/", importing.metadata, name="corpus_metadata"),
]
