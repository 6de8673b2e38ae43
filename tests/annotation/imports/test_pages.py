import io
from zipfile import ZipFile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Judgement, Study
from nlpgen_site.models import Job
from tests.factories import accounts, batch_of, judge, make_run, make_study

TABLE = b"protocol,module,paper,index,annotator,value\nverification,about_outcome,p0,0,ann,True\n"


@pytest.fixture
def study(db):
    return make_study(verification="ann bob", seats=2, size=4, modules=["about_outcome"])


@pytest.fixture
def tab(study):
    return f"/studies/{study.pk}/export/"


@pytest.fixture
def finished(pi_client, finish_jobs):
    """Posts a form, and gives the page of the job that it started."""

    def post(url, **data):
        job_page = pi_client.post(url, data).url
        finish_jobs()
        return pi_client.get(job_page).text

    return post


def download(client):
    response = client.get(f"/jobs/{Job.objects.latest('pk').pk}/download/")
    return b"".join(response.streaming_content)


def test_the_audited_set_is_a_job(study, tab, pi_client, finished):
    assert "8 answers are still to come" in pi_client.get(tab).text
    judge(batch_of("ann", "about_outcome").assignments.first(), True)
    assert "Download study-audited-set.zip" in finished(tab, names="on")
    assert b",ann,True," in ZipFile(io.BytesIO(download(pi_client))).read("judgements.csv")
    assert "Export the audited set of “study”" in pi_client.get(tab).text


def test_single_files(study, tab, pi_client):
    judge(batch_of("ann", "about_outcome").assignments.first(), False, comment="=odd")
    table = b"".join(pi_client.get(f"{tab}judgements.csv").streaming_content)
    assert b",ann,False,,1,2,False,'=odd," in table
    assert pi_client.get(f"{tab}report.json").json()["seats_filled"] == 1
    assert "about_outcome" in pi_client.get(f"{tab}report.txt").text


def test_annotators_get_none_of_it(tab, client_of):
    client = client_of(accounts("ann")[0])
    for ending in ("", "judgements.csv", "report.json", "report.txt", "workbooks/", "upload/"):
        assert client.post(tab + ending).status_code == 403


def test_workbooks_go_out_and_come_back_with_a_conflict(study, tab, pi_client, finished):
    assert "Wrote 1 workbook." in finished(f"{tab}workbooks/", annotator="ann")
    handed_out = ZipFile(io.BytesIO(download(pi_client)))
    [name] = handed_out.namelist()
    assert name.startswith("ann/ann-verification-about_outcome")
    workbook, sent_back = openpyxl.load_workbook(handed_out.open(name)), io.BytesIO()
    for cell in workbook["Items"]["F"][1:]:
        cell.value = "Correct"
    with ZipFile(sent_back, "w") as archive, archive.open(name, "w") as member:
        workbook.save(member)
    judge(batch_of("ann", "about_outcome").assignments.first(), False)

    page = finished(f"{tab}upload/", uploads=SimpleUploadedFile("back.zip", sent_back.getvalue()))
    assert "Added 3 judgements" in page
    assert "1 conflict</h2>" in page
    page = finished(f"/jobs/{Job.objects.latest('pk').pk}/conflicts/", overwrite="")
    assert "Batches handed in: 1." in page
    assert [j.value for j in Judgement.objects.filter(is_current=True)] == [True] * 4


def test_a_bad_upload_says_why(tab, pi_client, finished):
    empty = pi_client.post(f"{tab}upload/", {"uploads": SimpleUploadedFile("j.csv", b"")})
    assert "j.csv is empty." in empty.text
    bad = SimpleUploadedFile("j.csv", TABLE.replace(b"p0", b"p9"))
    assert "j.csv, row 2: “corpus” has no sentence 0 of “p9”" in finished(
        f"{tab}upload/", uploads=bad
    )


def test_a_study_is_made_from_a_table_with_other_headings(pi_client, finished):
    assert "there is no run yet" in pi_client.get("/studies/import/").text
    table = SimpleUploadedFile("j.csv", TABLE.replace(b"annotator", b"rater"))
    form = {"name": "old audit", "run": make_run().pk, "uploads": table, "simulated": "on"}
    matching = pi_client.post("/studies/import/", form).url
    same = {name: name for name in ("protocol", "module", "paper", "index", "value")}
    assert "Added 1 judgement to “old audit”" in finished(matching, annotator="rater", **same)
    assert Study.objects.get().is_simulated
    again = pi_client.post(
        "/studies/import/", form | {"uploads": SimpleUploadedFile("j.csv", TABLE)}
    )
    assert "already a study" in again.text


def test_a_table_is_read_in_the_chosen_encoding(db, finished):
    file = SimpleUploadedFile("a.csv", TABLE.decode().replace("ann,", "Inès,").encode("mac-roman"))
    given = {"name": "S", "run": make_run().pk, "uploads": file, "encoding": "mac-roman"}
    assert "read as Mac Roman: “Inès”" in finished(reverse("import_study"), **given)
