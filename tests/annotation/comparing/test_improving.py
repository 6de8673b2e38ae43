import io
import json
import zlib
from zipfile import ZipFile

import pandas as pd
import pytest
from aiohttp import web
from django.core.management import CommandError
from django.utils import timezone
from playwright.sync_api import expect

from annotation.comparing.errors import cases_of
from annotation.comparing.trying import confirm_afresh
from annotation.exports.verifying import verify_export
from annotation.models import Assignment, Judgement, Study
from annotation.reports.cache import current_figures
from annotation.reports.tuning import tuning_of
from annotation.stats.tuning import Tuning
from annotation.studies.assigning import assign
from nlpgen_site.errors import Refusal
from nlpgen_site.templatetags.formats import money
from pipeline.models import Run, SchemeVersion
from pipeline.runs.controls import resume
from pipeline.runs.deleting import delete_run
from pipeline.runs.keys import kept_key
from pipeline.runs.labelling import work_on
from pipeline.scheme_store import current_version
from tests.annotation.comparing.conftest import HINT
from tests.factories import accounts, make_corpus, make_run, make_study, simulate
from tests.model_server import MODEL, ModelServer, completion


@pytest.fixture
def judged(audit):
    return audit.load().draw(size=80).judge()


def finished(run):
    resume(run, None, queued=False)
    work_on(run)
    run.refresh_from_db()
    return run


def test_round_the_loop_in_a_browser(transactional_db, judged, model, page_of, pi):
    Judgement.objects.update(comment="It only sounds nice.")
    page, wrong = page_of(pi), judged.table.query("model != truth and id in @judged.drawn")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{judged.study.get_absolute_url()}figures/modules/label/")
    page.get_by_role("link", name="See its errors").click()
    expect(page.get_by_label("Kinds of error")).to_have_text(
        f"Model “kind”, people “rude”: {len(wrong)}"
    )
    expect(page.locator(".case").first).to_contain_text("It only sounds nice.")

    page.get_by_label("Instructions").fill(HINT)
    page.get_by_label("Server address").fill(model.url)
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#trying")).to_contain_text("0 of 80")
    work_on(run := Run.objects.latest("pk"))

    fixed = sum(int(name[1:]) % 9 > 0 for name in wrong["id"])
    expect(page.locator(".finding")).to_contain_text(
        f"It fixes {fixed} items and breaks 0: macro F1"
    )
    expect(page.locator("ins")).to_contain_text("not kindness")
    expect(page.locator("h2.first .badge")).to_have_text("Tuned")
    assert run.results.count() == 80

    page.get_by_role("button", name="Label the whole corpus").click()
    page.wait_for_url(f"**{run.get_absolute_url()}")
    work_on(Run.objects.get(pk=run.pk))
    page.goto(page.url)  # or the page's own refresh could undo the next click
    page.get_by_role("link", name="its try").click()
    page.get_by_role("button", name="Draw a fresh sample").click()
    expect(page.get_by_role("status")).to_contain_text("leaves out every text")
    fresh = Study.objects.latest("pk")
    assert fresh.items.count() == 80
    assert not fresh.items.filter(sentence__paper__name__in=judged.drawn).exists()


def test_a_try_labels_only_audited_items_and_leaves_the_scheme_alone(judged, try_prompt):
    before = current_version("posts")

    run = try_prompt(HINT)

    assert set(run.results.values_list("sentence__paper__name", flat=True)) == judged.drawn
    assert (run.state, run.is_trial) == ("paused", True)
    assert current_version("posts") == before != run.scheme_version
    with pytest.raises(Refusal, match="has not labelled the whole corpus"):
        confirm_afresh(judged.study, run, "label")


def test_tuned_and_leaked_are_marked_and_a_fresh_sample_is_neither(judged, try_prompt, pages_of):
    item = judged.study.items.first()
    item.inputs = dict.fromkeys(
        item.inputs, "Thank you so much for wasting my whole afternoon, friend."
    )
    item.save()
    assert tuning_of(judged.study, judged.study.run, ["label"])["label"] == Tuning()

    run = finished(try_prompt(f"{HINT} Take “SO MUCH for wasting my whole afternoon; friend”."))

    assert tuning_of(judged.study, run, ["label"])["label"] == Tuning(tuned=80, leaked=1)
    assert (
        ">Leaked<" in pages_of(judged.study).get("figures/score/", run=run.pk, module="label").text
    )
    assert "trained on, 1 of" in judged.nlpgen("score_run", "--study", "posts", "--run", run.name)
    fresh = confirm_afresh(judged.study, run, "label")
    again = make_study(run, "again", design="random", size=900, seats=1)
    for study in (fresh, again):
        assign(study, "independent", accounts("bo"))
        simulate(study)
    assert tuning_of(fresh, run, ["label"])["label"] == Tuning()
    assert tuning_of(again, run, ["label"])["label"].tuned == 80


