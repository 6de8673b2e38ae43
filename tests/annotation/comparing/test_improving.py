import io
import json
from zipfile import ZipFile

import pandas as pd
import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from annotation.comparing.trying import confirm_afresh
from annotation.exports.verifying import verify_export
from annotation.models import Judgement, Study
from annotation.reports.tuning import Tuning, tuning_of
from annotation.studies.assigning import assign
from nlpgen_site.errors import Refusal
from pipeline.models import Run
from pipeline.runs.controls import resume
from pipeline.runs.deleting import delete_run
from pipeline.runs.labelling import work_on
from pipeline.scheme_store import current_version
from tests.annotation.comparing.conftest import HINT
from tests.factories import accounts, make_study, simulate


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


def test_tuned_and_leaked_are_marked_and_a_fresh_sample_is_neither(judged, try_prompt):
    item = judged.study.items.first()
    item.inputs = dict.fromkeys(
        item.inputs, "Thank you so much for wasting my whole afternoon, friend."
    )
    item.save()
    assert tuning_of(judged.study, judged.study.run, "label") == Tuning()

    run = finished(try_prompt(f"{HINT} Take “SO MUCH for wasting my whole afternoon; friend”."))

    assert tuning_of(judged.study, run, "label") == Tuning(tuned=80, leaked=1)
    assert "Leaked: 1 of" in judged.nlpgen("score_run", "--study", "posts", "--run", run.name)
    fresh = confirm_afresh(judged.study, run, "label")
    again = make_study(run, "again", design="random", size=900, seats=1)
    for study in (fresh, again):
        assign(study, "independent", accounts("bo"))
        simulate(study)
    assert tuning_of(fresh, run, "label") == Tuning()
    assert tuning_of(again, run, "label").tuned == 80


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
    assert "tuned: the prompt was written after 80" in methods

    files["improved_labels.csv"] = files["improved_labels.csv"].replace(b",rude,", b",kind,")
    with ZipFile(tmp_path / "changed.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    assert "in comparison.json, but" in " ".join(
        verify_export(tmp_path / "changed.zip").differences
    )
