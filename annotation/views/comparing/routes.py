from django.urls import include, path

from annotation.views.comparing import comparing, improving

_figures = [
    path("compare/", comparing.compare, name="compare_runs"),
    path("compare/download.<slug:format>", comparing.download, name="comparison_download"),
    path("modules/<slug:name>/errors/", improving.errors, name="module_errors"),
    path("modules/<slug:name>/tries/<int:run_pk>/", improving.tried, name="module_try"),
]

urlpatterns = [path("studies/<int:pk>/figures/", include(_figures))]
