from django.core.management import call_command

from annotation.judging.practice import answer_practice
from annotation.models import Participant, SetAsideJudgement
from annotation.onboarding.practice import set_practice
from annotation.participants.excluding import exclude
from annotation.participants.replacing import replace
from nlpgen_site.accounts.people import account_named
from nlpgen_site.models import Account
from tests.factories import batch_of, judge, make_study


def test_what_the_first_release_stored_is_mended(transactional_db):
    study = make_study(seats=2, modules=["is_vague"], verification="Vera vera")
    seat, vera = batch_of("Vera", "is_vague").assignments.first(), study.participants.get(number=1)
    judge(seat, True)
    judge(seat, False)
    set_practice(study, True, 80, None)
    for item in study.practice_items.all():
        answer_practice(seat.batch, item, 1, item.answer)
    exclude(vera, "Too fast", None)
    replace(vera, [account_named("nell")], None, redo_all=True)
    Participant.objects.update(exclusion_reason="")  # As that release's Restore did.

    call_command("migrate", "annotation", "0002", verbosity=0)
    call_command("migrate", "nlpgen_site", "0001", verbosity=0)
    call_command("migrate", verbosity=0)

    reasons = study.participants.order_by("number").values_list("exclusion_reason", flat=True)
    assert list(reasons) == ["Too fast", "", ""]
    vera.refresh_from_db()
    attempt = vera.practice_attempts.get()
    assert (attempt.right, attempt.pass_mark) == (study.practice_items.count(), 80)
    assert vera.seats_given_up == 10
    assert SetAsideJudgement.objects.get(was_current=True).value is False
    assert [str(account_named(name)) for name in ("Vera", "vera", "NELL")] == [
        "Vera",
        "vera",
        "nell",
    ]
    assert Account.objects.count() == 3
