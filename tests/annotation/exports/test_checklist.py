import re

import pytest
from django.utils import timezone

from annotation.models import Crowd, Worker
from annotation.onboarding.consent import DISCLOSURE, publish_consent
from annotation.studies.sampling import Unlabelled
from pipeline.engines.options import ModelOptions
from pipeline.models import Run
from pipeline.scheme_store import current_version
from tests.factories import batch_of, judge, make_corpus, make_run, make_study, simulate

PI = "Only the PI can say"
OF_A_MODEL = ("B.1", "B.2", "B.3", "B.4", "B.5", "C.1", "C.2", "E.2")
OF_PEOPLE = ("D1", "D2", "D3", "D4", "D5")


@pytest.fixture
def study(db):
    return make_study(modules=["about_outcome"], verification="ann bob cyd")


def answers(found):
    return dict(re.findall(r"(?s)### (\S+) (.*?)(?=\n##|$)", found.text("checklist.md")))


def test_a_language_models_run_is_told_from_its_records(study, export):
    options = ModelOptions(model="m-7b", url="http://gpu.lab/v1", reasoning_effort="high")
    settings = options.model_dump() | {"structured": True, "rule_modules": ["is_vague"]}
    Run.objects.update(engine="llm", settings=settings, calls=1200, reused=5, prompt_tokens=9000)
    for seat in batch_of("ann", "about_outcome").assignments.all()[:4]:
        judge(seat, True)
    found = export(study)
    said = answers(found)

    assert " ".join(said) == (
        "A.1 A.2 B.1 B.2 B.3 B.4 B.5 C.1 C.2 D.1 E.1 E.2 F.1 G.1 "
        "A1 A2 B1 B2 B3 B4 B5 B6 C1 C2 C3 C4 D1 D2 D3 D4 D5 E1"
    )
    assert "People judged 4 of the 100 labelled sentences" in said["A.2"]
    assert "asked for m-7b" in said["B.1"]
    for setting in ("temperature 0", "3 passes, or fewer", "16,384", "effort was high", "JSON"):
        assert setting in said["B.3"]
    assert "is_vague were not sent" in said["C.1"]
    assert "Reply with one JSON object" in found.text("prompts/about_outcome.md")
    assert "1,200 calls and reused 5 earlier replies; its server counted 9,000" in said["C1"]
    assert "in a browser (4)" in said["D1"]
    assert not [n for n in ("G.1", "A2", "D2", "D4", "D5", "E1") if PI not in said[n]]
    assert not [n for n in ("B.5", "C.1", "B6", "C3") if PI in said[n]]
    for name in ("checklist.md", "report.html", "croissant.json"):
        assert not re.search(r"gpu\.lab|\b(ann|bob|cyd)\b", found.text(name))


@pytest.mark.parametrize("model", ["", "theirs"])
def test_nothing_is_said_of_how_imported_labels_were_made(study, export, model):
    Run.objects.update(engine="imported", settings={"model": model} if model else {})
    said = answers(export(study))
    for number in OF_A_MODEL:
        assert "Not recorded: the labels were made elsewhere" in said[number]
        assert PI in said[number]
    assert ("names its model as theirs" in said["B.1"]) == bool(model)
    assert "None so far" in said["E.1"]
    assert all("No annotator’s judgement is recorded" in said[n] for n in OF_PEOPLE)


@pytest.mark.parametrize(
    ("engine", "whose"), [("rules", "rule baseline"), ("trained", "classifier")]
)
def test_other_engines_and_simulated_people_are_not_passed_off(study, export, engine, whose):
    taught = {"model": "mine", "method": "svm", "learnt_from": "the run “old” (language model)"}
    Run.objects.update(engine=engine, settings=taught if engine == "trained" else {})
    simulate(study)
    said = answers(export(study))
    assert all(f"{whose}’s, not a language model’s" in said[number] for number in OF_A_MODEL)
    assert ("(svm) learnt from the run “old”" in said["C2"]) == (engine == "trained")
    assert all("simulated" in said[number] for number in ("A.2", "E.1", *OF_PEOPLE))
    assert "People judged" not in said["A.2"]


def test_a_study_with_no_run(export, db):
    source = Unlabelled(make_corpus(papers=2, sentences=3), current_version("zoning"))
    said = answers(export(make_study(source, design="random", size=2, independent="d e f")))
    assert all("Not applicable" in said[n] for n in (*OF_A_MODEL, "A.2", "E.1", "C1", "C2"))


def test_each_run_is_answered_for_by_itself(study, export):
    Run.objects.update(engine="imported")
    later = make_run(study.corpus, name="better")
    Run.objects.filter(pk=later.pk).update(engine="llm", settings={"model": "m-70b"})
    simulate(study)
    found = export(study, "--run", "better")
    said = answers(found)
    assert "“run”: Not recorded" in said["B.1"]
    assert "“better”: The server was asked for m-70b" in said["B.1"]
    assert "“better”: improved/prompts/ has" in said["C.1"]
    assert "temperature" not in said["B.3"].partition(PI)[0]
    assert "Change in accuracy" in found.text("report.html")


def test_people_are_told_of_from_records_and_not_from_settings(study, export):
    ann, bob = (batch_of(name, "about_outcome") for name in ("ann", "bob"))
    for batch in (ann, bob):
        judge(batch.assignments.first(), True)
    consent = publish_consent(study, f"Ask Dr Who. {DISCLOSURE}", None)
    ann.participant.acceptances.create(consent=consent)
    study.hourly_rate = 17
    study.save()
    plan = {"items": 1, "minutes": 1, "time_limit": 9, "most_people": 1, "reward": 17}
    crowd, now = Crowd.objects.create(study=study, protocol="verification", **plan), timezone.now()
    Worker.objects.create(
        participant=ann.participant, crowd=crowd, joined_at=now, deadline=now, is_from_prolific=True
    )
    found = export(study)
    said = answers(found)
    assert "1 came with a Prolific id" in said["D2"]
    assert "17" not in said["D2"]
    assert "Of the 2 annotators whose judgements count, 1 accepted" in said["D3"]
    assert "How the others consented" in said["D3"]
    assert not re.search(f"Dr Who|{crowd.secret}|{crowd.completed_code}", repr(found.files))
