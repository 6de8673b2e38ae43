import pytest
from django.db import IntegrityError, transaction

from pipeline.bulk import insert_rows
from pipeline.models import Paper, Sentence
from tests.awkward import TEXTS
from tests.factories import make_corpus

COLUMNS = ("paper_id", "index", "text", "section", "part", "paragraph", "fields")


@pytest.fixture
def insert(db):
    paper = Paper.objects.get(corpus=make_corpus(papers=1, sentences=0))

    def insert(texts):
        rows = [(paper.pk, n, text, "other", 0, 0, "{}") for n, text in enumerate(texts)]
        insert_rows(Sentence, COLUMNS, rows)

    return insert


def test_text_is_stored_as_it_is(insert):
    texts = [*TEXTS, "", "\\N", "\\.", "a\r\n\\.\nb\\", "%s"]
    insert([])
    insert(texts)
    assert list(Sentence.objects.order_by("index").values_list("text", flat=True)) == texts


def test_a_conflict_is_djangos_error_and_stores_nothing(insert):
    insert(["First."])
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(["Again.", "Second."])
    assert Sentence.objects.get().text == "First."
