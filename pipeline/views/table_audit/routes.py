from django.urls import path

from pipeline.views.table_audit import pages

urlpatterns = [
    path("audit/", pages.upload, name="audit_table"),
    path("audit/<slug:upload>/", pages.describe, name="describe_table"),
]
