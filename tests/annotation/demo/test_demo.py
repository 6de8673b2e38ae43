import pytest
from django.core.management import CommandError

from annotation.demo.comments import ROWS_A_PERIOD, comments, write_comments
from annotation.models import Judgement, Study
from annotation.onboarding.catch_trials import catches_by_trial
from annotation.onboarding.written_trials import write_trial
from annotation.studies.assigning import assign
from nlpgen_site.models import Account
from pipeline.models import Corpus, Run, SchemeVersion, Sentence
from tests.factories import accounts, make_study


@pytest.mark.any_database
def test_the_demo_can_be_tried_and_removed_leaving_real_work(nlpgen, pi, pi_client):
    own = make_study(verification="vera")
    sentences = Sentence.objects.count()
    nlpgen("demo")
    nlpgen("demo")
    assert Study.objects.count() == 1 + 4
    assert set(Judgement.objects.values_list("source", flat=True)) == {"simulated"}
    finished = pi_client.get("/").context["simulated"]
    assert "Simulated judgements" in pi_client.get(finished.get_absolute_url()).text

    shown = pi_client.get(pi_client.get("/").context["demo_conclusion"]).context["shown"]
    [difference] = shown.data()["differences"]
    truth = [sum(c.is_complaint for c in comments() if c.period == p) for p in ("new", "old")]
    assert difference["model_high"] < 0 < difference["low"]
    assert difference["low"] < (truth[0] - truth[1]) / ROWS_A_PERIOD < difference["high"]

    for protocol in ("verification", "independent"):
        start = pi_client.post(f"/demo/try/{protocol}/", follow=True)
        assert start.context["batch"].protocol == protocol
        assert pi_client.get("/studies/").status_code == 403
        pi_client.post("/demo/back/")
        assert pi_client.get("/studies/").status_code == 200

    pi_client.post("/demo/remove/")
    nlpgen("demo")  # As the next `up --demo` does.
    assert list(Study.objects.all()) == [own]
    assert (Corpus.objects.count(), Run.objects.count()) == (1, 1)
    assert Sentence.objects.count() == sentences
    assert SchemeVersion.objects.exclude(name=own.scheme.name).count() == 0
    assert {account.username for account in Account.objects.all()} == {"pi", "vera"}


def test_only_a_visiting_pi_has_a_way_back(pi, client_of):
    annotator = client_of(Account.objects.create_user("demo-verification", is_demo=True))
    assert annotator.post("/demo/back/").status_code == 404


def test_only_the_example_files_get_simulated_judgements(nlpgen, tmp_path):
    make_study(name="own", verification="vera")
    with pytest.raises(CommandError, match="not an audit of the example files"):
        nlpgen("demo", "--judge", "own")
    assert not Judgement.objects.exists()

    nlpgen("demo", "--files", tmp_path)
    with pytest.raises(CommandError, match="exists already"):
        nlpgen("demo", "--files", tmp_path)


@pytest.mark.any_database
def test_simulated_people_meet_written_trials_with_care(nlpgen, tmp_path):
    table = write_comments(tmp_path / "c.csv")
    nlpgen("import_table", table, "--name", "t", "--text", "comment", "--label", "model")
    study = make_study(Run.objects.get(), size=2, seats=1, design="random")
    module = study.scheme.module(study.modules[0])
    for protocol in ("verification", "independent"):
        typed = {"shown_comment": f"On time for {protocol}.", "answer": "Yes"}
        write_trial(study, module, protocol, typed, None)
    Study.objects.update(uses_catch_trials=True)
    assign(study, "verification", accounts("vera"))
    assign(study, "independent", accounts("ina"))
    nlpgen("demo", "--judge", study)
    assert list(catches_by_trial(study).values()) == [[True], [True]]