def test_a_built_in_scheme_is_tried_under_another_name(db, pages_of, model):
    study = make_study(verification="vera", seats=1)
    simulate(study, agreement=0.5)
    form = {"instructions": "Be strict.", "question": "Is it vague?", "url": model.url}

    pages_of(study).post("figures/modules/is_vague/errors/", **form)

    run = Run.objects.latest("pk")
    assert run.scheme.name == "nlpgenx-edited"
    assert [m.name for m in run.scheme.modules if m not in study.scheme.modules] == ["is_vague"]
    assert len(run.trial_sentences) == study.items.filter(module="is_vague").count()


def test_the_improved_run_is_exported_with_the_studys_weights(judged, try_prompt, tmp_path):
    abandoned, run = try_prompt("Guess."), try_prompt(HINT)
    export = (
        "export_study",
        "--study",
        "posts",
        "--output",
        tmp_path / "set.zip",
        "--run",
        run.name,
    )
    with pytest.raises(CommandError, match="has not labelled the whole corpus"):
        judged.nlpgen(*export)
    delete_run(abandoned, None)
    finished(run)

    judged.nlpgen(*export)

    assert verify_export(tmp_path / "set.zip").differences == []
    with ZipFile(tmp_path / "set.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    audited, labels = (
        pd.read_csv(io.BytesIO(files[n])) for n in ("audited.csv", "improved_labels.csv")
    )
    both = audited.merge(labels, on="paper")
    accuracy = both["weight"] @ (both["label"] == both["audited_answer"]) / 900
    written = json.loads(files["comparison.json"])["runs"][run.name]["label"]
    live = judged.nlpgen(
        "compare_runs", "--study", "posts", "--runs", f"posts,{run}", "--format", "json"
    )
    assert written["accuracy"] == pytest.approx(accuracy)
    assert written == json.loads(live)["runs"][run.name]["label"]
    assert HINT in files["improved/prompts/label.md"].decode()
    methods = files["methods.md"].decode()
    assert "2 further runs against these answers: “posts try 1” and “posts try 2”" in methods
    assert "tuned: the prompt was written after people judged 80" in methods

    for changed, old, new, found in (
        ("improved_labels.csv", ",rude,", ",kind,", "in comparison.json, but"),
        ("comparison.json", '"tuned": true', '"tuned": false', "tuned is False"),
        ("improved/scheme.json", HINT, "Guess.", "is not the scheme"),
        ("improved/prompts/label.md", HINT, "Guess.", "is not the prompt"),
    ):
        with ZipFile(tmp_path / "changed.zip", "w") as archive:
            for name, content in files.items():
                edited = content.replace(old.encode(), new.encode())
                archive.writestr(name, edited if name == changed else content)
        assert found in " ".join(verify_export(tmp_path / "changed.zip").differences)


@pytest.mark.parametrize(("every", "is_scored"), [(25, True), (3, False)])
def test_an_export_treats_failed_items_as_the_page_does(
    judged, try_prompt, model, tmp_path, every, is_scored
):
    respond, texts = model.respond, judged.table.query("id in @judged.drawn")["text"][::every]
    model.respond = lambda call: (
        completion("", "content_filter") if call.prompt.endswith(tuple(texts)) else respond(call)
    )
    run = finished(try_prompt(HINT))

    judged.nlpgen("export_study", "--study", "posts", "--run", run, "--output", tmp_path / "a.zip")

    live = judged.nlpgen(
        "compare_runs", "--study", "posts", "--runs", f"posts,{run}", "--format", "json"
    )
    with ZipFile(tmp_path / "a.zip") as archive:
        written = json.loads(archive.read("comparison.json"))["runs"]
        assert (b"4 unanswered items" in archive.read("tables/comparison.tex")) == is_scored
    assert written == json.loads(live)["runs"]
    assert (written[run.name]["label"]["macro_f1"] is not None) == is_scored


