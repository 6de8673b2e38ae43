from django.urls import URLPattern, path

from nlpgen_site.views import glossary, health, jobs, log, people, signing_in

urlpatterns: list[URLPattern] = [
    path("sign-in/", signing_in.sign_in, name="sign_in"),
    path("sign-in/<slug:token>/", signing_in.use_link, name="use_link"),
    path("sign-out/", signing_in.sign_out, name="sign_out"),
    path("unsent/", signing_in.unsent_form, name="unsent_form"),
    path("account/", signing_in.own_account, name="account"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/link/", people.new_link, name="new_link"),
    path("people/<int:pk>/deactivate/", people.change_active, {"is_active": False}, "deactivate"),
    path("people/<int:pk>/reactivate/", people.change_active, {"is_active": True}, "reactivate"),
    path("people/<int:pk>/make-pi/", people.change_role, {"is_pi": True}, "make_pi"),
    path("people/<int:pk>/make-annotator/", people.change_role, {"is_pi": False}, "make_annotator"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/download/", jobs.download, name="job_download"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="retry_job"),
    path("glossary/", glossary.glossary, name="glossary"),
    path("health/", health.health, name="health"),
    path("log/", log.log, name="log"),
]
