import io
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils.html import strip_tags
from playwright.sync_api import expect

from annotation.models import Assignment, Batch, Judgement, Participant
from annotation.onboarding.catch_trials import switch_catch_trials
from annotation.onboarding.consent import DISCLOSURE, publish_consent
from annotation.participants.erasing import erase_everywhere, erase_from_study
from annotation.participants.excluding import exclude, restore
from annotation.participants.pay import payments
from annotation.participants.repeating import start_repeat
from annotation.participants.replacing import replace
from annotation.reports.cache import current_figures
from annotation.studies.assigning import assign
from annotation.studies.batches import reopen
from annotation.studies.progress import seats_by_protocol
from nlpgen_site.errors import Refusal
from tests.factories import accounts, batch_of, confirm_trials, judge, make_study, simulate

WAITING_FOR_A_LOCK = "SELECT 1 FROM pg_locks WHERE NOT granted"
GATE = ["is_reporting_clause", "sentence_embedded"]


@pytest.fixture
def study(db):
    return make_study(modules=["is_vague"], verification="vera vic val")


def person(name):
    return Participant.objects.get(account__username=name)


def empty_seats(study):
    """Once every seat that is held has its answer, the dashboard and the Annotators tab agree."""
    simulate(study)
    filled, total = current_figures(study).seats()
    [row] = seats_by_protocol(study)
    assert (row.held, row.total) == (filled, total)
    return row.empty


def start_trials(study, count):
    publish_consent(study, DISCLOSURE, None)
    confirm_trials(study, "is_vague", count)
    switch_catch_trials(study, True, None)


def test_an_excluded_person_gets_no_new_work(study, pages_of):
    exclude(person("vera"), "Too fast", None)
    for give in (
        lambda: assign(study, "independent", accounts("vera")),
        lambda: replace(person("vic"), accounts("vera"), None),
        lambda: start_repeat(person("vera"), [], None),
    ):
        with pytest.raises(Refusal, match="vera is excluded"):
            give()
    offered = pages_of(study).get("annotators/").context["form"].fields["people"].queryset
    assert "vera" not in map(str, offered)

    start_trials(study, 2)
    assert [batch_of(name, "is_vague").size for name in ("vera", "vic")] == [10, 12]
    restore(person("vera"), "The clock was wrong", None)
    assert batch_of("vera", "is_vague").size == 12


def test_an_excluded_persons_seats_are_dealt_and_restoring_makes_room(study, pages_of):
    pages = pages_of(study)
    exclude(person("vera"), "Too fast", None)
    assert empty_seats(study) == 10
    assert "10 of 30 seats are empty" in strip_tags(pages.get("annotators/").text)
    assign(study, "verification", accounts("nell"))
    assert empty_seats(study) == 0

    shown = pages.post(f"{pages.person('vera')}restore/", reason="The clock was wrong")
    assert "count again. To make room for them, 10 items gained a seat" in shown.text
    assert current_figures(study).seats() == (40, 40)


@pytest.mark.parametrize("is_assigned_first", [False, True])
def test_an_import_counts_an_excluded_persons_seat_as_empty(
    study, nlpgen, tmp_path, is_assigned_first
):
    def bring(name):
        sentence = study.items.first().sentence
        (tmp_path / "j.csv").write_text(
            "protocol,module,paper,index,annotator,value\n"
            f"verification,is_vague,{sentence.paper.name},{sentence.index},{name},True\n"
        )
        return nlpgen("import_judgements", tmp_path / "j.csv", "--study", study.name)

    exclude(person("vera"), "Too fast", None)
    if is_assigned_first:
        assign(study, "verification", accounts("nell"))
    for name in ("nell", "vera", "vic"):
        assert "Added 1 judgement" in bring(name)
    with pytest.raises(CommandError, match="no seat for “ned”"):
        bring("ned")
    assert empty_seats(study) == (0 if is_assigned_first else 9)


