import pytest
from lxml import html

from annotation.studies.assigning import assign
from annotation.studies.closing import close_study
from annotation.studies.next_steps import next_step, steps_of
from annotation.studies.sampling import Unlabelled
from pipeline.scheme_store import current_version
from tests.factories import accounts, make_corpus, make_study, simulate

pytestmark = pytest.mark.any_database


def tabs(client, study, path):
    """The current group and page, and that group's pages."""
    page = html.fromstring(client.get(study.get_absolute_url() + path).text)
    assert len(page.xpath("//nav[@aria-label='Study']/a")) == 6
    assert page.xpath("//*[@id='next-step']")
    return page.xpath("//main/nav/a[@aria-current]/text()"), page.xpath("//main/nav[2]/a/text()")


def test_the_next_step_follows_the_study(db):
    def title():
        return next_step(steps_of(study)).title

    study = make_study(size=2, seats=2, modules=["is_vague"])
    assert title() == "Bring in annotators"
    for protocol, names, then in (
        ("verification", "a", "Fill the empty seats"),
        ("verification", "b", "Have people answer blind"),
        ("independent", "c d", "Add to the sample"),
    ):
        assign(study, protocol, accounts(names))
        assert title() == "Wait for the judgements"
        simulate(study)
        assert title() == then
    study.conclusions.create(name="Main", query={})
    assert title() == "Export the audited set"

    study = make_study(study.run, "larger", size=30, seats=1, independent="e", modules=["is_vague"])
    simulate(study)
    assert title() == "Draw your conclusions"


def test_a_closed_study_has_only_its_export_left(pi):
    study = make_study(size=2, verification="a")
    close_study(study, pi)
    study.refresh_from_db()
    assert next_step(steps_of(study)).action == "Export"


def test_each_page_is_in_its_group(pi_client):
    study = make_study(size=2, verification="a", independent="b")
    for path, current in {
        "": ["Overview"],
        "training/practice/": ["Set up", "Practice"],
        "export/upload/": ["Set up", "Import judgements"],
        f"items/{study.items.first().pk}/": ["Watch", "Items"],
        "figures/modules/is_vague/": ["Results", "Figures"],
        "figures/modules/is_vague/errors/": ["Results", "Compare and improve"],
        "figures/anchoring/": ["Results", "Anchoring"],
        "export/": ["Export"],
    }.items():
        assert tabs(pi_client, study, path)[0] == current


def test_only_the_pages_that_apply_appear(pi_client):
    source = Unlabelled(make_corpus(papers=1), current_version("zoning"))
    study = make_study(source, independent="a b", design="random")
    shown = tabs(pi_client, study, "figures/")[1]
    assert shown == ["Figures", "Reproducibility", "Compare and improve"]
