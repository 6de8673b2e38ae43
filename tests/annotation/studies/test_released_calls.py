"""The first release's ways to fill a study, which the product itself no longer calls."""

from annotation.exchange.given import Faults, Given
from annotation.exchange.merging import Seated, merge
from annotation.exchange.receipt import OnConflict, Receipt
from annotation.studies.judging import Verdict

from annotation.models import Judgement
from annotation.studies.assigning import apply_allocation, plan_assignment
from annotation.studies.batches import batch_for, participant_for, seat_in
from tests.factories import accounts, batch_of, make_study


def test_seating_by_hand_and_by_plan(db):
    study = make_study(design="random", size=4, seats=2, modules=["about_outcome"])
    ann, bob = accounts("ann bob")
    person = participant_for(study, ann)
    assert participant_for(study, ann) == person
    seat_in(batch_for(person, "verification", "about_outcome"), [(i, 1) for i in study.items.all()])
    apply_allocation(study, plan_assignment(study, "verification", {bob: ["about_outcome"]}), None)
    assert [batch_of(name, "about_outcome").size for name in ("ann", "bob")] == [4, 4]


def test_merging_one_batch(db):
    study = make_study(
        design="random", size=4, seats=1, modules=["about_outcome"], verification="ann"
    )
    batch, receipt = batch_of("ann", "about_outcome"), Receipt(study, OnConflict.REPORT)
    row = Given("row 2", "table", ("about_outcome", "p", 0), "verification", 1, "ann", "true")
    merge(
        batch,
        [Seated(row, s.item, s, Verdict(True)) for s in batch.assignments.all()],
        receipt,
        Faults(),
    )
    assert (receipt.added, receipt.handed_in, Judgement.objects.count()) == (4, 1, 4)
