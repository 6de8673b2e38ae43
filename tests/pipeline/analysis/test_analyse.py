import csv
import json
import shutil
import subprocess
from collections import Counter

import pytest
from django.core.management import CommandError
from pytest import approx

from pipeline.models import Paper, Result
from pipeline.schemes.scheme import Scheme
from tests.factories import make_corpus, make_run, make_study, simulate

BARE, FRAMED = "gen/bare/generic", "gen/framed/non-generic"


@pytest.fixture
def analyse(nlpgen):
    return lambda *more: json.loads(nlpgen("analyse", "--run", "run", "--format", "json", *more))


def scheme_of(**modules):
    asked = {"title": "A module", "question": "?", "instructions": "Say."}
    declared = [{"name": name, **asked, **rest} for name, rest in modules.items()]
    return Scheme(name="own", title="Own", modules=declared)


def test_counts_by_section_venue_and_track(run, analyse):
    found = analyse()
    none = dict.fromkeys(run.scheme.label_names, 0)
    assert found["by_section"] == {
        "abstract": none | {"non-gen": 5, BARE: 1, FRAMED: 1},
        "results": none | {"non-gen": 3, BARE: 7, FRAMED: 2},
    }
    assert found["by_track"]["QA"] == none | {"non-gen": 2, BARE: 2, FRAMED: 2}
    assert (
        found["by_year"]["2018"] == found["by_venue"]["EMNLP"] == none | {"non-gen": 1, FRAMED: 1}
    )
    assert found["shares"]["all"][0]["labels"]["gen/*"]["value"] == approx(11 / 19)
    corpus = found["corpus"]
    assert [corpus[key] for key in ("papers", "taken", "labelled", "incomplete")] == [7, 26, 19, 1]
    # The sentence that failed is not counted as no outcome.
    assert corpus["eligible"]["abstract"]["value"] == approx(7 / 13)


def test_hedging_in_both_directions(run, analyse):
    found = analyse()["attributes"]
    hedging = found["contains_hedging"]
    # 6 of 11 generalisations are hedged, and 1 of the 8 others.
    assert hedging["odds_ratio"] == approx((6 / 5) / (1 / 7))
    assert hedging["labels"][BARE]["prevalence"]["value"] == approx(4 / 8)
    assert hedging["labels"][BARE]["composition"]["value"] == approx(4 / 7)
    assert hedging["venues"]["ACL"]["odds_ratio"] == approx((5 / 5) / (1 / 6))
    assert found["is_vague"]["odds_ratio"] is None


def test_citations_leave_out_papers_without_a_count_or_a_label(run, analyse):
    found = analyse()
    assert {label["rho"] for label in found["citations"]["EMNLP"].values()} == {None}
    acl = found["citations"]["ACL"]
    # By citations, the shares of gen/* rank 1, 2, 4, 3: ρ = 1 − 6 × 2 / (4 × 15).
    assert (acl["gen/*"]["rho"], acl["gen/*"]["p"], acl["gen/*"]["papers"]) == approx((0.8, 0.2, 4))
    assert acl["non-gen"]["rho"] == approx(-0.8)
    assert acl["gen/framed/generic"]["rho"] is None
    # Six of the eight are defined, and the smallest p is the framed share's, 1 − 2 / √5.
    assert acl[FRAMED]["p_holm"] == approx(6 * (1 - 2 / 5**0.5))
    assert found["citation_counts"]["ACL"].items() >= {"median": 7, "missing": 1}.items()


def test_new_metadata_shows_at_once(run, analyse, nlpgen, tmp_path):
    analyse()
    (tmp_path / "more.csv").write_text("paper,citations\np4,41\n")
    nlpgen("import_metadata", tmp_path / "more.csv", "--corpus", "corpus")
    assert analyse()["citations"]["ACL"]["gen/*"]["rho"] == approx(1)


