from django.urls import path

from pipeline.views.corpora import corpus, importing, mapping, paper, sections

urlpatterns = [
    path("corpora/", corpus.corpora, name="corpora"),
    path("corpora/import/", importing.import_papers, name="import_papers"),
    path("corpora/import-labels/", importing.import_labels, name="import_labels"),
    path("corpora/import/<int:pk>/confirm/", importing.confirm_import, name="confirm_import"),
    path("columns/<slug:token>/", mapping.map_columns, name="map_columns"),
    path("corpora/<int:pk>/", corpus.corpus, name="corpus"),
    path("corpora/<int:pk>/sections/", sections.sections, name="corpus_sections"),
    path("corpora/<int:pk>/metadata/", importing.metadata, name="corpus_metadata"),
    path("corpora/<int:pk>/sentences.csv", corpus.sentences, name="corpus_sentences"),
    path("corpora/<int:pk>/manage/", corpus.manage, name="manage_corpus"),
    path("corpora/<int:pk>/archive/", corpus.archive, name="archive_corpus"),
    path("corpora/<int:pk>/delete/", corpus.delete, name="delete_corpus"),
    path("papers/<int:pk>/", paper.paper, name="paper"),
    path("papers/<int:pk>/release/", paper.release, name="release_paper"),
]
