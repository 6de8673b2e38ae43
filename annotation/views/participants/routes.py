from django.urls import include, path

from annotation.views.participants import people

_participant = [
    path("", people.participant, name="participant"),
    path("replace/", people.replace_person, name="replace_participant"),
    path("exclude/", people.exclude_person, name="exclude_participant"),
    path("restore/", people.restore_person, name="restore_participant"),
    path("erase/", people.erase_person, name="erase_participant"),
    path("batches/<int:batch_pk>/reopen/", people.reopen_batch, name="reopen_batch"),
]

urlpatterns = [
    path("studies/<int:pk>/annotators/<int:person_pk>/", include(_participant)),
]
