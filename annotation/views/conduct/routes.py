from django.urls import include, path

from annotation.views.conduct import adjudication, catch_trials, participants, practice, training
from annotation.views.conduct import settings as study_settings

_participant = [
    path("", participants.participant, name="participant"),
    path("replace/", participants.replace_person, name="replace_participant"),
    path("exclude/", participants.exclude_person, name="exclude_participant"),
    path("restore/", participants.restore_person, name="restore_participant"),
    path("erase/", participants.erase_person, name="erase_participant"),
    path("batches/<int:batch_pk>/reopen/", participants.reopen_batch, name="reopen_batch"),
]
_training = [
    path("", training.consent, name="study_training"),
    path("practice/", practice.practice, name="study_practice"),
    path("practice/copy/", practice.copy_from_scheme, name="copy_practice"),
    path("practice/table/", practice.upload, name="upload_practice"),
    path("practice/practice.csv", practice.download, name="download_practice"),
    path("practice/<int:item_pk>/", practice.edit, name="edit_practice"),
    path("practice/<int:item_pk>/remove/", practice.remove, name="remove_practice"),
    path("practice/new/<slug:name>/", practice.add, name="add_practice"),
    path("catch-trials/", catch_trials.overview, name="catch_trials"),
    path("catch-trials/disclose/", catch_trials.disclose, name="disclose_catch_trials"),
    path("catch-trials/switch/", catch_trials.switch, name="switch_catch_trials"),
    path("catch-trials/find/<slug:name>/", catch_trials.find, name="find_catch_trials"),
    path("catch-trials/confirm/<slug:name>/", catch_trials.confirm, name="confirm_catch_trial"),
    path("catch-trials/<int:item_pk>/withdraw/", catch_trials.withdraw, name="withdraw_trial"),
]
_adjudication = [
    path("", adjudication.queue, name="adjudication"),
    path("<int:item_pk>/", adjudication.ruling, name="ruling"),
    path("<int:item_pk>/withdraw/", adjudication.withdraw, name="withdraw_ruling"),
]
_settings = [
    path("", study_settings.settings, name="study_settings"),
    path("payments.csv", study_settings.download_payments, name="study_payments"),
    path("repeat/", study_settings.repeat, name="repeat_round"),
    path("close/", study_settings.close, name="close_study"),
    path("reopen/", study_settings.reopen, name="reopen_study"),
    path("delete/", study_settings.delete, name="delete_study"),
]

urlpatterns = [
    path("studies/<int:pk>/annotators/<int:person_pk>/", include(_participant)),
    path("studies/<int:pk>/training/", include(_training)),
    path("studies/<int:pk>/adjudication/", include(_adjudication)),
    path("studies/<int:pk>/settings/", include(_settings)),
]
