"""Workbooks and tables excuse nobody from practice, and say what they cannot see to."""

import pytest
from django.core.management import call_command

from annotation.judging.practice import answer_practice
from annotation.models import Batch
from annotation.onboarding.practice import set_practice
from tests.factories import batch_of, judge, make_study


@pytest.fixture
def study(db):
    return make_study(verification="ann bob", seats=2, size=4, modules=["is_vague"])


@pytest.fixture
def reaches_items(client_of):
    def reaches(name):
        batch = batch_of(name, "is_vague")
        page = client_of(batch.participant.account).get(f"{batch.get_absolute_url()}judge/")
        return page.status_code == 200

    return reaches


@pytest.fixture
def hand_out(nlpgen, tmp_path_factory):
    return lambda *options: nlpgen(
        "export_workbooks", "--study=study", "--output", tmp_path_factory.mktemp("books"), *options
    )


def practise(name, attempt=1, rightly=True):
    batch = batch_of(name, "is_vague")
    for item in batch.study.practice_items.all():
        answer_practice(batch, item, attempt, item.answer == rightly)


def test_the_pass_mark_holds_after_a_workbook(study, hand_out, reaches_items):
    set_practice(study, True, 100, None)
    hand_out()
    assert not reaches_items("ann")
    practise("ann", rightly=False)
    assert not reaches_items("ann")
    practise("ann", attempt=2)
    assert reaches_items("ann")


def test_practice_holds_after_an_imported_answer(study, nlpgen, tmp_path, reaches_items):
    set_practice(study, True, None, None)
    sentence = study.items.first().sentence
    (tmp_path / "j.csv").write_text(
        "protocol,module,paper,index,annotator,value\n"
        f"verification,is_vague,{sentence.paper.name},{sentence.index},ann,True\n"
    )
    assert "Added 1 judgement" in nlpgen("import_judgements", tmp_path / "j.csv", "--study=study")
    assert not reaches_items("ann")


def test_only_those_who_began_in_the_browser_are_spared(study, hand_out, reaches_items):
    hand_out()
    assert reaches_items("ann")
    set_practice(study, True, 100, None)
    hand_out()
    assert (reaches_items("ann"), reaches_items("bob")) == (True, False)


def test_batches_opened_before_the_upgrade(transactional_db, study, hand_out, reaches_items):
    hand_out()
    judge(batch_of("ann", "is_vague").assignments.first(), True)
    set_practice(study, True, 100, None)
    call_command("migrate", "annotation", "0003", verbosity=0)
    call_command("migrate", verbosity=0)
    assert Batch.objects.filter(opened_at__isnull=False).count() == 2
    assert (reaches_items("ann"), reaches_items("bob")) == (True, False)


def test_the_pi_is_told_who_owes_consent_or_practice(study, hand_out, pi_client):
    tab = f"/studies/{study.pk}/export/"
    assert "Yet to" not in pi_client.get(tab).text + hand_out()
    set_practice(study, True, 100, None)
    study.consent_texts.create(version=1, text="We keep your answers.")
    practise("ann")
    for said in (pi_client.get(tab).text, hand_out()):
        assert "no workbook asks for: ann, bob." in said
        assert "only in the browser: bob." in said
        assert "Blindness not enforced" not in said
    assert "bob" not in hand_out("--annotators=ann")


def test_the_pi_is_told_beforehand_how_blind_workbooks_are_reported(db, hand_out, pi_client):
    study = make_study(independent="ann", seats=1, size=4, modules=["is_vague"])
    for said in (pi_client.get(f"/studies/{study.pk}/export/").text, hand_out()):
        assert "will be reported as “Blindness not enforced”" in said
        assert "as blind as" not in said
