from decimal import Decimal

from playwright.sync_api import expect

from annotation.models import Crowd, Judgement, Participant
from annotation.onboarding.consent import publish_consent
from tests.annotation.browser.test_judging import press, ready, saved
from tests.crowds import finish, joined, opened, worker_of
from tests.factories import make_study


def test_a_worker_goes_from_the_link_to_a_code(page_of, pi):
    study = make_study(size=6, seats=1, modules=["is_vague"])
    publish_consent(study, "May we record your answers?", pi)
    study.asks_practice, study.pass_mark = True, 100
    study.save()
    study.practice_items.create(
        module="is_vague", inputs={"sentence": "Some do."}, answer=True, explanation="“Some”."
    )
    page = page_of(pi)
    page.goto(f"{study.get_absolute_url()}crowd/")
    page.get_by_role("link", name="Have them check the model").click()
    page.get_by_label("Items a person").fill("3")
    page.get_by_role("button", name="Make the link").click()
    expect(page.get_by_text("2 places")).to_be_visible()
    page.get_by_role("button", name="Open the link").click()
    link = page.get_by_label("For Prolific", exact=True).input_value()
    for name, value in (("PROLIFIC_PID", "a" * 24), ("STUDY_ID", "b"), ("SESSION_ID", "c" * 24)):
        link = link.replace(f"{{{{%{name}%}}}}", value)

    worker = page_of()
    worker.goto(link)
    worker.get_by_role("button", name="Join the study").click()
    worker.get_by_role("button", name="I agree").click()
    worker.get_by_role("link", name="Practise on 1 item").click()
    worker.get_by_role("button", name="Yes").click()
    worker.get_by_role("link", name="See how you did").click()
    worker.get_by_role("link", name="Start judging").click()
    press(ready(worker), "1")
    saved(worker, 1)

    elsewhere = page_of()
    elsewhere.goto(link)
    elsewhere.get_by_role("button", name="Continue").click()
    elsewhere.get_by_role("link", name="Continue judging").click()
    press(ready(elsewhere), "2", "1")
    saved(elsewhere, 3)
    elsewhere.get_by_role("link", name="Review and hand in").click()
    elsewhere.get_by_role("button", name="Hand in").click()
    code = Crowd.objects.get().completed_code
    expect(elsewhere.locator("#code")).to_have_text(code)
    expect(elsewhere.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", f"https://app.prolific.com/submissions/complete?cc={code}"
    )
    assert Judgement.objects.count() == 3

    page.get_by_role("link", name="Everyone").click()
    expect(page.get_by_role("row", name="a" * 24)).to_contain_text("Completed")


def test_a_pi_excludes_the_quickest_and_pays_the_rest(page_of, pi):
    crowd = opened(make_study(size=4, seats=4, modules=["is_vague"]))
    crowd.study.hourly_rate = Decimal(12)
    crowd.study.save()
    for name, ms in (("slow", 9000), ("hasty", 1000), ("brisk", 3000), ("quick", 2000)):
        finish(joined(crowd, name), worker_of(crowd, name), active_ms=ms)
    Participant.objects.update(active_ms=600_000)
    page = page_of(pi, viewport={"width": 1000, "height": 500})
    page.goto(f"{crowd.study.get_absolute_url()}crowd/")
    expect(page.get_by_label("Reason")).to_be_hidden()
    page.get_by_role("link", name="Pace").click()
    page.wait_for_url("**order=pace*")
    expect(page.get_by_label("Exclude hasty")).to_be_in_viewport()
    page.get_by_label("Exclude hasty").click()
    page.get_by_label("Exclude brisk").click(modifiers=["Shift"])
    page.get_by_label("Reason").fill("Too quick")
    page.get_by_role("button", name="Exclude the 3 ticked").click()
    expect(page.get_by_text("Excluded 3 workers")).to_be_visible()

    record = page.get_by_role("button", name="Record it as paid")
    expect(record).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the bonus list").click()
    assert download.value.path().read_text() == "slow,2.00\n"
    page.on("dialog", lambda dialog: dialog.accept())
    record.click()
    expect(page.get_by_text("Nobody is owed a bonus. You have recorded 2.00")).to_be_visible()
