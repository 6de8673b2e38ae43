from django.urls import include, path

from annotation.views.learning import models, starting

trained = [
    path("", models.model_list, name="trained_models"),
    path("train/", starting.train, name="train_model"),
    path("cross-validate/", starting.cross_validate, name="cross_validate"),
    path("upload/", starting.upload, name="upload_model"),
    path("<int:pk>/", models.model, name="trained_model"),
    path("<int:pk>/download/", models.download, name="download_model"),
    path("<int:pk>/delete/", models.delete, name="delete_model"),
]

urlpatterns = [path("runs/models/", include(trained))]
