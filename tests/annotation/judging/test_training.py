import pytest

from annotation.judging.practice import answer_practice
from annotation.models import Acceptance, Exposure, PracticeAttempt
from annotation.onboarding.practice import remove_practice
from tests.factories import batch_of, make_study


@pytest.fixture
def batch(db):
    make_study(seats=1, verification="vera")
    return batch_of("vera", "is_vague")


@pytest.fixture
def vera(batch, client_of):
    return client_of(batch.participant.account)


def reaches_items(client, batch):
    return client.get(f"{batch.get_absolute_url()}judge/").status_code == 200


def test_each_version_of_the_consent_text_comes_before_any_more_items(batch, vera):
    url = f"{batch.get_absolute_url()}consent/"
    batch.study.consent_texts.create(version=1, text="We keep <b>your</b> answers.")
    assert not reaches_items(vera, batch) and not Exposure.objects.exists()
    assert b"We keep &lt;b&gt;your" in vera.get(batch.get_absolute_url(), follow=True).content
    vera.post(url, {"version": "1"})
    assert reaches_items(vera, batch)

    batch.study.consent_texts.create(version=2, text="We publish them too.")
    assert b"changed while you were reading" in vera.post(url, {"version": "1"}).content
    assert not reaches_items(vera, batch)
    vera.post(url, {"version": "2"})
    assert reaches_items(vera, batch)
    assert sorted(Acceptance.objects.values_list("consent__version", flat=True)) == [1, 2]


def test_practice_explains_each_answer_and_repeats_until_the_pass_mark(batch, vera):
    study, url = batch.study, f"{batch.get_absolute_url()}practice/"
    study.asks_practice, study.pass_mark = True, 100
    study.save()
    for text in ("A good model.", "A large gain."):
        study.practice_items.create(
            module="is_vague", inputs={"sentence": text}, answer=True, explanation="Ask “how much?”"
        )

    def answer(value):
        asked = vera.get(url)
        assert "how much" not in asked.text
        sent = {"item": asked.context["item"].pk, "attempt": asked.context["practice"].attempt}
        shown = vera.post(url, {**sent, "value": value}).text
        # Sending it again, once the right answer is known, changes nothing.
        vera.post(url, {**sent, "value": "true"})
        return shown

    assert "You were right" in answer("true")
    assert "how much" in answer("false")
    assert "You got 1 of 2" in vera.get(batch.get_absolute_url()).text
    assert not reaches_items(vera, batch)
    answer("true")
    answer("true")
    assert reaches_items(vera, batch)


@pytest.mark.parametrize(
    ("given", "records", "passes"),
    [
        ([True], [], False),
        ([True, True], [(2, 2)], True),
        ([True, False], [(1, 2)], False),
        ([True, True, False], [(2, 3), (2, 2)], True),
        ([True, True, True], [(3, 3)], True),
    ],
)
def test_a_go_that_a_removed_item_ends_or_passes_is_on_record(batch, vera, given, records, passes):
    study = batch.study
    study.asks_practice, study.pass_mark = True, 100
    study.save()
    items = [
        study.practice_items.create(module="is_vague", inputs={"sentence": text}, answer=True)
        for text in ("One.", "Two.", "Three.")
    ]
    for item, value in zip(items, given, strict=False):
        answer_practice(batch, item, 1, value)
    remove_practice(items[-1], None)
    assert list(PracticeAttempt.objects.order_by("pk").values_list("right", "size")) == records
    assert reaches_items(vera, batch) == passes
