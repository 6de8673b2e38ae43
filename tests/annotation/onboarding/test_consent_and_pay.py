from annotation.models import Participant
from tests.factories import batch_of, judge, make_study


def test_each_consent_text_is_a_version_that_people_accept(pages_of, client_of):
    pages = pages_of(make_study(seats=1, modules=["is_vague"], verification="vera"))
    start = pages.get("training/").context["form"].initial["text"]
    assert "Fill in or remove the blank" in pages.post("training/", text=start).text

    pages.post("training/", text="We keep\r\nyour answers.")
    batch = batch_of("vera", "is_vague")
    client_of(batch.participant.account).post(f"/batches/{batch.pk}/consent/", {"version": 1})
    assert "unchanged" in pages.post("training/", text="We keep\nyour answers.").text
    shown = pages.post("training/", text="We <b>publish</b> them.")

    assert [(v.version, v.accepted) for v in shown.context["versions"]] == [(2, 0), (1, 1)]
    assert "<b>publish" not in shown.text
    theirs = pages.get(pages.person("vera")).text
    assert "Accepted version 1" in theirs and "Has not accepted version 2" in theirs
    assert pages.log == [f"Published version {n} of the consent text" for n in (1, 2)]


def test_pay_is_active_time_at_the_hourly_rate_even_for_the_excluded(pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification="vera =vic"))
    judge(batch_of("vera", "is_vague").assignments.first(), True)
    Participant.objects.filter(number=1).update(active_ms=100 * 60_000, exclusion_reason="Hasty")
    settings = {"reference": "independent", "hourly_rate": "14.50"}
    assert "Give the currency" in pages.post("settings/", **settings).text
    assert pages.log == []

    assert "24.17" in pages.post("settings/", **settings, currency="GBP").text
    assert pages.csv("settings/payments.csv").splitlines() == [
        "annotator,pseudonym,answers,untimed_answers,active_hours,hourly_rate,currency,amount",
        "vera,A1,1,0,1.6667,14.50,GBP,24.17",
        "'=vic,A2,0,0,0.0,14.50,GBP,0.00",
    ]
    assert pages.log == [
        "Made independent the reference protocol",
        "Set the hourly rate to 14.50 GBP",
    ]
