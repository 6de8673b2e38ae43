import re

import pytest
from lxml import html
from playwright.sync_api import expect

from annotation.models import Study
from annotation.reports.overview import WORDS
from annotation.stats.trust import Verdict
from annotation.studies.sampling import Unlabelled
from pipeline.scheme_store import current_version
from tests.factories import batch_of, judge, make_corpus, make_run, make_study, simulate

pytestmark = pytest.mark.any_database


def words(client, url, part):
    page = html.fromstring(client.get(url).text)
    return " ".join(page.get_element_by_id(part).text_content().split())


def test_every_verdict_has_words():
    assert set(WORDS) == set(Verdict)


@pytest.mark.parametrize(
    ("scheme", "module", "design"),
    [("zoning", "zone", "random"), ("nlpgenx", "is_vague", "balanced")],
)
def test_its_share_is_the_one_that_conclusions_gives(scheme, module, design, pi_client):
    run = make_run(make_corpus(papers=8), scheme=scheme)
    study = make_study(run, independent="a", seats=1, size=60, modules=[module], design=design)
    simulate(study, agreement=0.6)
    url = study.get_absolute_url()
    model, *corrected = re.findall(r"[\d.]+%", words(pi_client, url, "shares"))
    [link] = html.fromstring(pi_client.get(url).text).xpath("//*[@id='shares']//a/@href")
    found = re.findall(r"\d+\.\d%", pi_client.get(link).context["shown"].sentence)
    assert found[:4] == [*corrected, model]
    accuracy = re.search(r"[\d.]+%", words(pi_client, url, "single"))[0]
    assert f"as they are. People agree with only {accuracy}" in words(pi_client, url, "answer")
    assert "These judgements are simulated" in words(pi_client, url, "answer")
    assert "One person judges each item" in words(pi_client, url, "doubts")


def test_it_says_what_may_flatter_the_model(pi_client):
    study = make_study(verification="a", seats=1, size=40, modules=["about_outcome"])
    simulate(study, agreement=1)
    Study.objects.update(design="imported", is_simulated=False)
    shown = words(pi_client, study.get_absolute_url(), "live")
    for said in ("Perhaps.", "may not be random", "nobody has answered blind", "with care"):
        assert said in shown
    assert "can be published" not in shown


@pytest.mark.parametrize("scheme", ["nlpgenx", "zoning", "five-dimensions"])
@pytest.mark.parametrize("has_run", [True, False])
def test_a_small_study_of_any_kind_gets_no_verdict(scheme, has_run, pi_client):
    corpus = make_corpus(papers=2)
    source = (
        make_run(corpus, scheme=scheme) if has_run else Unlabelled(corpus, current_version(scheme))
    )
    modules = [] if has_run else [source.scheme.module_names[0]]
    study = make_study(source, independent="a b c", size=4, design="random", modules=modules)
    assert "Nobody has judged yet" in words(pi_client, study.get_absolute_url(), "live")
    simulate(study)
    assert "too few judgements to say" in words(pi_client, study.get_absolute_url(), "answer")


def test_the_screen_and_the_next_step_update_by_themselves(page_of, pi):
    study = make_study(verification="vera", seats=1, modules=["is_vague"])
    page = page_of(pi)
    page.clock.install()
    page.goto(study.get_absolute_url())
    expect(page.get_by_label("Next step")).to_contain_text("10 answers")
    judge(batch_of("vera", "is_vague").assignments.first(), True)
    page.clock.run_for(4000)
    expect(page.locator("#answer")).to_contain_text("from 1 of 10 judgements")
    expect(page.get_by_label("Next step")).to_contain_text("9 answers")