def test_a_seat_that_was_dealt_again_is_not_handed_on_as_well(study):
    exclude(person("vera"), "Too fast", None)
    assign(study, "verification", accounts("nell"))
    handover = replace(person("vera"), accounts("ned"), None, redo_all=True)
    assert (handover.moved.total(), handover.left_empty, empty_seats(study)) == (0, 0, 0)


@pytest.mark.parametrize("gone", ["vera", "vic", "val"])
def test_seats_are_lowered_to_the_heads_that_remain(study, gone):
    with pytest.raises(Refusal, match="more than 2 people"):
        assign(study, "verification", accounts("vera"), seats=2)
    erase_from_study(person(gone), None)
    rest = [participant.account for participant in study.participants.all()]
    assert assign(study, "verification", [*rest], seats=2).empty_seats == 0
    with pytest.raises(Refusal, match="Every seat"):
        assign(study, "verification", accounts("nell"))
    assert empty_seats(study) == 0


def test_seats_are_lowered_on_the_page_with_nobody_named(study, pages_of):
    pages, sent = pages_of(study), {"protocol": "verification", "seats": 2}
    exclude(person("vera"), "Too fast", None)
    assert "10 items would have 2 seats" in pages.post("annotators/", **sent).text
    assert "Nobody was given new work" in pages.post("annotators/", **sent, assign="").text
    assert pages.log == ["Set 10 items to 2 seats under verification"]
    for protocol in ("verification", "independent"):
        assert "changes no item" in pages.post("annotators/", protocol=protocol, seats=2).text
    assert empty_seats(study) == 0


def test_the_seats_that_assign_suggests_are_accepted(study):
    def warning(*options):
        common = ("--study", study.name, "--protocol", "verification", "--annotators", "nell")
        call_command(
            "assign", *common, *options, stdout=io.StringIO(), stderr=(said := io.StringIO())
        )
        return said.getvalue()

    assert "or use --seats 4." in warning("--seats", "5")
    assert warning("--seats", "4") == ""


def test_the_missing_half_of_a_pair_goes_to_whoever_has_the_other(db):
    study = make_study(seats=1, modules=GATE, verification="vera")
    batch_of("vera", GATE[1]).delete()
    assign(study, "verification", accounts("nell vera"))
    first, second = (study.items.filter(module=module) for module in GATE)
    halves = Assignment.objects.filter(item__in=second, item__sentence__in=first.values("sentence"))
    assert {str(seat.batch.participant) for seat in halves} == {"vera"}


@pytest.mark.parametrize("seed", range(3))
def test_no_series_of_changes_puts_more_heads_on_an_item_than_it_has_seats(db, seed):
    study = make_study(size=4, modules=GATE, verification="p0 p1 p2 p3")
    chance, pool = random.Random(seed), accounts(" ".join(f"p{n}" for n in range(14)))
    changes = [
        lambda who, others: assign(study, "verification", others, seats=chance.randint(2, 4)),
        lambda who, others: assign(study, "verification", others),
        lambda who, others: exclude(who, "Why", None),
        lambda who, others: restore(who, "Why", None),
        lambda who, others: replace(who, others, None, redo_all=who.is_excluded),
        lambda who, others: study.participants.count() > 1 and erase_from_study(who, None),
    ]
    done = 0
    for _ in range(20):
        who = chance.choice(study.participants.order_by("pk"))
        try:
            chance.choice(changes)(who, chance.sample(pool, 2))
        except Refusal:
            continue
        done += 1
        assert empty_seats(study) >= 0
    assert done >= 5


def test_the_pi_sees_what_pseudonyms_make_of_a_reason(db, pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification="will vic"))
    shown = pages.post(f"{pages.person('vic')}exclude/", reason="They will not read")
    assert "it reads “They A1 not read”" in shown.text