def test_without_metadata_the_text_says_how_to_add_it(run, nlpgen):
    Paper.objects.update(venue="", year=None, track="", citations=None)
    text = nlpgen("analyse", "--run", "run")
    for said in ("No venues.", "No years.", "No tracks.", "No citation counts.", "import_metadata"):
        assert said in text
    assert "8.40" in text


def test_zones_and_their_groups(db, analyse):
    make_run(scheme="zoning")
    found, zones = analyse(), Counter(Result.objects.values_list("label", flat=True))
    assert found["by_section"] == {"results": zones}
    own = found["shares"]["all"][0]["labels"]["basic/own"]
    assert own["count"] == zones["OWN"] + zones["AIM"] + zones["TEXTUAL"]
    assert found["attributes"] == {}


def test_a_scheme_without_a_tree_is_split_by_its_first_choice(db, analyse):
    options = [{"value": "warm"}, {"value": "cold"}]
    scheme = scheme_of(polite={"kind": "yes_no"}, tone={"kind": "choice", "options": options})

    def answer(scheme, sentence, chance):
        return {"tone": "warm" if sentence.index < 3 else "cold", "polite": sentence.index % 2 == 0}

    make_run(make_corpus(papers=1, sentences=7), scheme=scheme, answer=answer)
    found = analyse()
    assert found["by_section"] == {"results": {"warm": 3, "cold": 4}}
    assert found["attributes"]["polite"]["labels"]["warm"]["odds_ratio"]["value"] == 2


def test_a_scheme_of_text_alone_and_an_empty_run_say_so(db, nlpgen, analyse):
    make_run(scheme=scheme_of(gist={"kind": "text"}), name="gists")
    assert "neither labels nor a module with options" in nlpgen("analyse", "--run", "gists")
    make_run(make_corpus("empty", papers=0))
    assert "no results so far" in nlpgen("analyse", "--run", "run")
    assert analyse()["by_section"] == {}


def test_a_studys_figures_stand_beside_the_results(db, analyse, nlpgen):
    study = make_study(size=30, verification="a b c", independent="d e f")
    simulate(study, agreement=0.8)
    report = json.loads(nlpgen("report", "--study", "study", "--format", "json"))
    audit, labels = analyse()["audit"], report["labels"]
    assert audit["reliability"][FRAMED] == labels[FRAMED]["reliability"] < 1
    members = [labels[name] for name in study.scheme.groups["gen/*"] if labels[name]["count"]]
    mean = sum(m["count"] * m["reliability"] for m in members) / sum(m["count"] for m in members)
    assert audit["reliability"]["gen/*"] == approx(mean)
    blind = report["modules"]["is_vague"]["independent"]["accuracy"]
    text = nlpgen("analyse", "--run", "run")
    assert f"Blind agreement of “Vague descriptor”: {blind:.2f}" in text
    assert f"R(L) {mean:.2f}" in text
    assert "Simulated judgements" in text
    with pytest.raises(CommandError, match=r"no study “other”\. It has: study"):
        analyse("--study", "other")


def test_every_table_and_chart_is_saved_whatever_its_names(run, analyse, tmp_path):
    Paper.objects.filter(venue="ACL").update(venue="=A&L_$x^$ 会议/..")
    analyse("--output", tmp_path)
    with (tmp_path / "venues.csv").open(encoding="utf-8") as file:
        row = next(csv.DictReader(file))
    assert (row["Venue"], row["non-gen count"], row["non-gen of"]) == (
        "'=A&L_$x^$ 会议/..",
        "7",
        "17",
    )
    assert float(row["non-gen low"]) < float(row["non-gen"]) == 7 / 17 < float(row["non-gen high"])
    assert {path.stem for path in tmp_path.glob("*.pdf")} == {
        *("sections", "sections-venues", "years", "citations", "citation-counts"),
        *("attribute-contains_hedging", "tracks", "tracks-1-al_x", "tracks-2-emnlp"),
    }
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed, so the LaTeX was not compiled")
    tables = "\\clearpage\n".join(path.read_text("utf-8") for path in tmp_path.glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{tables}\\end{{document}}", "utf-8")
    line = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "too large" not in done.stdout
