from django.urls import path

from pipeline.views.runs import controls, progress, starting

urlpatterns = [
    path("runs/", progress.run_list, name="runs"),
    path("runs/new/", starting.new_run, name="new_run"),
    path("runs/import/", starting.import_run, name="import_run"),
    path("runs/<int:pk>/", progress.overview, name="run"),
    path("runs/<int:pk>/labels.csv", progress.labels, name="run_labels"),
    path("runs/<int:pk>/settings/", controls.settings, name="run_settings"),
    path("runs/<int:pk>/steer/", controls.steer, name="steer_run"),
]
