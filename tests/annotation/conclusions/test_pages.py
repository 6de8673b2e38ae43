from urllib.parse import parse_qsl

from playwright.sync_api import expect

from annotation.models import Batch
from pipeline.models import Run
from tests.factories import make_corpus


def test_from_a_question_to_a_saved_conclusion_and_more_items(transactional_db, audit, page_of, pi):
    audit.load().draw(size=300).judge()
    page = page_of(pi)
    page.goto(f"{audit.study.get_absolute_url()}conclusions/")

    page.get_by_label("Answer", exact=True).select_option("kind")
    expect(page.locator(".finding")).to_contain_text("the share of “kind” is")
    page.get_by_label("Group by").select_option("year")
    expect(page.locator(".finding")).to_contain_text("rises with year")
    page.get_by_role("checkbox", name="site").check()
    expect(page.locator(".finding")).to_contain_text("would have misled about site[forum]")
    expect(page.locator("img.chart")).not_to_have_js_property("naturalWidth", 0)
    page.get_by_label("Save this").fill("Sites")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved as “Sites”")).to_be_visible()
    assert audit.study.conclusions.get().query["predictors"] == ["site"]

    page.get_by_label("Margin to reach").fill("2")
    expect(page.locator("#outlook")).to_contain_text("for ±2.0")
    button = page.locator("#outlook button")
    added = int(button.inner_text().split()[1])
    button.click()
    expect(page.get_by_role("status")).to_contain_text(f"The same people have {added} more")
    assert Batch.objects.get().size == 300 + added


def test_downloads_hold_the_figures(audit, pages_of):
    pages = pages_of(audit.load().draw().judge().study)
    [row] = audit.estimate("--by", "site", "--answer", "kind")["differences"]

    assert repr(row["estimate"]) in pages.csv("conclusions/download.csv?by=site&answer=kind")
    latex = pages.get("conclusions/download.tex", by="site", answer="kind").content.decode()
    assert f"{100 * row['model']:.1f}" in latex
    assert pages.get("conclusions/download.pdf").content.startswith(b"%PDF")
    assert pages.get("conclusions/download.doc").status_code == 404


def test_a_refusal_keeps_the_form_and_an_outdated_choice_is_dropped(audit, pages_of):
    pages = pages_of(audit.load().draw().study)

    refused = pages.get("conclusions/", predictors="thread").content.decode()
    assert "150 different values" in refused
    assert 'id="query"' in refused
    assert "There is no estimate yet" in pages.get("conclusions/", answer="gone").content.decode()


def test_a_study_without_a_run_says_why_it_has_none(nlpgen, pi_client):
    corpus = make_corpus()
    nlpgen("draw_sample", "--corpus", "corpus", "--study", "alone", "--size", 5)

    page = pi_client.get(f"{corpus.studies.get().get_absolute_url()}conclusions/")

    assert "this study has no run" in page.content.decode()


def test_the_sample_form_foresees_margin_hours_and_cost(audit, pi_client):
    audit.load()
    url = f"/studies/new/?run={Run.objects.get().pk}"
    assert pi_client.get(url).context["form"]["design"].initial == "efficient"
    plan = {"size": 240, "seats": 2, "seed": 1, "modules": "label", "hourly_rate": 15}

    shown = pi_client.post(url, plan | {"design": "efficient"}, headers={"HX-Request": "1"})

    unjudged = 1 - 240 / 900
    expected = [196 * (p * (1 - p) / 240 * unjudged) ** 0.5 for p in (0.85, 0.5)]
    assert [round(m, 1) for m in shown.context["margins"]] == [round(0.99 * m, 1) for m in expected]
    assert shown.context["cost"] == 60
    assert "confidence under" in shown.content.decode()


def test_a_modules_page_has_its_scores(audit, pages_of):
    page = (
        pages_of(audit.load().draw().judge().study).get("figures/modules/label/").content.decode()
    )

    for name in ("Precision", "Recall", "Macro F1", "Confusion matrix", "Always “rude”"):
        assert name in page


def test_analysis_corrects_what_the_study_supports_and_marks_the_rest(audit, pi_client, nlpgen):
    audit.load()
    run = Run.objects.get()
    url = f"{run.get_absolute_url()}analysis/"
    for paper in run.corpus.papers.all():
        run.corpus.papers.filter(pk=paper.pk).update(venue="big" if paper.name > "t002" else "tiny")
    Run.objects.update(revision=run.revision + 1)

    def file(name):
        response = pi_client.get(f"{url}sections/{name}")
        return response.status_code, b"".join(response).decode(errors="replace")

    assert file("sections-corrected.tex")[0] == 404
    audit.draw().judge()

    kind = next(row for row in audit.estimate()["shares"] if row["answer"] == "kind")
    shown = f"[{100 * kind['low']:.1f}, {100 * kind['high']:.1f}]"
    assert shown in pi_client.get(url).content.decode()
    assert shown in nlpgen("analyse", "--run", "posts")
    assert repr(kind["estimate"]) in file("sections-corrected.csv")[1]
    for format in ("csv", "tex", "svg"):
        assert "uncorrected" in file(f"sections.{format}")[1]
        assert "uncorrected" not in file(f"sections-corrected.{format}")[1]
        assert "Corrected for the model" in file(f"sections-corrected.{format}")[1]
    venues = file("venues-corrected.tex")[1]
    assert "big" in venues
    assert "tiny" not in venues
    assert "too few judged items is left out" in venues


def test_a_saved_difference_opens_the_way_round_that_it_was_saved(audit, pages_of):
    audit.load().draw().judge().estimate("--by", "site", "--groups", "blog,forum", "--save", "Gap")
    pages = pages_of(audit.study)
    [(saved, asked)] = pages.get("conclusions/").context["saved"]

    opened = pages.get("conclusions/", **dict(parse_qsl(asked))).context

    assert opened["shown"].conclusion.parts["differences"][0]["groups"] == ["blog", "forum"]
    assert opened["saved_as"] == saved


def test_either_of_two_groups_can_come_first(audit, pages_of):
    pages = pages_of(audit.load().draw().judge().study)
    asked = {"by": "site", "answer": "kind"}
    assert 'name="other_group"' in pages.get("conclusions/", **asked).text
    turned = pages.get("conclusions/", **asked, group="blog", other_group="forum")
    assert "blog − forum" in turned.text
