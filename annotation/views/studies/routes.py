from django.urls import include, path

from annotation.views.studies import annotators, demo, home, sampling
from annotation.views.studies import settings as study_settings

_settings = [
    path("", study_settings.settings, name="study_settings"),
    path("payments.csv", study_settings.download_payments, name="study_payments"),
    path("repeat/", study_settings.repeat, name="repeat_round"),
    path("close/", study_settings.close, name="close_study"),
    path("reopen/", study_settings.reopen, name="reopen_study"),
    path("delete/", study_settings.delete, name="delete_study"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("studies/", home.studies, name="studies"),
    path("studies/new/", sampling.new_study, name="new_study"),
    path("studies/<int:pk>/sample/", sampling.sample, name="study_sample"),
    path("studies/<int:pk>/annotators/", annotators.annotators, name="study_annotators"),
    path("demo/try/<slug:protocol>/", demo.try_as_annotator, name="demo_try"),
    path("demo/back/", demo.back_to_pi, name="demo_back"),
    path("demo/remove/", demo.remove, name="demo_remove"),
    path("studies/<int:pk>/settings/", include(_settings)),
]
