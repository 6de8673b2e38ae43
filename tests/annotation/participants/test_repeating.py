import pytest

from annotation.studies.assigning import assign
from tests.factories import accounts, batch_of, judge, make_run, make_study, simulate


@pytest.fixture
def pages(pages_of):
    study = make_study(make_run(scheme="zoning"), design="random", seats=2, independent="ida ivo")
    simulate(study, 0.7)
    return pages_of(study)


def repeat(pages):
    return pages.post("settings/repeat/", person=pages.study.participants.get(number=1).pk)


def test_a_second_round_has_the_same_items_and_hides_the_first(pages, sync, client_of):
    assert "second round of 10 items" in repeat(pages).text
    first, second = (batch_of("ida", "zone", round=round) for round in (1, 2))
    assert {a.item_id for a in first.assignments.all()} == {
        a.item_id for a in second.assignments.all()
    }
    assert [item["verdict"] for item in sync(second).json()["items"]] == [None] * 10
    assert "items" not in sync(first, want=[0]).json()
    assert client_of(accounts("ida")[0]).get(f"/batches/{first.pk}/review/").status_code == 302
    assert "stay hidden" in pages.post(f"{pages.person('ida')}batches/{first.pk}/reopen/").text
    assert "already has a second round" in repeat(pages).text
    assert pages.log == ["Started a second round of 10 items"]


def test_it_changes_no_figure_of_the_first_round(pages):
    def figures():
        return pages.get("figures/modules/zone/").text.partition("</aside>")[2]

    before = figures()
    repeat(pages), pages.get("")
    for seat in batch_of("ida", "zone", round=2).assignments.all():
        judge(seat, "AIM")
    assert figures() == before != ""


def test_sentences_verified_since_are_not_repeated(pages, sync):
    assign(pages.study, "verification", accounts("ida"), seats=1)
    sync(batch_of("ida", "zone", "verification"))
    assert "has since been shown the model’s answers" in repeat(pages).text
    assert pages.log == []
