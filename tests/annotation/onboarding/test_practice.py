import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import batch_of, make_run, make_study

HEADER = "module,sentence,answer,explanation\n"


@pytest.fixture
def pages(pages_of):
    return pages_of(make_study(seats=1, modules=["is_vague", "quantified"], verification="vera"))


def upload(pages, text, encoding="utf-8", **more):
    file = SimpleUploadedFile("mine.csv", text.encode(encoding))
    return pages.post("training/practice/table/", file=file, **more)


def stored(pages, **filters):
    items = pages.study.practice_items.filter(**filters).order_by("pk")
    return list(items.values_list("module", "inputs", "answer", "explanation", "is_model_labelled"))


def test_switching_on_copies_the_schemes_items_as_model_labelled(pages, sync):
    shown = pages.post("training/practice/", is_on="on", pass_mark=80)
    shipped = [p for p in pages.study.scheme.practice if p.module in pages.study.modules]
    assert shown.text.count("Model-labelled") == len(stored(pages)) == len(shipped) > 0
    assert sync(batch_of("vera", "is_vague")).json()["stop"] == "Practice comes first."
    assert pages.log[-1] == "Switched practice on, with a pass mark of 80%"

    pages.post("training/practice/")
    assert sync(batch_of("vera", "is_vague")).json()["items"]


def test_an_item_becomes_the_pis_own_only_with_a_new_answer(pages):
    pages.post("training/practice/copy/")
    item = pages.study.practice_items.filter(module="is_vague", answer=True).first()
    url, typed = f"training/practice/{item.pk}/", {"sentence": item.inputs["sentence"]}
    pages.post(url, **typed, answer="Yes", explanation="Reworded.")
    assert stored(pages, pk=item.pk)[0][2:] == (True, "Reworded.", True)
    pages.post(url, **typed, answer="No", explanation="I disagree.")
    assert stored(pages, pk=item.pk)[0][2:] == (False, "I disagree.", False)
    pages.post(f"{url}remove/")
    assert stored(pages, pk=item.pk) == []
    assert pages.log[-1] == "Removed a practice item of is_vague"


def test_a_sentence_of_the_sample_is_refused_however_it_is_spelt(pages):
    sampled = pages.study.items.filter(module="quantified").first().sentence.text.upper()
    typed = {"sentence": sampled, "answer": "Yes", "explanation": "Because."}
    assert "is in the sample" in pages.post("training/practice/new/is_vague/", **typed).text
    assert stored(pages) == []


def test_a_table_replaces_only_its_own_modules(pages):
    pages.post("training/practice/copy/")
    others = stored(pages, module="quantified")
    table = "Module;Sentence;Answer;Explanation\r\nIs_Vague;Naïve models do well.;YES;How well?\r\n"
    upload(pages, table, "utf-16", replacing="on")
    assert stored(pages, module="is_vague") == [
        ("is_vague", {"sentence": "Naïve models do well."}, True, "How well?", False)
    ]
    assert stored(pages, module="quantified") == others


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ("is_vague,Odd.,perhaps,Why.", "row 3: “perhaps” is not an answer to is_vague"),
        ("is_odd,Odd.,yes,Why.", "row 3: This study has no module “is_odd”"),
        ("is_vague,Odd.,yes,", "row 3: explanation is empty"),
        ("is_vague,fine,no,Why.", "row 3: Row 2 has the same text, with another answer"),
    ],
)
def test_one_bad_row_refuses_the_table_and_loses_nothing(pages, row, error):
    pages.post("training/practice/copy/")
    before = stored(pages)
    assert error in upload(pages, f"{HEADER}is_vague,Fine.,yes,Why.\n{row}\n", replacing="on").text
    assert stored(pages) == before


@pytest.mark.parametrize("scheme", ["nlpgenx", "zoning", "five-dimensions"])
def test_the_download_comes_back_unchanged(pages_of, scheme):
    pages = pages_of(make_study(make_run(scheme=scheme), design="random"))
    pages.post("training/practice/copy/")
    before = stored(pages)
    assert (
        "Added" in upload(pages, pages.csv("training/practice/practice.csv"), replacing="on").text
    )
    assert stored(pages) == before != []


def test_a_table_that_is_not_utf8_is_named(pages):
    shown = upload(pages, HEADER + "is_vague,A nice café.,yes,Nice.\n", "cp1252")
    assert "mine.csv was read as Windows-1252: “café”" in shown.text
