from django.urls import path

from annotation.views.studies import annotators, demo, home, sampling

urlpatterns = [
    path("", home.home, name="home"),
    path("studies/", home.studies, name="studies"),
    path("studies/new/", sampling.new_study, name="new_study"),
    path("studies/<int:pk>/sample/", sampling.sample, name="study_sample"),
    path("studies/<int:pk>/annotators/", annotators.annotators, name="study_annotators"),
    path("demo/try/<slug:protocol>/", demo.try_as_annotator, name="demo_try"),
    path("demo/back/", demo.back_to_pi, name="demo_back"),
    path("demo/remove/", demo.remove, name="demo_remove"),
]