def test_a_fresh_sample_warns_where_most_of_a_rare_answer_was_left_out(audit):
    audit.table["model"] = ["kind"] * 6 + ["rude"] * 894
    pilot = audit.load().draw("balanced", 8).study
    fresh = confirm_afresh(pilot, pilot.run, "label")
    assign(fresh, "independent", accounts("bo"))
    simulate(fresh)

    report = audit.nlpgen("report", "--study", fresh.name, "--format", "json")

    assert "from 2 of the run’s 6 texts where the model said “kind”" in str(json.loads(report))


def test_a_try_can_drop_the_reasoning_effort_of_the_run_before(judged, pages_of, model):
    pages, place = pages_of(judged.study), "figures/modules/label/errors/"
    form = {"instructions": HINT, "question": "Kind?", "url": model.url}
    pages.post(place, reasoning_effort="high", **form)
    first = Run.objects.latest("pk")

    assert 'value="high" selected' in pages.get(place, like=first.pk).text
    pages.post(f"{place}?like={first.pk}", reasoning_effort="", **form)
    assert Run.objects.latest("pk").settings["reasoning_effort"] == ""


def test_the_runs_own_later_study_carries_the_mark(judged, try_prompt, pages_of, tmp_path):
    run = finished(try_prompt(HINT))
    again = make_study(run, "again", independent="bo", design="random", size=900, seats=1)
    simulate(again)

    judged.nlpgen("export_study", "--study", "again", "--output", tmp_path / "set.zip")

    assert "written after people judged 80 of the items" in pages_of(again).get("figures/").text
    assert "run is tuned" in pages_of(again).get("figures/anchoring/").text
    assert "Tuned" not in pages_of(judged.study).get("figures/").text
    assert verify_export(tmp_path / "set.zip").differences == []
    with ZipFile(tmp_path / "set.zip") as archive:
        for name in ("README.md", "methods.md", "tables/scores-independent.tex"):
            assert "tuned" in archive.read(name).decode().lower(), name


def test_a_model_trained_on_an_earlier_study_leaks_into_one_that_shares_texts(judged):
    run = judged.study.run
    again = make_study(run, "again", independent="bo", design="random", size=900, seats=1)
    simulate(again)
    run.engine = "trained"

    for settings, leaked in (
        ({"learnt_from_study": "posts"}, 80),
        ({"learnt_from": "the study “posts” (audited answers)"}, 80),  # The first release's.
        ({"learnt_from": "the run “like study “posts” (rule baseline)"}, 0),
    ):
        run.settings = settings
        assert tuning_of(again, run, ["label"])["label"] == Tuning(leaked=leaked)


def test_a_built_in_prompt_is_not_tuned_by_being_stored_late(db):
    simulate(study := make_study(verification="vera", seats=1))
    SchemeVersion.objects.update(created_at=timezone.now())

    assert tuning_of(study, study.run, ["is_vague"])["is_vague"] == Tuning()


def test_a_try_with_no_results_yet_breaks_no_page(judged, pages_of, model):
    pages = pages_of(judged.study)
    pages.post("figures/modules/label/errors/", instructions=HINT, question="Kind?", url=model.url)
    run = Run.objects.latest("pk")

    assert "comparison" in pages.get("figures/compare/").context
    resume(run, None, queued=True)
    assert "0</b> of 900" in pages.get(f"figures/modules/label/tries/{run.pk}/").text


@pytest.mark.parametrize("answered", [0, 0.5])
def test_a_try_says_first_how_many_items_it_failed(judged, try_prompt, model, pages_of, answered):
    respond = model.respond
    model.respond = lambda call: (
        respond(call)
        if zlib.crc32(call.prompt.encode()) / 2**32 < answered
        else completion("", "content_filter")
    )
    run = try_prompt(HINT)

    page = pages_of(judged.study).get(f"figures/modules/label/tries/{run.pk}/")

    failed = run.results.filter(is_complete=False).count()
    assert f"no answer for {failed} of the 80" in page.context["verdict"]
    assert "none of the 0" not in page.context["verdict"]
    assert page.context["found"].change.macro_f1.value is None
    assert ("Label the whole corpus" in page.text) == bool(answered)
    assert 'value="resume" class="primary"' not in page.text
    compared = pages_of(judged.study).get("figures/compare/")
    assert f"failed or not reached {failed} of 80" in compared.text
    assert "answer from people" not in page.text + compared.text


def test_a_try_without_prices_projects_its_calls(judged, try_prompt, pages_of):
    run = try_prompt(HINT)

    page = pages_of(judged.study).get(f"figures/modules/label/tries/{run.pk}/").text

    assert "take about 1,800 calls, 198,000 tokens" in page
    assert "Give prices" in page


