from django.urls import include, path

from annotation.views.adjudication import rulings

_adjudication = [
    path("", rulings.queue, name="adjudication"),
    path("<int:item_pk>/", rulings.ruling, name="ruling"),
    path("<int:item_pk>/withdraw/", rulings.withdraw, name="withdraw_ruling"),
]

urlpatterns = [
    path("studies/<int:pk>/adjudication/", include(_adjudication)),
]
