import pytest

from annotation.models import Assignment
from annotation.studies.assigning import assign
from pipeline.models import Result, Sentence
from pipeline.runs.results import store_results, votes_of
from pipeline.schemes.voting import Pass, vote
from tests.factories import accounts, batch_of, judge, make_study

TRIALS = "training/catch-trials/"


@pytest.fixture
def pages(pages_of):
    study = make_study(seats=2, modules=["about_outcome"], verification="vera vic")
    return pages_of(study)


def switch_on(pages):
    pages.post("training/", text="We keep your answers.")
    pages.post(f"{TRIALS}disclose/")
    pages.post(f"{TRIALS}switch/", on="")
    consent = pages.study.consent_texts.get(version=2)
    for person in pages.study.participants.all():
        person.acceptances.create(consent=consent)


def confirm_first(pages):
    card = pages.get(f"{TRIALS}find/about_outcome/").context["cards"][0]
    sent = {"sentence": card["candidate"].sentence_id, "shown": card["offers"][0][1]}
    assert "Confirmed" in pages.post(f"{TRIALS}confirm/about_outcome/", **sent).text
    return pages.study.items.get(sentence=sent["sentence"])


def test_they_need_the_consent_text_to_disclose_them(pages):
    pages.post("training/", text="We keep your answers.")
    assert "until the consent text discloses" in pages.post(f"{TRIALS}switch/", on="").text
    trial = confirm_first(pages)
    assert not trial.assignments.exists()

    switch_on(pages)
    assert trial.assignments.count() == 2
    assert "must keep this paragraph" in pages.post("training/", text="Nothing to tell.").text
    assert pages.log[1:] == [
        "Confirmed a wrong answer to about_outcome as a catch trial",
        "Published version 2 of the consent text",
        "Switched catch trials on",
    ]


def test_a_dissenting_pass_is_offered_first_and_shown_with_its_own_reasoning(pages):
    run = pages.study.run
    outside = Sentence.objects.filter(items=None).order_by("pk").last()
    passes = [Pass(False, "Set-up."), Pass(True, "It reports a gain."), Pass(False, "A method.")]
    Result.objects.filter(run=run, sentence=outside).delete()
    store_results(run, {outside.pk: {"about_outcome": vote(run.scheme.modules[0], passes)}})

    assert "Dissent: 1 of 3 passes" in pages.get(f"{TRIALS}find/about_outcome/").text
    trial = confirm_first(pages)
    assert (trial.sentence, trial.answer, trial.reasoning) == (outside, True, "It reports a gain.")


def test_only_the_runs_own_answers_from_outside_the_sample_qualify(pages):
    url, sampled = f"{TRIALS}confirm/about_outcome/", pages.study.items.first()
    shown = pages.post(url, sentence=sampled.sentence_id, shown=sampled.answer)
    assert "already in the study" in shown.text
    outside = Sentence.objects.filter(items=None).first().pk
    given = votes_of(pages.study.run, [outside])[outside]["about_outcome"].answer
    assert "did not give that answer" in pages.post(url, sentence=outside, shown=not given).text
    assert not pages.study.items.filter(is_catch=True).exists()


def test_they_look_like_other_items_and_never_reach_independent_batches(pages, sync):
    switch_on(pages)
    trial = confirm_first(pages)
    assign(pages.study, "independent", accounts("ida"), seats=1)
    assert set(trial.assignments.values_list("protocol", flat=True)) == {"verification"}

    sent = sync(batch_of("vera", "about_outcome"))
    items = sent.json()["items"]
    assert sorted(item["position"] for item in items) == list(range(11))
    assert len({(*item, *item["model"], len(item["key"])) for item in items}) == 1
    assert "catch" not in sent.text.lower()


def test_they_count_on_a_persons_page_and_in_no_figure(pages, report_of):
    for seat in Assignment.objects.order_by("pk")[1:19]:
        judge(seat, seat.pk % 4 > 0)
    before, queue = report_of(pages.study), pages.get("adjudication/").context["open"]
    switch_on(pages)
    trial = confirm_first(pages)
    for name, verdict in (("vera", False), ("vic", True)):
        judge(batch_of(name, "about_outcome").assignments.get(item=trial), verdict)

    assert report_of(pages.study) == before
    assert pages.get("adjudication/").context["open"] == queue
    assert "caught by 1 of 2" in pages.get(TRIALS).text
    assert pages.get(pages.person("vera")).context["total"].catches == [True]
    assert pages.get(pages.person("vic")).context["total"].catches == [False]


def test_withdrawing_or_switching_off_leaves_whole_batches(pages):
    switch_on(pages)
    withdrawn, answered, _ = (confirm_first(pages) for _ in range(3))
    batch = batch_of("vera", "about_outcome")
    for trial in (withdrawn, answered):
        judge(batch.assignments.get(item=trial), True)
    pages.post(f"{TRIALS}{withdrawn.pk}/withdraw/")
    pages.post(f"{TRIALS}switch/", off="")

    batch.refresh_from_db()
    assert (batch.size, batch.answered) == (11, 1)
    assert sorted(batch.assignments.values_list("position", flat=True)) == list(range(11))
    assert pages.get(pages.person("vera")).context["total"].catches == [False]


def test_an_open_judging_screen_reaches_every_item_after_a_withdrawal(page_of, pages):
    switch_on(pages)
    trial, batch = confirm_first(pages), batch_of("vera", "about_outcome")
    seat = batch.assignments.get(item=trial)
    batch.assignments.filter(position=1).update(position=seat.position)
    batch.assignments.filter(pk=seat.pk).update(position=1)
    page = page_of(batch.participant.account)
    with page.expect_response("**/sync/"):
        page.goto(f"{batch.get_absolute_url()}judge/")
    pages.post(f"{TRIALS}{trial.pk}/withdraw/")

    with page.expect_navigation():
        page.keyboard.press("1")
    page.wait_for_selector("body[data-ready]")
    for _ in range(9):
        page.keyboard.press("1")
    page.wait_for_selector("#finished")
