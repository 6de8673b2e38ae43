import io
import shutil
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from lxml import html

from pipeline.models import Run, SchemeVersion
from pipeline.scheme_store import add_scheme, current_version, scheme_names, store
from pipeline.schemes.files import files_at, zip_files, zipped
from pipeline.schemes.loading import builtin, from_files
from pipeline.schemes.writing import to_files
from tests.factories import make_run

NAME, PAGE = "review-comments", "/schemes/review-comments/"
QUESTION = "Does this comment find fault with the paper?"


def question_of(scheme):
    return scheme.modules[0].question


def upload(client, files):
    file = SimpleUploadedFile("mine.zip", zipped(files, "mine"))
    return client.post("/schemes/", {"file": file}, follow=True)


def downloaded(client, url):
    return zip_files(io.BytesIO(client.get(url).getvalue()), "download")


def wording_at(client, url):
    """What a browser would send, which has CRLF in its text areas."""
    fields = html.fromstring(client.get(url).text).forms[-1].fields
    return {name: (value or "").replace("\n", "\r\n") for name, value in fields.items()}


def test_an_edit_is_a_new_version_and_old_runs_keep_theirs(nlpgen, folder, edit, tmp_path):
    assert "has no mistakes: 3 modules and 3 labels" in nlpgen("scheme", "check", folder)
    assert NAME not in scheme_names()
    assert nlpgen("scheme", "add", folder) == "New runs use review-comments (version 1).\n"
    assert "is unchanged" in nlpgen("scheme", "add", folder)
    make_run(scheme=NAME)
    assert "(version 2)" in nlpgen("scheme", "add", edit(QUESTION, "Is it harsh?"))
    assert question_of(current_version(NAME).scheme) == "Is it harsh?"
    assert question_of(Run.objects.get().scheme) == QUESTION

    nlpgen("scheme", "export", NAME, "--number=1", "--output", tmp_path / "old.zip")
    nlpgen("scheme", "add", tmp_path / "old.zip")
    assert "review-comments (version 1): Comments in peer reviews" in nlpgen("scheme", "list")
    with pytest.raises(CommandError, match="uses review-comments, so it is kept"):
        nlpgen("scheme", "delete", NAME)
    with pytest.raises(CommandError, match="already exists"):
        nlpgen("scheme", "export", NAME, "--output", folder)


def test_a_version_that_came_with_a_run_does_not_become_current(nlpgen, folder, edit):
    nlpgen("scheme", "add", folder)
    assert store(from_files(files_at(edit(QUESTION, "Theirs?")))).version == 2
    assert current_version(NAME).version == 1


