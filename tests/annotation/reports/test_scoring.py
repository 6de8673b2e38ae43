import json

import pytest
from django.core.management import CommandError
from django.db.models import F
from lxml import html

from annotation.models import Ruling
from annotation.studies.sampling import Unlabelled
from pipeline.models import Sentence
from pipeline.scheme_store import current_version
from tests.factories import batch_of, judge, make_corpus, make_run, make_study, simulate


def answering(**changed):
    """A run's answers. Every fourth sentence is not about an outcome; a change is a function."""

    def answer(scheme, sentence, chance):
        number, answers = int(sentence.text.split("-")[1].split()[0]), {}
        for module in scheme.modules:
            usual = {"about_outcome": number % 4 > 0, "get_target_sent": f"Claim {number}."}
            given = usual.get(module.name, module.name != "is_vague" or number % 2 == 0)
            if module.is_asked(answers):
                answers[module.name] = changed.get(module.name, lambda n, x: x)(number, given)
        return answers

    return answer


@pytest.fixture
def study(db):
    """All 12 sentences, of which 9 are outcomes. The verifier accepts everything."""
    run = make_run(make_corpus(papers=1, sentences=12), answer=answering())
    study = make_study(run, verification="vera", seats=1, size=40)
    simulate(study, agreement=1)
    return study


@pytest.fixture
def score(nlpgen):
    return lambda run: json.loads(
        nlpgen("score_run", "--study", "study", "--run", run.name, "--format", "json")
    )


def test_another_run_is_scored_against_the_audited_answers(study, score):
    answer = answering(is_generalised=lambda number, _: number > 3)
    found = score(make_run(study.corpus, "second", answer=answer))
    module = found["modules"]["is_generalised"]
    assert (module["accuracy"], module["first_run_accuracy"]) == (6 / 9, 1)
    assert (module["gap"], module["mcnemar_p"]) == (-3 / 9, 0.25)
    assert found["final_label"]["accuracy"] == 6 / 9
    assert "was balanced on the answers of “run”" in " ".join(found["notes"])


def test_a_ruling_overrides_the_majority(study, score):
    Ruling.objects.create(item=study.items.filter(module="quantified").first(), answer=False)
    assert score(study.run)["modules"]["quantified"]["accuracy"] == 8 / 9


def test_it_says_where_the_input_differs_or_the_run_never_asked(study, score, pi_client):
    answer = answering(
        about_outcome=lambda number, usual: usual and number != 11,
        get_target_sent=lambda number, usual: "Something else." if number < 3 else usual.upper(),
    )
    run = make_run(study.corpus, "second", answer=answer)
    found = score(run)
    assert [found["modules"][m]["other_inputs"] for m in ("quantified", "is_vague")] == [2, 0]
    assert found["modules"]["quantified"]["unanswered"] == 1
    assert found["final_label"]["accuracy"] == 8 / 9

    url = f"{study.get_absolute_url()}figures/score/"
    page = html.fromstring(pi_client.get(url, {"run": run.pk}).text)
    links = page.xpath("//tr[th/a='Quantifier']/td/a/@href")
    listed = [html.fromstring(pi_client.get(url + link).text) for link in links]
    assert [[a.text.split()[4] for a in page.xpath("//tbody//th/a")] for page in listed] == [
        ["0-1", "0-2"],
        ["0-11"],
        [],
    ]


def test_sentences_are_found_by_their_text_in_another_corpus(study, score):
    corpus = make_corpus("other", papers=1, sentences=12)
    sentences = Sentence.objects.filter(paper__corpus=corpus)
    sentences.filter(index__gt=5).update(index=F("index") + 100)
    sentences.filter(index=1).update(text="A reworded claim 0-1 holds.")
    found = score(make_run(corpus, "second", answer=answering()))["modules"]["is_vague"]
    assert (found["accuracy"], found["n"]["accuracy"], found["unanswered"]) == (1, 8, 1)


def people_only(scheme, said):
    corpus = make_corpus(papers=1, sentences=4)
    source = Unlabelled(corpus, current_version(scheme))
    study = make_study(source, independent="ian", seats=1, design="random")
    for module in study.modules:
        for seat in batch_of("ian", module).assignments.all():
            judge(seat, said(module, seat.item.sentence.index))
    return study


def test_a_run_is_scored_later_against_people_alone(db, score, nlpgen):
    study = people_only("zoning", lambda _, index: ["AIM", "OWN", "OWN", "BASIS"][index])
    zones = ["AIM", "OWN", "OWN", "OWN"]
    run = make_run(study.corpus, "later", "zoning", lambda _, s, __: {"zone": zones[s.index]})
    found = score(run)["modules"]["zone"]
    assert (found["accuracy"], found["first_run_accuracy"]) == (3 / 4, None)
    assert found["kappa"] == pytest.approx((3 / 4 - 7 / 16) / (1 - 7 / 16))
    assert "First run" not in nlpgen("score_run", "--study", "study", "--run", "later")


def test_a_sentence_that_people_keep_out_of_the_tree_has_no_label_to_miss(db, score):
    def said(module, index):
        return {"about_outcome": index > 0, "get_target_sent": "A claim."}.get(module, True)

    found = score(make_run(people_only("nlpgenx", said).corpus, answer=answering()))["final_label"]
    assert (found["accuracy"], found["n"]["accuracy"]) == (1, 3)


def test_a_run_with_nothing_in_common_is_refused(study, score):
    with pytest.raises(CommandError, match="shares no module"):
        score(make_run(study.corpus, "zones", "zoning"))
    elsewhere = make_corpus("other", papers=1, sentences=2)
    elsewhere.papers.update(name="another paper")
    with pytest.raises(CommandError, match="none of this study’s items"):
        score(make_run(elsewhere, "second"))


def test_it_says_that_rejected_extractions_are_left_out(study, score):
    judge(batch_of("vera", "get_target_sent").assignments.first(), False)
    found = score(study.run)
    assert found["modules"]["get_target_sent"]["unaudited"] == 1
    assert "agreed on no other: 1 item. That raises" in " ".join(found["notes"])
