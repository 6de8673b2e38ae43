"""Items with fields, wherever a study shows them."""

import csv
import io
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.imports.workbooks.columns import input_headings
from annotation.models import Item, Study
from annotation.onboarding.practice import set_practice
from annotation.reports.scoring import _other_run
from annotation.studies.blindness import record_sent, spoiled
from nlpgen_site.errors import Refusal
from pipeline.schemes.loading import from_files, validated
from tests.annotation.imports.test_workbooks import Book
from tests.annotation.onboarding.test_practice import upload
from tests.factories import batch_of, judge, make_run, simulate
from tests.pairs import make_pairs, pair_scheme, pair_study

CODE = "    if ready:\n        go()"
ROWS = [("Why?", CODE, "**No** <i>never</i>."), ("Why?", CODE, "لا أعرف السبب")]


@pytest.fixture
def study(db):
    return pair_study(ROWS, reasoning="It is *tidier*.", seats=1, verification="vera")


def typed(prompt, first, second):
    texts = {"shown_prompt": prompt, "shown_response1": first, "shown_response2": second}
    return texts | {"answer": "1", "explanation": "It is tidier."}


def test_verifying_a_pair_exposes_no_other_that_shares_its_question(study):
    batch, (seen, other) = batch_of("vera", "better"), study.items.order_by("pk")
    record_sent(batch, [seen])
    account = batch.participant.account_id
    assert list(spoiled(Item.objects.all(), account, study.scheme, "better")) == [seen]
    assert seen.fingerprint != other.fingerprint


def test_the_pis_pages_show_each_field_in_its_format(study, pi_client):
    item = study.items.order_by("pk").first()
    judge(item.assignments.get(), False, correction="2")
    for name, *args in (
        ("ruling", study.pk, item.pk),
        ("item", study.pk, item.pk),
        ("run_sentence", study.run_id, item.sentence_id),
    ):
        page = pi_client.get(reverse(name, args=args)).text
        assert "<strong>No</strong> &lt;i&gt;never" in page
        assert "<em>tidier</em>" in page
        assert page.count('class="text compared"') == 2
    assert "<strong>No</strong>" in pi_client.get(item.sentence.paper.get_absolute_url()).text
    for listing in ("adjudication/", "items/"):
        assert "\nResponse 2: **No**" in pi_client.get(study.get_absolute_url() + listing).text


def test_a_workbook_has_captions_indentation_and_direction(study, nlpgen, tmp_path):
    nlpgen("export_workbooks", "--study=study", "--output", tmp_path)
    book = Book(next(tmp_path.iterdir()))
    assert book.column("Response 1") == [CODE, CODE]
    orders = {cell.value: cell.alignment.readingOrder for cell in book.cells("Response 2")}
    assert orders == {ROWS[0][2]: 0, ROWS[1][2]: 2}
    book.fill(["Correct", "Correct"])
    book.reverse("Response 2")
    with pytest.raises(CommandError, match="belongs to another ID"):
        nlpgen("import_judgements", book.path, "--study=study")


def test_a_caption_cannot_be_taken_for_another_column():
    declared = pair_scheme().model_dump()
    for field, caption in zip(declared["fields"], ("Comment", "Reply", "reply"), strict=True):
        field["caption"] = caption
    scheme = validated(declared)
    headings = input_headings(scheme, scheme.modules[0])
    assert list(headings.values()) == ["Shown: Comment", "Reply", "reply (response2)"]


def test_the_audited_set_has_a_column_for_each_field(study, nlpgen, tmp_path):
    simulate(study)
    nlpgen("export_study", "--study=study", "--output", tmp_path / "set.zip")
    nlpgen("verify_export", tmp_path / "set.zip")
    with ZipFile(tmp_path / "set.zip") as files:
        for name in ("audited.csv", "items.csv"):
            rows = csv.DictReader(io.StringIO(files.read(name).decode("utf-8-sig")))
            shown = [tuple(row[f"shown_{f.name}"] for f in study.scheme.fields) for row in rows]
            assert shown == ROWS


def test_practice_may_share_a_question_with_the_sample_but_not_a_pair(study, pages_of, client_of):
    pages, new = pages_of(study), "training/practice/new/better/"
    prompt, first, second = ROWS[0]
    for sampled in (typed(prompt, first, second), typed(prompt, second, first)):
        assert "That item is in the sample" in pages.post(new, **sampled).text
    assert "It needs text in “" in pages.post(new, **typed("", "", "")).text
    pages.post(new, **typed(prompt, CODE.replace("\n", "\r\n"), "Perhaps."))
    pages.post(new, **typed("How?", CODE, "Perhaps."))
    stored = [item.inputs for item in study.practice_items.order_by("pk")]
    assert stored[0] == {"prompt": prompt, "response1": CODE, "response2": "Perhaps."}

    download = pages.client.get(reverse("download_practice", args=[study.pk]))
    table = b"".join(download.streaming_content).decode("utf-8-sig")
    study.practice_items.all().delete()
    assert "Added 2 practice items" in upload(pages, table).text
    assert [item.inputs for item in study.practice_items.order_by("pk")] == stored

    set_practice(Study.objects.get(), True, None, None)
    batch = batch_of("vera", "better")
    screen = client_of(batch.participant.account).get(reverse("batch_practice", args=[batch.pk]))
    shown = screen.context["config"]["item"]["inputs"]
    assert [one["title"] for one in shown] == ["Prompt", "Response 1", "Response 2"]


def test_the_manuals_scheme_loads_with_practice():
    manual = (Path(__file__).parents[3] / "docs/fields.md").read_text("utf-8")
    files = {"scheme.toml": re.search(r"```toml\n(.*?)```", manual, re.S)[1]}
    item = '[[practice]]\nmodule = "better"\nanswer = "1"\nexplanation = "So."\nfields = '
    scheme = from_files(files | {"practice.toml": item + '{ left = "A", right = "B" }'})
    assert scheme.practice_inputs(scheme.practice[0]) == {"prompt": "", "left": "A", "right": "B"}
    with pytest.raises(Refusal, match="item 1: The scheme has no field “middle”"):
        from_files(files | {"practice.toml": item + '{ middle = "A" }'})


def test_a_run_that_read_a_pair_the_other_way_round_was_asked_something_else(study):
    rows = [ROWS[0], (ROWS[1][0], ROWS[1][2], ROWS[1][1])]
    corpus = make_pairs(rows, name="mirrored")
    other = make_run(corpus, "other", pair_scheme(), answer=lambda *_: {"better": "1"})
    assert _other_run(study, other, study.modules).other_inputs == {("better", "pair-1", 0)}
