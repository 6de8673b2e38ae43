from django.urls import path

from pipeline.views.corpora import corpus, paper, sections

urlpatterns = [
    path("corpora/", corpus.corpora, name="corpora"),
    path("corpora/<int:pk>/", corpus.corpus, name="corpus"),
    path("corpora/<int:pk>/sections/", sections.sections, name="corpus_sections"),
    path("corpora/<int:pk>/sentences.csv", corpus.sentences, name="corpus_sentences"),
    path("corpora/<int:pk>/manage/", corpus.manage, name="manage_corpus"),
    path("corpora/<int:pk>/archive/", corpus.archive, name="archive_corpus"),
    path("corpora/<int:pk>/delete/", corpus.delete, name="delete_corpus"),
    path("papers/<int:pk>/", paper.paper, name="paper"),
    path("papers/<int:pk>/section/", sections.set_by_hand, name="set_section"),
    path("papers/<int:pk>/release/", paper.release, name="release_paper"),
]
