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


def by_coder(*lines):
    """A line for each coder and a character for each unit, with a dot where it was not rated."""
    return [
        (unit, f"coder {coder}", value)
        for coder, line in enumerate(lines)
        for unit, value in enumerate(line)
        if value != "."
    ]


def by_count(text):
    """A word for each subject, with a digit for each category: how many raters chose it."""
    subjects = [
        "".join(c * int(n) for c, n in zip("abcde", word, strict=True)) for word in text.split()
    ]
    return by_coder(*zip(*subjects, strict=True))


TABLES = {
    # Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: 4 observers and 12 units.
    "krippendorff": by_coder("123321412...", "1233224125.3", ".3332342251.", "12332441251."),
    # Hayes and Krippendorff (2007), Answering the Call for a Standard Reliability Measure.
    "hayes": by_coder(
        "112.001122.01311211000201001111223222221",
        "1130000.21102311121000302102111122222221",
        "203000222100221123001.30.1012202.2232.21",
        ".13....0.10022...31.103021122..122...12.",
        "2..0001.2....3112..0.0..2.0..20.2.2222.1",
    ),
    # Fleiss (1971), Measuring Nominal Scale Agreement Among Many Raters: 30 patients, 6 raters.
    "fleiss": by_count(
        "00060 03003 01401 00006 03030 20400 00402 20310 20040 00006 "
        "10050 11040 03300 10050 02031 00501 30012 51000 02040 10203 "
        "00006 01050 02013 20040 10041 05010 40002 02040 10500 00006"
    ),
}


@pytest.mark.parametrize(
    ("name", "level", "key", "published"),
    [
        ("krippendorff", "nominal", "alpha", "0.743"),
        ("krippendorff", "ordinal", "alpha", "0.815"),
        ("krippendorff", "interval", "alpha", "0.849"),
        ("krippendorff", "ratio", "alpha", "0.797"),
        ("hayes", "ordinal", "alpha", "0.7598"),
        ("fleiss", "nominal", "fleiss_kappa", "0.430"),
    ],
)
def test_agreement_gives_the_published_value(name, level, key, published, nlpgen, tmp_path):
    table = tmp_path / "ratings.csv"
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("item", "annotator", "value"), *TABLES[name]])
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
