from django.urls import path

from annotation.views.imports import importing

EXPORT = "studies/<int:pk>/export/"

urlpatterns = [
    path(f"{EXPORT}upload/", importing.upload, name="upload_judgements"),
    path("studies/import/", importing.import_study, name="import_study"),
    path("jobs/<int:pk>/conflicts/", importing.settle, name="settle_conflicts"),
]
