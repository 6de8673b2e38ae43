from collections import Counter

import pytest
from playwright.sync_api import expect

from annotation.adjudication.rulings import rule
from pipeline.browsing import tags
from pipeline.runs.results import store_results
from pipeline.scheme_store import current_version
from pipeline.schemes.scheme import Analysis, Tree
from pipeline.schemes.voting import Pass, vote
from tests.factories import make_corpus, make_run, make_study, simulate


def reader_of(run):
    return f"/runs/{run.pk}/papers/{run.corpus.papers.get(name='p0').pk}/"


def legend(client, run, **given):
    entries = client.get(reader_of(run), given).context["legend"]
    return {entry.name: entry.count for entry in entries if entry.count}


@pytest.mark.parametrize("scheme", ["nlpgenx", "zoning"])
def test_the_legend_and_the_list_count_a_papers_labels(pi_client, scheme):
    run = make_run(scheme=scheme)
    own = run.results.filter(sentence__paper__name="p0").exclude(label="")
    labels = Counter(own.values_list("label", flat=True))
    row = pi_client.get(f"/runs/{run.pk}/papers/").context["rows"][0]
    assert legend(pi_client, run) == labels == {one.name: one.count for one in row.labels}
    assert reader_of(run) in pi_client.get(row.paper.get_absolute_url()).text


def test_a_scheme_without_a_tree_is_coloured_by_its_answers(pi_client):
    bare = {"name": "own", "tree": Tree(), "labels": (), "groups": {}, "analysis": Analysis()}
    scheme = current_version("zoning").scheme.model_copy(update=bare)
    run = make_run(scheme=scheme, answer=lambda *_: {"zone": "AIM"})
    assert legend(pi_client, run) == {"AIM": 25}


def test_fragments_are_coloured_and_counted(pi_client, monkeypatch):
    monkeypatch.setattr(tags, "SENTENCES_A_STEP", 60)
    run = make_run(scheme="five-dimensions")
    dimension = run.scheme.module("fragments").dimensions[1]
    first = dimension.options[0].name
    assert legend(pi_client, run, colour=f"fragments.{dimension.name}") == {first: 25}
    assert "Counting tags: 60" in pi_client.get(run.get_absolute_url()).text
    rest = pi_client.get(run.get_absolute_url() + "?tags", headers={"HX-Request": "true"})
    [(_, fragments, dimensions)] = rest.context["tags"]
    assert (fragments, [share.count for share in dimensions[1][1][:2]]) == (100, [100, 0])


def test_a_sentence_shows_its_path_votes_judgements_and_ruling(pi_client, pi):
    run = make_run()
    study = make_study(run, verification="v1 v2 v3", modules=["about_outcome"])
    simulate(study)
    item = study.items.first()
    rule(item, False, "Only a method.", pi)
    passes = [Pass(False, "First."), Pass(True, "Dissent."), Pass(False, "Third.")]
    cast = vote(run.scheme.module("about_outcome"), passes)
    store_results(run, {item.sentence_id: {"about_outcome": cast}})
    text = pi_client.get(f"/runs/{run.pk}/sentences/{item.sentence_id}/").text
    for expected in ("About an outcome <b>No</b>", "2 of 3 votes", "Dissent.", "v2, verification"):
        assert expected in text
    assert "Simulated judgements" in text
    assert "Only a method." in text


@pytest.mark.any_database
def test_the_keyboard_moves_from_claim_to_claim(page_of, pi):
    run = make_run(make_corpus(papers=1))
    first, second, *_ = run.results.exclude(label="").order_by("sentence_id")
    page = page_of(pi)
    page.goto(f"{reader_of(run)}?sentence={first.sentence.index}")
    expect(page.locator("#panel .verdict")).to_contain_text(first.label)
    page.keyboard.press("j")
    expect(page.locator("#panel")).to_contain_text(f"Sentence {second.sentence.index} ·")
    expect(page.locator("a.line[aria-current]")).to_contain_text(second.sentence.text)


def test_the_analysis_of_fragments_says_where_their_tags_are(pi_client):
    url = make_run(scheme="five-dimensions").get_absolute_url()
    for topic in ("", "sections/"):
        assert "counted under Overview" in pi_client.get(f"{url}analysis/{topic}").text
