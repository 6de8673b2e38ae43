from django.urls import include, path

from annotation.views.conclusions import asking, growing

_conclusions = [
    path("", asking.conclusions, name="study_conclusions"),
    path("download.<slug:format>", asking.download, name="conclusion_download"),
    path("save/", asking.save, name="save_conclusion"),
    path("saved/<int:saved_pk>/remove/", asking.remove, name="remove_conclusion"),
]

urlpatterns = [
    path("studies/<int:pk>/conclusions/", include(_conclusions)),
    path("studies/<int:pk>/sample/grow/", growing.grow, name="grow_sample"),
]
