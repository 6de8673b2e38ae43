import json

import pytest

from annotation.judging.practice import answer_practice
from annotation.models import Study
from annotation.onboarding.catch_trials import switch_catch_trials
from annotation.onboarding.consent import DISCLOSURE, publish_consent
from annotation.onboarding.practice import set_practice
from annotation.participants.excluding import exclude
from annotation.participants.record import practice_results
from annotation.participants.replacing import replace
from annotation.studies.closing import delete_study
from pipeline.models import Paper
from tests.factories import accounts, batch_of, confirm_trials, judge, make_study, simulate


@pytest.fixture
def study(db):
    return make_study(modules=["is_vague"], verification="vera vic val")


def practise(name, is_right, attempt=1):
    batch = batch_of(name, "is_vague")
    for item in batch.study.practice_items.all():
        answer_practice(batch, item, attempt, item.answer == is_right)


def test_what_was_set_up_but_never_happened_is_not_claimed(study, export):
    simulate(study)
    set_practice(study, True, 80, None)
    publish_consent(study, "We keep your answers.", None)
    confirm_trials(study, "is_vague", 2)
    Paper.objects.create(corpus=study.corpus, name="added later")

    found = export(study.name)
    for name in ("methods.md", "README.md"):
        said = found.text(name)
        assert not [word for word in ("practice", "consent", "2 catch trials") if word in said]
        assert "100 sentences from 4 of the corpus’s 5 papers" in said
    facts = json.loads(found.text("provenance.json"))["study"]
    assert (facts["practice"], facts["pass_mark"]) == (False, None)
    assert facts["catch_trials"] == facts["consent_versions"] == 0


def test_what_happened_is_told_after_it_is_switched_off(study, export):
    consent = publish_consent(study, DISCLOSURE, None)
    batch_of("vera", "is_vague").participant.acceptances.create(consent=consent)
    set_practice(study, True, 80, None)
    practise("vera", False)
    practise("vera", True, attempt=2)
    practise("vic", False)
    set_practice(study, False, None, None)
    study.practice_items.all().delete()
    confirm_trials(study, "is_vague", 2)
    switch_catch_trials(study, True, None)
    simulate(study)
    switch_catch_trials(study, False, None)

    said = export(study.name).text("methods.md")
    assert "1 of the 3 annotators accepted a consent text" in said
    assert "2 of the 3 annotators answered practice items; 1 reached a pass mark of 80%" in said
    assert "We kept 2 catch trials out" in said
    [result] = practice_results(study.participants.get(account__username="vera"))
    assert [right / size for right, size in result.attempts] == [0, 1]


def test_a_pilot_that_was_deleted_was_still_left_out(study, export):
    pilot = Study.objects.create(
        name="pilot", corpus=study.corpus, scheme_version=study.scheme_version
    )
    study.leaves_out.add(pilot)
    delete_study(pilot, None)
    assert "The sentences of 1 pilot were left out." in export(study.name).text("methods.md")


def test_drop_outs_and_redone_work_are_told(study, export):
    vera, vic = (batch_of(name, "is_vague") for name in ("vera", "vic"))
    for seat in (*vera.assignments.all()[:4], *vic.assignments.all()[:3]):
        judge(seat, True)
    replace(vera.participant, accounts("nell"), None)
    exclude(vic.participant, "Too fast", None)
    replace(vic.participant, accounts("ned"), None, redo_all=True)
    simulate(study)

    said = export(study.name).text("README.md")
    assert "1 annotator left with 6 seats unfinished" in said
    assert "We excluded the judgements of 1 annotator." in said
    assert "We set aside 3 judgements" in said
