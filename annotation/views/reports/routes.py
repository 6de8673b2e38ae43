from django.urls import include, path

from annotation.views.reports import (
    charts,
    dashboard,
    fragments,
    items,
    kappas,
    labels,
    modules,
    overview,
    scores,
)

figures = [
    path("", modules.modules, name="study_figures"),
    path("modules/<slug:name>/", modules.module, name="module_figures"),
    path("anchoring/", modules.anchoring, name="study_anchoring"),
    path("reproducibility/", kappas.kappas, name="study_kappas"),
    path("stand-in/", modules.stand_in, name="study_stand_in"),
    path("labels/", labels.labels, name="study_labels"),
    path("labels/<int:place>/", labels.label, name="label_figures"),
    path("labels/end-to-end/<slug:protocol>/", labels.end_to_end, name="study_end_to_end"),
    path("fragments/", fragments.fragments, name="study_fragments"),
    path("fragments/<slug:name>.<slug:format>", fragments.download, name="fragment_table"),
    path("score/", scores.scores, name="study_scores"),
    path("charts/<slug:name>.<slug:format>", charts.chart, name="study_chart"),
]

urlpatterns = [
    path("studies/<int:pk>/", overview.overview, name="study"),
    path("studies/<int:pk>/verdicts/", overview.live, name="overview_live"),
    path("studies/<int:pk>/dashboard/", dashboard.dashboard, name="study_dashboard"),
    path("studies/<int:pk>/live/", dashboard.live, name="study_live"),
    path("studies/<int:pk>/figures/", include(figures)),
    path("studies/<int:pk>/items/", items.items, name="study_items"),
    path("studies/<int:pk>/items/<int:item_pk>/", items.item, name="item"),
]
