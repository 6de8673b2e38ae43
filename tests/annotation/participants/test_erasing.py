import io

import pytest
from django.core.management import call_command

from annotation.models import Judgement
from annotation.studies.assigning import assign
from annotation.views.participants.forms import EraseForm
from nlpgen_site.accounts.links import issue_link
from nlpgen_site.models import Account, AuditEntry, Job
from tests.factories import accounts, batch_of, judge, make_study

NAME = "wilhelmina"


@pytest.fixture
def pages(pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification=f"vic {NAME}"))
    pages.post("training/", text="We keep your answers.")
    batch = batch_of(NAME, "is_vague")
    batch.participant.acceptances.create(consent=pages.study.consent_texts.get())
    seat = batch.assignments.first()
    judge(seat, True, comment="A private remark")
    judge(seat, False, comment="A private remark, revised")
    judge(batch_of("vic", "is_vague").assignments.first(), True, comment=f"I asked {NAME}.")
    pages.post(f"{pages.person(NAME)}exclude/", reason="A private illness")
    pages.post(f"{pages.person('vic')}exclude/", reason=f"Copied from {NAME.title()}")
    pages.post(f"adjudication/{seat.item_id}/", choice="Yes", note=f"{NAME} is right")
    return pages


def database():
    dump = io.StringIO()
    call_command("dumpdata", "annotation", "nlpgen_site", stdout=dump)
    return dump.getvalue().lower()


def erase(pages, reach, name=NAME):
    return pages.post(f"{pages.person(NAME)}erase/", reach=reach, name=name)


def test_erasing_an_account_leaves_no_name_or_words_anywhere(pages, pi, client_of):
    [account] = accounts(NAME)
    account.email = "private@example.org"
    account.save()
    issue_link(account, pi)
    make_study(pages.study.run, "other", modules=["is_vague"], verification=NAME)
    theirs = client_of(account)
    assert NAME in database() and "private" in database()

    assert "Erased, with 1 judgement." in erase(pages, "everywhere").text
    assert NAME not in database() and "private" not in database()
    assert theirs.get("/batches/").status_code == 302
    assert Judgement.objects.get().comment == "I asked [erased]."
    assert pages.log[-1] == "Erased a person who withdrew consent, with 1 judgement"
    assert AuditEntry.objects.latest("pk").action == "Erased an account’s personal details"


def test_erasing_from_one_study_spares_the_others_and_frees_the_seats(pages):
    other = make_study(pages.study.run, "other", modules=["is_vague"], verification=NAME)
    erase(pages, "study")
    log = pages.client.get("/log/", {"subject": f"study:{pages.study.pk}"}).text
    assert NAME not in log.lower() and "private" not in database()
    assert str(other.participants.get()) == NAME

    assign(pages.study, "verification", accounts("nell"))
    newcomer = batch_of("nell", "is_vague")
    assert (newcomer.size, newcomer.participant.pseudonym) == (10, "A3")


def test_nothing_is_erased_without_the_name_or_past_a_closed_study(pages, pages_of):
    assert "Nothing was erased" in erase(pages, "study", name="vic").text
    other = make_study(pages.study.run, "other", modules=["is_vague"], verification=NAME)
    pages_of(other).post("settings/close/")
    assert "“other” is closed" in erase(pages, "everywhere").text
    assert Judgement.objects.count() == 3


def test_stored_workbooks_go_too_once_their_job_has_finished(pages, finish_jobs):
    pages.post("export/workbooks/")
    assert "to finish, then try again" in erase(pages, "everywhere").text
    finish_jobs()
    file = Job.objects.get().file
    assert file.exists()

    erase(pages, "everywhere")
    assert not file.exists() and not Job.objects.exists() and NAME not in database()


def test_an_address_is_blotted_out_but_a_name_of_one_letter_spoils_no_comment(pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification="a vic"))
    Account.objects.filter(username="a").update(email="al@example.org")
    seat = batch_of("vic", "is_vague").assignments.first()
    judge(seat, True, comment="A hedge is a hedge, says Al@example.org.")
    pages.post(f"{pages.person('a')}erase/", reach="study", name="a")
    assert Judgement.objects.get().comment == "A hedge is a hedge, says [erased]."


def test_the_pi_chooses_where_a_name_that_is_also_a_word_is_blotted_out(pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification="will vic"))
    first, second = batch_of("vic", "is_vague").assignments.all()[:2]
    for value in (True, False):
        judge(first, value, comment="Will says it will hold.")
    judge(batch_of("will", "is_vague").assignments.first(), True, comment="I will check.")
    url = f"{pages.person('will')}erase/"

    def erase_will(form, **chosen):
        return pages.post(url, reach="everywhere", name="will", listing=form.listing, **chosen)

    form = pages.get(url).context["form"]
    assert [(m.before, m.name) for m in form.mentions] == [("", "Will"), ("Will says it ", "will")]
    assert "Choose where" in erase_will(form).text
    judge(second, True, comment="It will do.")
    assert "Check them again" in erase_will(form, blot="all").text

    form = pages.get(url).context["form"]
    erase_will(form, blot="ticked", mention=form.mentions[0].key)
    assert list(Judgement.objects.order_by("pk").values_list("comment", flat=True)) == [
        *["[erased] says it will hold."] * 2,
        "It will do.",
    ]


def test_the_form_needs_no_person(db):
    form = EraseForm({"reach": "study", "name": "vera"})
    assert form.is_valid() and form.chosen_mentions() is None
    assert not EraseForm().is_bound