def test_the_scheme_option_takes_a_folder_or_a_zip(nlpgen, folder, edit, tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("text,criticises,topic,severity\nA typo.,yes,Presentation,small\nGood.,no,,\n")
    nlpgen("import_labels", table, "--corpus=c", "--run=r", "--scheme", folder)
    labels = Run.objects.get().results.values_list("label", flat=True)
    assert sorted(labels) == ["mendable", "no fault"]
    packed = shutil.make_archive(tmp_path / "s", "zip", edit(QUESTION, "Is it harsh?"))
    nlpgen("draw_sample", "--corpus=c", "--study=s", "--scheme", packed)
    assert current_version(NAME).version == 2
    assert current_version(NAME).study_set.get().name == "s"
    with pytest.raises(CommandError, match="There is no folder or zip"):
        nlpgen("draw_sample", "--corpus=c", "--study=t", "--scheme", tmp_path / "none")


def test_a_built_in_scheme_is_a_start_once_it_is_renamed(pi_client):
    files = dict(downloaded(pi_client, "/schemes/zoning/download/"))
    assert "Nothing differs" in upload(pi_client, files).text
    files["prompts/zone.md"] = "Choose <b>well</b>."
    assert "is built in and cannot be changed" in upload(pi_client, files).text
    files["scheme.toml"] = files["scheme.toml"].replace('"zoning"', '"zones"')
    page = upload(pi_client, files)
    assert page.redirect_chain == [("/schemes/zones/", 302)]
    assert "Choose &lt;b&gt;well" in page.text
    assert current_version("zones").scheme.practice == builtin("zoning").practice
    pi_client.post("/schemes/zones/delete/")
    assert "zones" not in scheme_names()


def test_an_upload_with_a_mistake_stores_nothing(pi_client, edit):
    page = upload(pi_client, files_at(edit('topic = "credit"', 'topic = "fame"')))
    assert "scheme.toml: a path to mendable depends on topic = &quot;fame&quot;" in page.text
    assert NAME not in scheme_names()


def test_the_wording_is_edited_in_a_form(pi_client, folder):
    upload(pi_client, files_at(folder))
    run = make_run(scheme=NAME)
    typed = wording_at(pi_client, f"{PAGE}wording/")
    assert "Nothing differs" in pi_client.post(f"{PAGE}wording/", typed, follow=True).text
    reworded = {name: "Harsh?" if value == QUESTION else value for name, value in typed.items()}
    page = pi_client.post(f"{PAGE}wording/", reworded, follow=True)
    assert "Harsh?" in page.text
    assert run.get_absolute_url() in page.text
    assert QUESTION in pi_client.get(f"{PAGE}?version=1").text
    assert from_files(downloaded(pi_client, f"{PAGE}download/?version=1")) == run.scheme
    assert "has changed since you opened" in pi_client.post(f"{PAGE}wording/", typed).text
    assert SchemeVersion.objects.filter(name=NAME).count() == 2


def test_rewording_a_built_in_scheme_makes_a_copy(pi_client):
    url = "/schemes/nlpgenx/wording/"
    typed = wording_at(pi_client, url)
    assert "already a scheme called" in pi_client.post(url, typed | {"name": "zoning"}).text
    assert pi_client.post(url, typed).url == "/schemes/my-nlpgenx/"
    assert current_version("my-nlpgenx").scheme.modules == builtin("nlpgenx").modules


def test_a_dry_run_reads_a_scheme_and_does_not_add_it(nlpgen, folder, edit, tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("text,criticises,topic,severity\nA typo.,yes,writing,small\nGood.,no,,\n")
    line = ("import_labels", table, "--corpus=c", "--run=r", "--scheme")
    assert "would add 2 labelled texts to" in nlpgen(*line, folder, "--dry-run")
    assert not SchemeVersion.objects.exists()
    nlpgen(*line, folder)
    assert "Already there: 2" in nlpgen(*line, edit(QUESTION, "Is it harsh?"), "--dry-run")
    assert SchemeVersion.objects.count() == 1


RELEASED_DIGESTS = {
    "five-dimensions": "c020a4ba125efe72652beacc8a846a1a480c20a706c895a660a8de8765ba9f99",
    "nlpgenx": "6df17a779c8e255423164e7eb3f5f4fa127307e26912f15144568995b8bae913",
    "nlpgenx-framed": "822b86d01f8f5c9118457a80c956e6214bc004453652d53c65a7b896ded2b616",
    "review-comments": "e9dcfc4431b87fa6e34a04116bbb71568816adac5be4227a94571cfc7069cfeb",
    "zoning": "32dc56b7b0114be8bddd246e41e4e4e28359d01aba9d81f3c3c37cc13ffa24bf",
}


def test_released_schemes_keep_their_digests(nlpgen):
    """If a new key breaks this, leave the key out of the dump at its default."""
    nlpgen("scheme", "add", Path(__file__).parents[2] / "kept/format-1/scheme.zip")
    assert {name: current_version(name).digest for name in RELEASED_DIGESTS} == RELEASED_DIGESTS


CLAIM, EDITED = "results compare with theirs", "An edited copy of nlpgenx."


def edited_copy(**declared):
    files = dict(to_files(builtin("nlpgenx").model_copy(update={"name": "mine", **declared})))
    return files | {"prompts/is_vague.md": "Say yes."}


def test_a_copy_claims_to_compare_with_the_paper_only_until_it_is_edited(pi_client):
    typed = wording_at(pi_client, "/schemes/nlpgenx/wording/")
    assert CLAIM in pi_client.post("/schemes/nlpgenx/wording/", typed, follow=True).text
    url = "/schemes/my-nlpgenx/wording/"
    page = pi_client.post(url, wording_at(pi_client, url) | {"question_3": "Is it?"}, follow=True)
    assert EDITED in page.text and CLAIM not in page.text
    assert CLAIM not in downloaded(pi_client, "/schemes/my-nlpgenx/download/")["scheme.toml"]


@pytest.mark.parametrize(
    "files",
    [
        edited_copy(),
        {"scheme.toml": 'extends = "nlpgenx"\nname = "mine"\nsections = ["abstract"]'},
    ],
)
def test_an_edited_upload_loses_the_claim(pi_client, files):
    assert EDITED in upload(pi_client, files).text
    assert CLAIM not in current_version("mine").definition
    assert "Nothing differs" in upload(pi_client, files).text


def test_a_summary_of_ones_own_stands(db):
    assert add_scheme(from_files(edited_copy(summary="Ours.")), None)[0].summary == "Ours."


def test_a_stored_copy_keeps_its_version_and_is_shown_without_the_claim(pi_client):
    stored = store(from_files(edited_copy()))
    assert add_scheme(from_files(edited_copy()), None)[0] == stored
    run = make_run(scheme="mine")
    for url in ("/schemes/mine/", f"{run.get_absolute_url()}settings/", "/schemes/", "/runs/new/"):
        text = pi_client.get(url).text
        assert EDITED in text
        assert text.count(CLAIM) == ("nlpgenx-framed" in text)


def test_a_stored_copy_is_edited_and_handed_out_without_the_claim(pi_client, nlpgen, tmp_path):
    store(from_files(edited_copy()))
    nlpgen("scheme", "export", "mine", f"--output={tmp_path / 'mine'}")
    for text in (
        pi_client.get("/schemes/mine/wording/").text,
        downloaded(pi_client, "/schemes/mine/download/")["scheme.toml"],
        (tmp_path / "mine" / "scheme.toml").read_text(),
    ):
        assert EDITED in text and CLAIM not in text
