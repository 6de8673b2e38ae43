"""The commands against figures that were published or worked out elsewhere."""

import csv
import json

import pytest

from annotation.models import Study


def leaves(data, path=()):
    for key, value in data.items():
        if isinstance(value, dict):
            yield from leaves(value, (*path, key))
        else:
            yield (*path, key), value


@pytest.mark.parametrize("name", ["replica", "ragged"])
def test_report_equals_the_expected_one(name, nlpgen, shared, pi_client):
    folder = shared / name
    nlpgen("import_labels", folder / "labels.csv", "--corpus", name, "--run", name)
    nlpgen("import_judgements", folder / "judgements.csv", "--study", name, "--run", name)
    found = dict(leaves(json.loads(nlpgen("report", "--study", name, "--format", "json"))))
    expected = dict(leaves(json.loads((folder / "report.json").read_text())))
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-9)
    if name == "replica":  # The model passes on is_generalised, where blind α is 0.065.
        page = pi_client.get(f"{Study.objects.get().get_absolute_url()}figures/stand-in/")
        assert "Passes, but people hardly agree" in page.text


@pytest.mark.parametrize(
    ("file", "level", "key", "published"),
    [
        ("krippendorff-2011", "nominal", "alpha", "0.743"),
        ("krippendorff-2011", "ordinal", "alpha", "0.815"),
        ("krippendorff-2011", "interval", "alpha", "0.849"),
        ("krippendorff-2011", "ratio", "alpha", "0.797"),
        ("hayes-krippendorff-2007", "ordinal", "alpha", "0.7598"),
        ("fleiss-1971", "nominal", "fleiss_kappa", "0.430"),
    ],
)
def test_agreement_gives_the_published_value(file, level, key, published, nlpgen, shared):
    table = shared / "data" / "agreement" / f"{file}.csv"
    found = json.loads(nlpgen("agreement", table, "--level", level, "--format", "json"))
    assert f"{found[key]:.{len(published) - 2}f}" == published


@pytest.mark.parametrize("dataset", ["wax", "mtbench", "cebab_stars"])
def test_the_alternative_annotator_test_gives_the_published_values(
    dataset, nlpgen, shared, tmp_path
):
    folder, table = shared / "data" / "agreement" / "alttest", tmp_path / "ratings.csv"
    people = json.loads((folder / dataset / "human_annotations.json").read_text())
    models = json.loads((folder / dataset / "llm_annotations.json").read_text())
    with (folder / "published.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["dataset"] == dataset]
    found, published = {}, {}
    for row in rows:
        with table.open("w", newline="") as file:
            csv.writer(file).writerow(["item", "annotator", "value"])
            for name, labels in {**people, "llm": models[row["llm"]]}.items():
                csv.writer(file).writerows((item, name, value) for item, value in labels.items())
        level = "interval" if row["scoring"] == "neg_rmse" else "nominal"
        options = ("--model", "llm", "--epsilon", row["epsilon"], "--level", level)
        test = json.loads(nlpgen("agreement", table, *options, "--format", "json"))["alt_test"]
        found[row["llm"]] = f"{test['winning_rate']:.2f}", f"{test['advantage_probability']:.2f}"
        published[row["llm"]] = row["published_winning_rate"], row["published_advantage_prob"]
    assert len(found) == 6
    assert found == published
