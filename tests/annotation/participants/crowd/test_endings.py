"""Shares that end early, and what the PI's pages and the export say of them."""

import json
from decimal import Decimal
from zipfile import ZipFile

import pytest

from annotation.adjudication.rulings import rule
from annotation.exports.participation import participation_of
from annotation.models import Participant
from annotation.onboarding.consent import publish_consent
from annotation.participants.crowd.joining import begin_preview
from annotation.participants.crowd.links import set_up
from annotation.participants.crowd.paying import list_bonuses, to_approve
from annotation.participants.crowd.progress import stop_if_out_of_tries
from annotation.participants.crowd.table import workers_of
from annotation.participants.replacing import replace
from annotation.reports.run_audit import run_audit
from annotation.reports.tuning import tuning_of
from annotation.stats.tuning import Tuning
from annotation.studies.closing import close_study, has_judgements
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.next_steps import steps_of
from annotation.studies.progress import studies_with_progress
from annotation.studies.tabs import tabs_at
from tests.crowds import answer, finish, joined, opened, run_out_of_time, worker_of
from tests.factories import judge, make_study


@pytest.fixture
def exported(nlpgen, tmp_path):
    def files(study, *options):
        path = tmp_path / "set.zip"
        nlpgen("export_study", "--study", study.name, "--output", path, *options)
        nlpgen("verify_export", path)
        with ZipFile(path) as archive:
            texts = (name for name in archive.namelist() if name.endswith(("csv", "md", "json")))
            return {name: archive.read(name).decode() for name in texts}

    return files


def test_someone_whose_second_batch_was_handed_on_has_not_completed(db, listed):
    study = make_study(size=2, seats=1, modules=["is_vague", "about_outcome"])
    crowd = opened(study)
    client, worker = joined(crowd, "w"), worker_of(crowd, "w")
    first = worker.participant.batches.order_by("pk").first()
    answer(client, first)
    client.post(f"{first.get_absolute_url()}hand-in/")
    replace(worker.participant, [], None)
    assert listed(study)["w"]["status"] == "removed"
    assert to_approve(crowd, workers_of(study)) == []
    assert crowd.completed_code not in client.get(worker.get_absolute_url()).text


def test_closing_a_study_leaves_nobody_working_and_unpaid(study, listed):
    study.hourly_rate = Decimal(12)
    study.save()
    crowd = opened(study)
    joined(crowd, "busy")
    joined(crowd, "gone")
    Participant.objects.update(active_ms=600_000)
    run_out_of_time(worker_of(crowd, "gone"))
    close_study(study, None)
    assert list_bonuses(crowd) == ["busy,2.00", "gone,2.00"]
    assert [person["status"] for person in listed(study).values()] == ["cut_short", "timed_out"]


def test_a_second_click_on_declining_still_ends_at_the_code(study):
    crowd = opened(study)
    client, url = joined(crowd, "w"), f"{worker_of(crowd, 'w').get_absolute_url()}decline/"
    client.post(url)
    assert client.post(url).url == worker_of(crowd, "w").get_absolute_url()


def test_the_methods_say_who_was_recruited_and_what_was_left_out(transactional_db, exported):
    study = make_study(size=4, seats=1, modules=["is_vague"])
    crowd = opened(study, practice_tries=1)
    joined(crowd, "no").post(f"{worker_of(crowd, 'no').get_absolute_url()}decline/")
    joined(crowd, "poor")
    attempts = worker_of(crowd, "poor").participant.practice_attempts
    attempts.create(module="is_vague", size=1, right=0, pass_mark=100)
    stop_if_out_of_tries(worker_of(crowd, "poor"), "is_vague")
    slow = joined(crowd, "slow")
    run_out_of_time(worker_of(crowd, "slow"))
    finish(joined(crowd, "quick"), worker_of(crowd, "quick"))
    answer(slow, worker_of(crowd, "slow").participant.batches.get(), most=3)
    methods = " ".join(exported(study)["methods.md"].split())
    assert "1 annotator saw the model’s answer" in methods
    assert (
        "Of 4 people who joined by a link, 1 declined consent, 1 failed practice and 1 ran out of "
        "time. We left out 3 judgements whose seats had been freed"
    ) in methods


def test_an_export_replaces_an_id_in_a_ruling_note(study, pi, exported):
    crowd = opened(study)
    finish(joined(crowd, "s1234"), worker := worker_of(crowd, "s1234"))
    item = worker.participant.batches.get().assignments.first().item
    rule(item, True, "S1234 misread it", pi)
    assert "A1 misread it" in exported(study, "--comments")["audited.csv"]


@pytest.mark.parametrize("protocol", ["verification", "independent"])
def test_a_preview_that_is_left_open_shows_nowhere(study, exported, pi_client, protocol):
    def page(path):
        return pi_client.get(study.get_absolute_url() + path).context

    def seen():
        files, [listed] = exported(study), studies_with_progress().filter(pk=study.pk)
        return {
            "files": [files[name] for name in ("methods.md", "report.json", "judgements.csv")],
            "facts": json.loads(files["provenance.json"]) | {"exported_at": None},
            "list": (listed.people, listed.assigned, listed.answered),
            "steps": steps_of(study),
            "tabs": tabs_at(study, f"{study.get_absolute_url()}figures/", ""),
            "accepted": page("training/")["versions"][0].accepted,
            "has_annotators": page("export/")["has_annotators"],
            "payments": page("settings/")["payments"],
            "audit": run_audit(study.run, "").studies,
            "tuning": tuning_of(study, study.run, ["is_vague"]),
            "has_judgements": has_judgements(study),
        }

    make_study(study.run, "later", modules=["is_vague"])
    consent = publish_consent(study, "May we?", None)
    study.run.settings["learnt_from_study"] = study.name
    crowd = set_up(study, protocol, None, items=4)
    before = seen()
    person = begin_preview(crowd).participant
    person.acceptances.create(consent=consent)
    for seat in person.batches.get().assignments.all():
        judge(seat, True)
    after = seen()
    assert [name for name in before if after[name] != before[name]] == []
    assert before["tuning"] == {"is_vague": Tuning()}


def test_a_study_is_done_when_its_seats_are_judged_whoever_timed_out(db):
    study = make_study(size=4, seats=1, modules=["is_vague"])
    crowd = opened(study, items=2)
    finish(joined(crowd, "a"), worker_of(crowd, "a"))
    assert not steps_of(study)[1].is_done
    joined(crowd, "gone")
    run_out_of_time(worker_of(crowd, "gone"))
    lapse_overdue(study)
    finish(joined(crowd, "b"), worker_of(crowd, "b"))
    assert steps_of(study)[1].is_done
    [listed] = studies_with_progress()
    assert (listed.people, listed.answered, listed.assigned) == (3, 4, 4)


def test_time_runs_out_though_nobody_has_opened_the_crowd_s_page(db):
    study = make_study(size=4, seats=1, modules=["is_vague"])
    crowd = opened(study, items=4)
    joined(crowd, "gone")
    run_out_of_time(worker_of(crowd, "gone"))
    assert studies_with_progress().get().assigned == 0
    assert participation_of(study).crowd.timed_out == 1
    assert steps_of(study)[1].about == "The figures update as people join and judge."