@pytest.mark.parametrize(
    ("given", "price"),
    [
        ({"input_price": 3}, 3),
        ({"same_prices": "on"}, 1),
        ({"input_price": "", "output_price": ""}, None),
    ],
)
def test_another_model_does_not_inherit_prices_unasked(judged, pages_of, model, given, price):
    pages, place = pages_of(judged.study), "figures/modules/label/errors/"
    form = {"instructions": HINT, "question": "Kind?", "url": model.url, "model": MODEL}
    form |= {"input_price": 1, "output_price": 2}
    pages.post(place, **form)
    pages.post(place, **form)
    model.listing = lambda: web.json_response({"data": [{"id": "larger"}]})
    form["model"] = "larger"

    assert "prices are still those of stand-in" in pages.post(place, **form).text
    assert Run.objects.filter(is_trial=True).count() == 2
    pages.post(place, **form | given)
    work_on(run := Run.objects.latest("pk"))

    assert run.settings["input_price"] == price
    table = pages.get("figures/compare/").context["table"]
    shown = dict(zip(table.header, table.rows[-1], strict=True))
    cost = price and money(160 * (100 * price + 10 * 2) / 1e6)
    assert (shown["Model"], shown.get("Cost")) == ("larger", cost)
    assert ",larger," in pages.csv("figures/compare/download.csv")


def test_an_earlier_key_is_reused_only_at_its_own_address(judged, pages_of, model):
    pages, place = pages_of(judged.study), "figures/modules/label/errors/"
    form = {"instructions": HINT, "question": "Kind?"}
    assert "reuse the key" not in pages.get(place).text
    model.key = "first-secret"
    pages.post(place, url=model.url, key=model.key, **form)

    assert "reuse the key of “posts try 1”" in pages.get(place).text
    pages.post(place, url=model.url, **form)
    assert kept_key(Run.objects.get(name="posts try 2")) == (model.url, model.key)

    with ModelServer(model.respond, key=model.key) as other:
        pages.post(place, url=other.url, **form)
        assert not Run.objects.filter(name="posts try 3").exists()
        other.key = ""
        pages.post(place, url=other.url, **form | {"question": "Nice?"})
        work_on(Run.objects.get(name="posts try 3"))
    assert other.calls
    assert not any(model.key in str(call.headers) for call in other.calls)


def test_a_lapsed_seats_comment_is_not_shown(judged):
    Judgement.objects.update(comment="It only sounds nice.")
    row = current_figures(judged.study).tables.items[0]
    assert cases_of([(row, None)], [])[0].comments

    Assignment.objects.filter(item=row.id).update(is_lapsed=True)

    assert cases_of([(row, None)], [])[0].comments == []


def test_a_try_never_becomes_current_where_no_version_was_chosen(judged, try_prompt):
    SchemeVersion.objects.update(chosen_at=None)
    before = current_version("posts")

    try_prompt(HINT)

    assert current_version("posts") == before


@pytest.mark.parametrize("kind", ["text", "conditional"])
def test_round_the_loop_on_nlpgenx(db, pages_of, kind):
    study = make_study(make_run(make_corpus(papers=12)), verification="vera", seats=1)
    simulate(study)
    modules = [study.scheme.module(name) for name in study.modules]
    name = next(m.name for m in modules if m.when and m.is_categorical == (kind != "text"))
    pages, place = pages_of(study), f"figures/modules/{name}/"
    form = {"instructions": "Be strict.", "question": "Well?", "input_price": 1, "output_price": 2}

    with ModelServer() as server:
        pages.post(f"{place}errors/", url=server.url, **form)
        work_on(run := Run.objects.latest("pk"))
        page = pages.get(f"{place}tries/{run.pk}/")
        finished(run)

    assert "no answer for" in page.context["verdict"]
    assert ("word for word" in page.context["verdict"]) == (kind == "text")
    assert "The whole corpus would cost about" in page.text
    lacking = len(page.context["found"].score.unanswered)
    [note] = [note for note in page.context["notes"] if "or never asked" in note]
    assert f": {lacking} item" in note
    assert f"kept it from asking {lacking} of them" in page.context["verdict"]
    compared = pages.get("figures/compare/")
    assert "comparison" in compared.context
    assert "No item has an answer from people" not in compared.text
    pages.post(f"{place}tries/{run.pk}/")
    assert Study.objects.latest("pk").modules == [name]
