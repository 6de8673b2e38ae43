import pytest

from annotation.models import Assignment, Batch, Study
from nlpgen_site.models import Account
from tests.factories import make_run, make_study, simulate

PLAN = {"design": "balanced", "size": 10, "seats": 2, "seed": 7, "modules": ["about_outcome"]}


def test_a_preview_shows_the_shortfall_and_stores_nothing(pi_client):
    run = make_run()
    url = f"/studies/new/?run={run.pk}"
    shown = pi_client.post(url, PLAN | {"size": 400}, headers={"HX-Request": "true"})
    yes = run.results.exclude(label="").count()
    assert f"{200 - yes} short" in shown.text
    assert not Study.objects.exists()


def test_a_taken_name_keeps_the_form(pi_client):
    study = make_study()
    sent = PLAN | {"name": study.name, "create": ""}
    refused = pi_client.post(f"/studies/new/?run={study.run_id}", sent)
    assert "already" in refused.text
    assert 'value="7"' in refused.text
    assert Study.objects.count() == 1


def test_the_main_sample_leaves_out_the_pilot(pi_client):
    pilot = make_study(name="pilot")
    sent = PLAN | {"name": "main", "leave_out": [pilot.pk], "create": ""}
    pi_client.post(f"/studies/new/?run={pilot.run_id}", sent)
    main = Study.objects.get(name="main")
    assert main.items.count() == 10
    assert not main.items.filter(sentence__in=pilot.items.values("sentence")).exists()


def test_the_workload_is_shown_first_and_people_can_be_kept_off_a_module(pi_client):
    study = make_study(seats=1, modules=["about_outcome", "is_vague"])
    url = f"/studies/{study.pk}/annotators/"
    sent = {"protocol": "verification", "newcomers": "ana, ben"}
    loads = pi_client.post(url, sent).context["workload"].loads
    assert [(load.name, load.total) for load in loads] == [("ana", 10), ("ben", 10)]
    assert (Account.objects.count(), Assignment.objects.count()) == (1, 0)

    limits = {"previewed": ["ana", "ben"], "may:ana": "is_vague", "may:ben": "about_outcome"}
    done = pi_client.post(url, sent | limits | {"assign": ""})
    assert [str(account) for account, _ in done.context["links"]] == ["ana", "ben"]
    batches = Batch.objects.filter(size__gt=0)
    assert set(batches.values_list("participant__account__username", "module", "size")) == {
        ("ana", "is_vague", 10),
        ("ben", "about_outcome", 10),
    }


def test_the_home_page_points_to_the_next_step(pi_client):
    def next_action():
        return pi_client.get("/").context["next"].action

    assert next_action() == "Import papers"
    run = make_run()
    assert next_action() == "Draw a sample"
    study = make_study(run, seats=1, verification="vera")
    assert next_action() == "Open the dashboard"
    simulate(study)
    assert next_action() == "Assign annotators"
    make_run(run.corpus, name="a second model")
    assert "No study yet" not in pi_client.get("/").text


@pytest.mark.parametrize(
    ("design", "protocol"), [("efficient", "independent"), ("balanced", "verification")]
)
def test_a_sample_for_a_conclusion_is_offered_blind_first(pi_client, design, protocol):
    at = make_study(design=design, modules=["is_vague"]).get_absolute_url()
    assert pi_client.get(f"{at}annotators/").context["form"]["protocol"].value() == protocol
    assert f'primary" href="{at}crowd/links/{protocol}/"' in pi_client.get(f"{at}crowd/").text


def test_only_runs_with_a_question_of_the_study_are_offered_for_comparing(pi_client):
    study = make_study()
    again = make_run(study.corpus, "again")
    make_run(study.corpus, "zones", "zoning")
    form = pi_client.get(f"{study.get_absolute_url()}figures/compare/").context["form"]
    assert list(form.fields["runs"].queryset) == [study.run, again]


def test_more_people_are_offered_the_protocol_that_has_empty_seats(pi_client):
    study = make_study(independent="ana", seats=3, modules=["is_vague"])
    form = pi_client.get(f"{study.get_absolute_url()}annotators/").context["form"]
    assert form["protocol"].value() == "independent"
