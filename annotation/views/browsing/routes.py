from django.urls import path

from annotation.views.browsing import drafts, papers, searching, sentence

urlpatterns = [
    path("drafts/", drafts.drafts, name="drafts"),
    path("drafts/<int:pk>/", drafts.draft, name="draft"),
    path("drafts/<int:pk>/delete/", drafts.delete, name="delete_draft"),
    path("runs/<int:pk>/sentences/", searching.sentences, name="run_sentences"),
    path("runs/<int:pk>/sentences/found.csv", searching.download, name="found_sentences"),
    path("runs/<int:pk>/sentences/count/", searching.count, name="count_sentences"),
    path("runs/<int:pk>/sentences/<int:sentence>/", sentence.sentence, name="run_sentence"),
    path("runs/<int:pk>/papers/", papers.papers, name="run_papers"),
    path("runs/<int:pk>/papers/<int:paper>/", papers.read, name="read_paper"),
]
