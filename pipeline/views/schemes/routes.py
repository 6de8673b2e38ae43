from django.urls import path

from pipeline.views.schemes import editing, questions, showing

urlpatterns = [
    path("schemes/", showing.schemes, name="schemes"),
    path("schemes/<slug:name>/", showing.scheme, name="scheme"),
    path("schemes/<slug:name>/download/", showing.download, name="download_scheme"),
    path("schemes/<slug:name>/wording/", editing.wording, name="scheme_wording"),
    path("schemes/<slug:name>/new-question/", questions.add, name="add_question"),
    path("schemes/<slug:name>/questions/<slug:module>/", questions.edit, name="edit_question"),
    path(
        "schemes/<slug:name>/questions/<slug:module>/remove/",
        questions.remove,
        name="remove_question",
    ),
    path("schemes/<slug:name>/delete/", editing.delete, name="delete_scheme"),
]
