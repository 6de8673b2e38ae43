import json
import shutil

import pytest

from pipeline.models import Paper, Run
from pipeline.runs.results import votes_of
from tests.papers import read_rows, write_rows

SENTENCE = "We show that owls hear well."
ROW = {
    "section": "5 Results",
    "section_content": "A whole section. " * 10_000,
    "two_sent_context": SENTENCE,
    "sentence": SENTENCE,
    "about_outcome": True,
    "is_reporting_clause": True,
    "contains_embedded_sentence": True,
    "get_target_sent": "Owls hear well.",
    "is_generalised": True,
    "is_generalised_raw_response": "",
    "is_generalised_logprobs": "[-0.1]",
    "ref_study_population": False,
    "ref_study": False,
    "is_present_tense_main_verb": True,
    "contains_quantification_in_main_clause": False,
    "contains_hedging": False,
    "contains_vague_descriptor": True,
    "is_opinion": "perhaps",
    "final_label": "outdated",
}


def write_passes(folder, *changes):
    for number, change in enumerate(changes, 1):
        row = ROW | {"is_generalised_raw_response": f"Pass {number}."} | change
        name = f"owl-7b_{number}_of_3_20250101_1200_annotation.csv"
        write_rows(folder / name, [list(row), list(row.values())])


@pytest.fixture
def take(nlpgen, tmp_path):
    def imported(path=tmp_path / "run"):
        said = nlpgen("import_labels", path, "--corpus=c", "--run=r", "--format=json")
        nlpgen("export_labels", "--run=r", "--output", tmp_path / "out.csv")
        return json.loads(said), read_rows(tmp_path / "out.csv")

    return imported


@pytest.mark.parametrize("archive", ["", "zip", "gztar"])
def test_passes_are_voted(take, tmp_path, archive):
    path, other_target = tmp_path / "run", {"get_target_sent": "Owls hear."}
    write_passes(path / "ARR/data/12/v1", {"is_generalised": False}, other_target, other_target)
    write_passes(path / "ARR/data/12/v2", {"sentence": "A later version."})
    if archive:
        path = shutil.make_archive(tmp_path / "run", archive, path)
    _, (row,) = take(path)
    assert (row["paper"], row["section"], row["text"]) == ("ARR/12", "results", SENTENCE)
    assert (row["is_generalised"], row["is_generalised_reasoning"]) == ("True", "Pass 2.")
    assert row["get_target_sent"] == "Owls hear well."
    renamed = ("is_present_tense", "quantified", "sentence_embedded", "is_vague")
    assert [row[name] for name in renamed] == ["True", "False", "True", "True"]
    assert row["final_label"] == "gen/bare/generic"
    assert take(path)[0]["already_there"] == 1


@pytest.mark.parametrize(
    ("written", "target"),
    [("Owls do.", "Owls do."), (SENTENCE, "Owls hear well."), ("", "Owls hear well.")],
)
def test_the_target_when_the_first_pass_is_outvoted(take, tmp_path, written, target):
    first = {"is_reporting_clause": False, "get_target_sent": written}
    write_passes(tmp_path / "run/12/v1", first, {}, {})
    assert take()[1][0]["get_target_sent"] == target


def test_an_empty_cell_does_not_vote_and_a_tie_goes_to_the_earliest(take, tmp_path):
    write_passes(tmp_path / "run/12/v1", {"is_generalised": ""}, {"is_generalised": False}, {})
    assert take()[1][0]["final_label"] == "non-gen"
    run = Run.objects.get()
    (votes,) = votes_of(run, [run.results.get().sentence_id]).values()
    assert votes["is_generalised"].is_tie
    assert [each.answer for each in votes["is_generalised"].passes] == [None, False, True]


def test_a_bad_paper_is_reported_and_the_rest_go_in(take, tmp_path):
    write_passes(tmp_path / "run/ARR/1/v1", {}, {"ref_study": "maybe"}, {})
    write_passes(tmp_path / "run/ARR/2/v1", {}, {})
    summary, _ = take()
    assert "2_of_3_20250101_1200_annotation.csv, row 2: “maybe”" in summary["refused"][0]
    assert summary["notes"] == ["In 1 paper a pass is missing; the rest voted."]
    assert Paper.objects.get().name == "ARR/2"


def test_pass_files_need_no_section(take, tmp_path):
    row = {column: cell for column, cell in ROW.items() if column != "section"}
    write_rows(tmp_path / "run/owls/m_1_of_1_annotation.csv", [list(row), list(row.values())])
    _, (row,) = take()
    assert (row["paper"], row["final_label"]) == ("owls", "gen/bare/generic")
