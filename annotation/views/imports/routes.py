from django.urls import path

from annotation.views.imports import importing, tables

urlpatterns = [
    path("audit/", tables.upload, name="audit_table"),
    path("audit/<slug:upload>/", tables.describe, name="describe_table"),
    path("studies/<int:pk>/import/", importing.upload, name="study_import"),
    path("studies/<int:pk>/export/upload/", importing.upload, name="upload_judgements"),
    path("studies/import/", importing.import_study, name="import_study"),
    path("jobs/<int:pk>/conflicts/", importing.settle, name="settle_conflicts"),
]
