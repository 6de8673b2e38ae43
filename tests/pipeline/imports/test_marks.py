from pipeline.models import Run
from tests.factories import make_run
from tests.papers import read_rows


def test_a_hybrid_run_stays_marked_through_a_label_table(nlpgen, tmp_path):
    by_rules = ["ref_study", "is_present_tense"]
    Run.objects.filter(pk=make_run().pk).update(settings={"rule_modules": by_rules})
    table = tmp_path / "labels.csv"
    nlpgen("export_labels", "--run", "run", "--output", table)
    assert {row["labelled_by"] for row in read_rows(table)} == {
        "model; rules for ref_study, is_present_tense"
    }
    nlpgen("import_labels", table, "--corpus", "copy", "--run", "copy")
    copy = Run.objects.get(name="copy")
    assert (copy.is_baseline, copy.settings["rule_modules"]) == (False, by_rules)
