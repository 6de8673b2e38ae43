"""The judging path loads its rows with plain SQL, which must agree with the ORM."""

import pytest
from django.http import Http404

from annotation.judging.access import own_batch, own_batches
from annotation.models import Assignment, Batch, Participant
from annotation.studies.busy_sql import batch_with_study, seats_at, seats_with_keys
from annotation.studies.simulation import simulate_judgements
from nlpgen_site.models import Account
from tests.factories import make_study


def values(row):
    return [getattr(row, field.attname) for field in row._meta.concrete_fields]


def test_rows_are_loaded_as_the_orm_loads_them(db):
    simulate_judgements(make_study(verification="vera"), lambda protocol, item: 0.5)
    batch, other = Batch.objects.all()[:2]
    loaded = batch_with_study(batch.pk)
    for ours, theirs in [(loaded, batch), (loaded.participant, batch.participant)]:
        assert repr(values(ours)) == repr(values(theirs))
    assert repr(values(loaded.study)) == repr(values(batch.study))

    seats = list(batch.assignments.order_by("position"))
    keys = Assignment.objects.filter(batch__in=[batch, other]).values_list("key", flat=True)
    for found in (seats_at(batch, range(batch.size)), seats_with_keys(batch, list(keys))):
        assert repr([values(s) + values(s.item) for s in found]) == repr(
            [values(s) + values(s.item) for s in seats]
        )


@pytest.mark.parametrize("crowd", [None, "proven", "unproven"])
@pytest.mark.parametrize("has_left", [False, True])
def test_a_batch_opens_only_if_it_is_listed(db, crowd, has_left):
    make_study(verification="vera victor")
    vera = Account.objects.get(username="vera")
    Participant.objects.update(has_left=has_left)
    Batch.objects.filter(pk=Batch.objects.filter(participant__account=vera)[0].pk).update(size=0)
    vera.is_crowd = crowd is not None
    vera.proven = list(Participant.objects.values_list("pk", flat=True)) * (crowd == "proven")

    def opens(pk):
        try:
            return own_batch(vera, pk).pk == pk
        except Http404:
            return False

    opened = set(filter(opens, [0, 10**30, *Batch.objects.values_list("pk", flat=True)]))
    assert opened == {batch.pk for batch in own_batches(vera)}
    assert bool(opened) == (crowd != "unproven" and not has_left)
