from django.urls import path

from annotation.views.judging import batches, practice, screen

urlpatterns = [
    path("batches/", batches.batch_list, name="batches"),
    path("batches/<int:pk>/", batches.start, name="batch"),
    path("batches/<int:pk>/consent/", batches.consent, name="batch_consent"),
    path("batches/<int:pk>/practice/", practice.practise, name="batch_practice"),
    path("batches/<int:pk>/judge/", screen.judge, name="batch_judge"),
    path("batches/<int:pk>/sync/", screen.exchange, name="batch_sync"),
    path("batches/<int:pk>/paper/<slug:key>/", screen.paper, name="batch_paper"),
    path("batches/<int:pk>/review/", batches.review, name="batch_review"),
    path("batches/<int:pk>/hand-in/", batches.hand_batch_in, name="batch_hand_in"),
]
