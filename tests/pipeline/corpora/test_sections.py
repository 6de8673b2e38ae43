"""Warnings, sections set by hand, and papers that the first release stored."""

import json

import pytest
from django.core.management import CommandError
from django.urls import reverse

from nlpgen_site.models import AuditEntry
from pipeline.corpora.counts import section_counts
from pipeline.corpora.locks import turn_at
from pipeline.corpora.sectioning import change_keywords, set_section
from pipeline.models import Corpus, Paper
from pipeline.readers import formats
from tests.factories import make_run
from tests.papers import MEDLINE, read_rows, tei, write

JOURNAL = tei(
    ("", "", "<p>Owls are birds.</p>"),
    ("1", "Findings", ""),
    ("1.1", "Hearing", "<p>They heard.</p>"),
    ("1.2", "Sight", "<p>They saw.</p>"),
    ("2", "Discussion", "<p>Owls hear well.</p>"),
)
AS_READ = ["abstract", "introduction", "other", "other", "discussion"]
MENDED = ["abstract", "introduction", "results", "results", "discussion"]
FINDINGS, UNHEADED = "2.1", "1.0"
NO_RESULTS = "No results section was found."


@pytest.fixture
def take(nlpgen, tmp_path):
    def imported(content=JOURNAL, name="owls.xml", *options):
        return nlpgen("import_papers", write(tmp_path / name, content), "--corpus=c", *options)

    return imported


@pytest.fixture
def paper(take):
    take()
    return Paper.objects.get()


def sections(paper):
    return list(paper.sentences.order_by("index").values_list("section", flat=True))


def test_warnings_are_said_and_kept(take, pi_client, monkeypatch):
    read = formats.read_tei

    def read_badly(*arguments):
        document = read(*arguments)
        document.warnings.append("3 <glyphs> could not be read.")
        return document

    take(MEDLINE, "pubmed.txt")
    monkeypatch.setattr(formats, "read_tei", read_badly)
    assert f"Warning for owls: 3 <glyphs> could not be read. {NO_RESULTS}" in take()
    paper = Paper.objects.get(name="owls")
    listed = pi_client.get(f"{paper.corpus.get_absolute_url()}?warnings")
    assert list(listed.context["page"]) == [paper]
    for page in (listed, pi_client.get(paper.get_absolute_url())):
        assert "3 &lt;glyphs&gt; could not be read." in page.text
        assert NO_RESULTS in page.text
    change_keywords(paper.corpus, {"findings": "results"}, None)
    paper.refresh_from_db()
    assert paper.warnings == ["3 <glyphs> could not be read."]


def test_a_section_is_set_by_hand_and_undone(paper, pi_client):
    url, run = reverse("set_section", args=[paper.pk]), make_run(paper.corpus)
    labelled, revision = run.results.count(), run.revision
    assert (sections(paper), section_counts(Corpus.objects.get())["results"]) == (AS_READ, 0)

    page = pi_client.post(url, {"heading": FINDINGS, "section": "results"}, follow=True).text
    assert "2 sentences changed section." in page
    assert NO_RESULTS not in page
    assert (sections(paper), section_counts(Corpus.objects.get())["results"]) == (MENDED, 2)
    assert AuditEntry.objects.latest("pk").action == "Set “1 Findings” in “owls” to results"
    run.refresh_from_db()
    assert (run.results.count(), run.revision > revision) == (labelled, True)

    assert NO_RESULTS in pi_client.post(url, {"undo": FINDINGS}, follow=True).text
    assert sections(paper) == AS_READ
    assert AuditEntry.objects.latest("pk").action.startswith("Undid")


@pytest.mark.parametrize(
    ("heading", "section", "cause"),
    [("9.1", "results", "no such heading"), (FINDINGS, "", "is not a section")],
)
def test_a_bad_choice_is_refused(paper, pi_client, heading, section, cause):
    fields = {"heading": heading, "section": section}
    assert (
        cause in pi_client.post(reverse("set_section", args=[paper.pk]), fields, follow=True).text
    )
    assert sections(paper) == AS_READ


def test_a_choice_waits_for_an_import(paper, pi_client, finish_jobs):
    fields = {"heading": FINDINGS, "section": "results"}
    with turn_at("c"):
        pi_client.post(reverse("set_section", args=[paper.pk]), fields)
        assert sections(paper) == AS_READ
    finish_jobs()
    assert sections(paper) == MENDED


def test_a_choice_outlasts_keywords_and_travels(paper, nlpgen, tmp_path):
    set_section(paper, FINDINGS, "results", None)
    set_section(paper, UNHEADED, "abstract", None)
    change_keywords(paper.corpus, {"sight": "conclusion"}, None)
    chosen = ["abstract", "abstract", *MENDED[2:]]
    nlpgen("export_sentences", "--corpus=c", "--output", tmp_path / "s.csv")
    assert [row["section"] for row in read_rows(tmp_path / "s.csv")] == chosen

    nlpgen("export_run", "--run", make_run(paper.corpus).name, "--output", tmp_path / "run.zip")
    nlpgen("import_run", tmp_path / "run.zip", "--corpus=copy", "--run=copy")
    copy = Paper.objects.get(corpus__name="copy")
    assert (sections(copy), copy.warnings) == (chosen, ["No introduction section was found."])
    set_section(copy, FINDINGS, None, None)
    set_section(copy, UNHEADED, None, None)
    assert sections(copy) == ["abstract", "introduction", "other", "conclusion", "discussion"]


def test_a_paper_of_the_first_release_stays_as_it_was(paper, take):
    Paper.objects.update(infers_sections=False, missing_sections=None)
    paper.sentences.filter(section="introduction").update(section="other")
    assert change_keywords(paper.corpus, {"bats": "results"}, None) == 0
    assert "This version would put 1 sentence in another section" in take()
    with pytest.raises(CommandError, match=r"different text.*An earlier version stored it"):
        take(JOURNAL.replace("They saw", "Ten saw"))
    assert (sections(paper)[1], Paper.objects.get().warnings) == ("other", [])
    assert set_section(paper, UNHEADED, "introduction", None) == 1
    assert "another section" not in take()


def test_an_export_that_was_stored_as_prose_is_named(take):
    take("PMID and so on.", "pubmed.txt")
    Paper.objects.update(infers_sections=False)
    summary = json.loads(take(MEDLINE, "pubmed.txt", "--format=json"))
    assert (summary["added"], summary["warnings"]) == (2, [])
    assert ["as one paper of prose" in note for note in summary["notes"]] == [True]
