from django.urls import path

from annotation.views.exports import exporting

EXPORT = "studies/<int:pk>/export/"

urlpatterns = [
    path(EXPORT, exporting.export, name="study_export"),
    path(f"{EXPORT}judgements.csv", exporting.judgements, name="study_judgements"),
    path(f"{EXPORT}report.txt", exporting.report_file, {"format": "txt"}, "study_report_text"),
    path(f"{EXPORT}report.json", exporting.report_file, {"format": "json"}, "study_report_json"),
    path(f"{EXPORT}workbooks/", exporting.workbooks, name="study_workbooks"),
]
