from django.urls import path

from pipeline.views.runs import starting, steering, watching

urlpatterns = [
    path("runs/", watching.run_list, name="runs"),
    path("runs/new/", starting.new_run, name="new_run"),
    path("runs/import/", starting.import_run, name="import_run"),
    path("runs/<int:pk>/", watching.overview, name="run"),
    path("runs/<int:pk>/labels.csv", watching.labels, name="run_labels"),
    path("runs/<int:pk>/settings/", steering.settings, name="run_settings"),
    path("runs/<int:pk>/steer/", steering.steer, name="steer_run"),
]
