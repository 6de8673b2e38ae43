import io
import re
import zipfile
from decimal import Decimal

import pytest

from annotation.models import Assignment, Judgement, Participant
from annotation.participants.crowd.links import places_to_buy, set_up
from annotation.participants.erasing import erase_from_study
from annotation.participants.excluding import exclude
from annotation.studies.closing import delete_study
from nlpgen_site.models import Account, AuditEntry
from tests.crowds import finish, joined, opened, run_out_of_time, worker_of
from tests.factories import make_study

LINK = "crowd/links/verification/"


@pytest.fixture
def crowd(db):
    """Two agree, the quickest does not, and one has not begun."""
    crowd = opened(make_study(size=4, seats=4, modules=["is_vague"]), reward=2)
    for name, value, ms in (("id-a", True, 9000), ("id-b", True, 5000), ("id-c", False, 1000)):
        client = joined(crowd, name)
        finish(client, worker_of(crowd, name), value, active_ms=ms, comment=f"I am {name}")
    joined(crowd, "id-d")
    return crowd


def test_the_table_sorts_by_each_figure_and_finds_an_id(crowd, pages_of, listed):
    def ids(**query):
        page = pages_of(crowd.study).get("crowd/", **query).text
        return "".join(re.findall("<code>id-(.)", page))

    assert [ids(), ids(order="pace"), ids(order="-pace")] == ["abcd", "cbad", "abcd"]
    assert [ids(order="agreement"), ids(order="nonsense"), ids(id="ID-B")] == ["cabd", "abcd", "b"]
    people = listed(crowd.study).values()
    assert [person["agreement"] for person in people] == [0.5, 0.5, 0, None]
    assert [person["pace"] for person in people] == [9, 5, 1, None]


def test_excluding_several_frees_their_seats_and_keeps_them_off_the_approvals(crowd, pages_of):
    pages, two = pages_of(crowd.study), [worker_of(crowd, name).pk for name in ("id-b", "id-c")]
    assert "Give a reason" in pages.post("crowd/exclude/", people=two).text
    assert "Tick the people" in pages.post("crowd/exclude/", reason="Hasty").text
    assert pages.get(f"{LINK}approve.txt").text == "id-a\nid-b\nid-c\n"
    assert "Excluded 2 workers" in pages.post("crowd/exclude/", people=two, reason="Hasty").text
    assert places_to_buy(crowd) == 2
    assert pages.get(f"{LINK}approve.txt").text == "id-a\n"


def test_a_bonus_is_what_the_reward_and_earlier_lists_did_not_pay(crowd, pages_of):
    pages, bonuses = pages_of(crowd.study), f"{LINK}bonuses/"
    assert "hourly rate" in pages.post(bonuses).text
    crowd.study.hourly_rate = Decimal(12)
    crowd.study.save()

    def worked(name, minutes):
        Participant.objects.filter(account__crowd_id=name).update(active_ms=minutes * 60_000)

    for name, minutes in (("id-a", 30), ("id-b", 5), ("id-c", 10), ("id-d", 5)):
        worked(name, minutes)
    assert pages.post(bonuses).content == b"id-a,4.00\n"
    run_out_of_time(worker_of(crowd, "id-d"))
    assert pages.post(bonuses).content == b"id-a,4.00\nid-d,1.00\n"
    worked("id-d", 8)
    assert "2 workers as paid" in pages.post(bonuses, paid="").text
    assert "No bonus list" in pages.post(bonuses, paid="").text
    assert pages.post(bonuses).content == b"id-d,0.60\n"


@pytest.mark.parametrize("options", [(), ("--names", "--comments")])
def test_no_export_holds_an_id(crowd, nlpgen, tmp_path, options):
    exclude(worker_of(crowd, "id-c").participant, "Unlike ID-A, id-c rushed", None)
    path = tmp_path / "set.zip"
    nlpgen("export_study", "--study", "study", "--output", path, *options)
    nlpgen("verify_export", path)
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"rushed" in everything
    assert not re.search(rb"(?i)\bid-[abcd]\b", everything)
    assert "id-a" not in nlpgen("report", "--study", "study", "--format", "json")


def test_erasing_removes_the_id_with_the_last_study(crowd):
    other = opened(make_study(crowd.study.run, "other", size=30, modules=["is_vague"]))
    joined(other, "id-a")
    erase_from_study(worker_of(crowd, "id-a").participant, None)
    assert Account.objects.filter(crowd_id="id-a").exists()
    erase_from_study(worker_of(other, "id-a").participant, None)
    joined(other, "id-z")
    delete_study(other.study, None)
    assert set(Account.objects.values_list("crowd_id", flat=True)) == {
        *(None, "id-b", "id-c", "id-d")
    }
    assert not AuditEntry.objects.filter(action__contains="id-a").exists()
    assert not Judgement.objects.filter(comment__contains="id-a").exists()


def test_a_pi_tries_a_share_and_leaves_no_trace(study, pages_of, pi_client, report_of, listed):
    crowd = set_up(study, "verification", None, items=4)
    before, entries = report_of(study), AuditEntry.objects.count()
    assert "Join the study" in pages_of(study).post(f"{LINK}try/").text
    assert crowd.completed_code in finish(pi_client, crowd.workers.get()).text
    assert (report_of(study), listed(study), places_to_buy(crowd)) == (before, {}, 4)

    assert pi_client.post("/demo/back/").url == crowd.get_absolute_url()
    assert not Assignment.objects.exists()
    assert list(Account.objects.values_list("username", flat=True)) == ["pi"]
    assert AuditEntry.objects.count() == entries
