from collections import Counter, defaultdict

import pytest
from django.core.management import CommandError

from annotation.models import Assignment, Batch
from annotation.studies.assigning import assign, assign_by_module
from annotation.studies.blindness import record_sent
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from tests.factories import accounts, batch_of, make_corpus, make_run, make_study


def panels(module):
    found = defaultdict(set)
    seats = Assignment.objects.filter(item__module=module)
    for sentence, name in seats.values_list("item__sentence", "batch__participant__account"):
        found[sentence].add(name)
    return found


def test_loads_are_even_and_panels_vary(db):
    study = make_study(size=20, verification="a b c d e f g")
    loads = Counter(Assignment.objects.values_list("batch__participant", flat=True))
    assert sum(loads.values()) == study.items.count() * 3
    assert max(loads.values()) - min(loads.values()) <= 1
    assert {len(panel) for panel in panels("is_vague").values()} == {3}
    assert len({frozenset(panel) for panel in panels("is_vague").values()}) > 7


def test_the_same_people_judge_both_gate_modules(db):
    make_study(size=20, independent="a b c d e")
    reporting, embedded = panels("is_reporting_clause"), panels("sentence_embedded")
    both = reporting.keys() & embedded.keys()
    assert len(both) >= 10
    assert all(reporting[sentence] == embedded[sentence] for sentence in both)


def test_each_person_has_an_order_of_their_own(db):
    make_study(size=20, independent="a b c")
    orders = {
        tuple(batch.assignments.order_by("position").values_list("item", flat=True))
        for batch in Batch.objects.filter(module="about_outcome")
    }
    assert len(orders) == 3


def test_the_command_makes_accounts_and_can_be_repeated(db, nlpgen):
    study = make_study()
    line = ("assign", "--study", "study", "--protocol", "verification", "--annotators", "a, b,c")
    assert f"b: {study.items.count()} new items" in nlpgen(*line)
    assert "b: 0 new items" in nlpgen(*line)
    assert Assignment.objects.count() == study.items.count() * 3


def test_seats_left_empty_go_to_later_people_and_no_further(db):
    study = make_study()
    assert assign(study, "verification", accounts("a b")).empty_seats == study.items.count()
    assert assign(study, "verification", accounts("c")).empty_seats == 0
    with pytest.raises(Refusal, match="nothing for d"):
        assign(study, "verification", accounts("d"))
    assert assign(study, "verification", accounts("d"), seats=4).empty_seats == 0
    with pytest.raises(Refusal, match="more than 2 people"):
        assign(study, "verification", accounts("d"), seats=2)


def test_people_get_only_the_modules_they_may_judge(db):
    study = make_study(seats=1)
    a, b = accounts("a b")
    assign_by_module(study, "independent", {a: ["is_vague"], b: ["sentence_embedded"]})
    assert set(Batch.objects.values_list("participant__account__username", "module")) == {
        ("a", "is_vague"),
        ("b", "is_reporting_clause"),
        ("b", "sentence_embedded"),
    }


def test_someone_exposed_is_refused_by_name_even_in_another_corpus(db, nlpgen):
    make_study(verification="a b c")
    batch = batch_of("b", "is_vague")
    record_sent(batch, [batch.assignments.first().item])
    make_study(make_run(make_corpus("again"), name="again"), name="again")
    with pytest.raises(CommandError, match=r"^b cannot judge this study independently"):
        nlpgen("assign", "--study", "again", "--protocol", "independent", "--annotators", "a,b,z")
    assert not Account.objects.filter(username="z").exists()


def test_someone_who_has_seen_a_later_module_is_refused_an_earlier_one(db):
    study = make_study(seats=1)
    assign(study, "independent", accounts("a"), ["is_generalised"])
    record_sent(batch_of("a", "is_generalised"), [])
    with pytest.raises(Refusal, match=r"^a cannot"):
        assign(study, "independent", accounts("a"), ["about_outcome"])
    assert assign(study, "independent", accounts("a"), ["is_vague"]).seatings
