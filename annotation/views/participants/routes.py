from django.urls import include, path

from annotation.views.participants import crowds, people, workers

_participant = [
    path("", people.participant, name="participant"),
    path("replace/", people.replace_person, name="replace_participant"),
    path("exclude/", people.exclude_person, name="exclude_participant"),
    path("restore/", people.restore_person, name="restore_participant"),
    path("erase/", people.erase_person, name="erase_participant"),
    path("batches/<int:batch_pk>/reopen/", people.reopen_batch, name="reopen_batch"),
]

_crowd = [
    path("", crowds.everyone, name="crowd"),
    path("exclude/", crowds.exclude_several, name="crowd_exclude"),
    path("links/<slug:protocol>/", crowds.setup, name="crowd_setup"),
    path("links/<slug:protocol>/switch/", crowds.switch, name="crowd_switch"),
    path("links/<slug:protocol>/try/", crowds.try_as_worker, name="crowd_try"),
    path("links/<slug:protocol>/approve.txt", crowds.download_approvals, name="crowd_approvals"),
    path("links/<slug:protocol>/bonuses/", crowds.bonuses, name="crowd_bonuses"),
]

urlpatterns = [
    path("join/<slug:secret>/", workers.link, name="crowd_link"),
    path("share/<int:pk>/", workers.share, name="crowd_share"),
    path("share/<int:pk>/decline/", workers.decline_consent, name="crowd_decline"),
    path("share/<int:pk>/preview/", workers.preview, name="crowd_preview"),
    path("studies/<int:pk>/crowd/", include(_crowd)),
    path("studies/<int:pk>/annotators/<int:person_pk>/", include(_participant)),
]