def test_redone_work_stays_excluded_and_is_still_paid(study, pages_of):
    pages, batch = pages_of(study), batch_of("vera", "is_vague")
    for seat in batch.assignments.all():
        judge(seat, True)
    judge(seat, False)
    Judgement.objects.filter(assignment=batch.assignments.first()).update(source="workbook")
    exclude(person("vera"), "Too fast", None)
    replace(person("vera"), accounts("nell"), None, redo_all=True)

    shown = pages.post(f"{pages.person('vera')}restore/", reason="Sorry").text
    assert "set aside for good" in shown and "count again" not in shown
    assert person("vera").is_excluded and "Restore their judgements" not in shown
    assert (payments(study)[0].answers, payments(study)[0].untimed) == (10, 1)


@pytest.mark.parametrize(
    "act",
    [
        lambda who, batch: exclude(who, "Why", None),
        lambda who, batch: restore(who, "Why", None),
        lambda who, batch: replace(who, [], None),
        lambda who, batch: start_repeat(who, [], None),
        lambda who, batch: erase_from_study(who, None),
        lambda who, batch: reopen(batch, None),
        lambda who, batch: replace(person("vic"), [batch.participant.account], None),
    ],
)
def test_acting_on_someone_whom_another_pi_has_just_erased_is_refused(study, act):
    who = person("vera")
    batch = Batch.objects.select_related("participant__account").get(participant=who)
    erase_everywhere(person("vera").account, None)
    with pytest.raises(Refusal, match=r"erased|deactivated"):
        act(who, batch)


@pytest.mark.parametrize("action", ["exclude", "replace", "erase"])
def test_a_page_that_waited_for_an_erasure_says_so(transactional_db, pages_of, action):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time")
    pages = pages_of(make_study(modules=["is_vague"], verification="vera vic val"))
    url = f"{pages.person('vera')}{action}/"

    def post():
        with closing(connection):
            return pages.post(url, reason="Why", newcomers="nell", reach="study", name="vera")

    with ThreadPoolExecutor() as pool, transaction.atomic(), connection.cursor() as cursor:
        erase_everywhere(person("vera").account, None)
        shown = pool.submit(post)
        while not shown.done() and not cursor.execute(WAITING_FOR_A_LOCK).fetchone():
            time.sleep(0.01)
    assert "has just been erased" in shown.result().text


def test_the_preview_is_what_gets_assigned(db, pages_of, nlpgen):
    pages = pages_of(make_study(seats=2, modules=["is_vague", "about_outcome"]))
    start_trials(pages.study, 3)
    sent = {"protocol": "verification", "newcomers": "ana, ben, Ana, cy"}
    shown = pages.post("annotators/", **sent).context
    previewed = {load.name: load.total for load in shown["workload"].loads}
    assert sum(previewed.values()) == 2 * 20 + 3 * 3

    sent |= {"digest": shown["digest"], "assign": ""}
    assert "changed after the preview" in pages.post("annotators/", **sent, seats=3).text
    assert not Assignment.objects.exists()
    people = pages.post("annotators/", **sent).context["people"]
    assert {str(one): one.assigned for one in people} == previewed
    more = ("--protocol", "verification", "--annotators", "di", "--seats", "3")
    said = nlpgen("assign", "--study", pages.study.name, *more)
    assert "di: 23 new items, with 3 catch trials among them" in said


def test_the_preview_follows_the_form(page_of, pi):
    study = make_study(modules=["is_vague"])
    page = page_of(pi)
    page.goto(f"{study.get_absolute_url()}annotators/")
    page.get_by_label("New people").fill("ana, ben")
    page.get_by_role("button", name="Preview the workload").click()
    loads = page.locator("#workload strong")
    expect(loads).to_have_text(["10", "10"])
    page.get_by_label("Seats").fill("0")
    expect(page.locator("#workload [role=alert]")).to_contain_text("Seats")
    expect(loads).to_have_count(0)
    page.get_by_label("Seats").fill("1")
    expect(loads).to_have_text(["5", "5"])
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(page.get_by_text("Assigned 10 seats")).to_be_visible()
