from django.urls import include, path

from annotation.views.onboarding import catch_trials, consent, practice

_training = [
    path("", consent.consent, name="study_training"),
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
    path(
        "catch-trials/write/<slug:name>/",
        catch_trials.write,
        {"protocol": "verification"},
        "write_trial",
    ),
    path(
        "catch-trials/check/<slug:name>/",
        catch_trials.write,
        {"protocol": "independent"},
        "write_check",
    ),
    path("catch-trials/<int:item_pk>/withdraw/", catch_trials.withdraw, name="withdraw_trial"),
]

urlpatterns = [
    path("studies/<int:pk>/training/", include(_training)),
]
