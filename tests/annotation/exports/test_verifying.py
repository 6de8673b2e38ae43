"""`format-1.zip` is a simulated study, exported by other code than the present. Keep it so."""

import hashlib
import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from tests.factories import make_study, simulate

FIRST_FORMAT = Path(__file__).parent / "format-1.zip"


def verify(path, *options):
    # A test that does not ask for the database fails on any use of it.
    output = io.StringIO()
    call_command("verify_export", str(path), *options, stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture
def files():
    with ZipFile(FIRST_FORMAT) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def packed(files, tmp_path):
    def pack(rehash=False, folder=""):
        if rehash:
            hashes = {
                n: hashlib.sha256(c).hexdigest() for n, c in files.items() if n != "manifest.json"
            }
            files["manifest.json"] = json.dumps({"format": 1, "sha256": hashes})
        with ZipFile(tmp_path / "set.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(folder + name, content)
        return tmp_path / "set.zip"

    return pack


def failure(path):
    with pytest.raises(CommandError) as caught:
        verify(path)
    return str(caught.value)


def test_the_first_format_still_passes():
    findings = json.loads(verify(FIRST_FORMAT, "--format=json"))
    assert (findings["verified"], findings["differences"]) == (True, [])
    assert findings["figures"] > 1000
    assert "Simulated judgements: no person made them." in findings["notes"]


def test_an_earlier_estimator_passes_and_its_corrected_figures_are_named():
    """The first release made this one. Its second module is right on 95% of the corpus."""
    said = verify(FIRST_FORMAT.with_name("format-1-two-modules.zip"))
    assert said.startswith("Verified")
    assert "2 figures would differ today" in said
    assert "corpus_accuracy was 0.5, and has since been corrected to 0.95 [" in said


def test_it_may_be_unpacked_or_zipped_again(files, packed, tmp_path):
    ZipFile(FIRST_FORMAT).extractall(tmp_path / "set")
    assert verify(tmp_path / "set").startswith("Verified")
    files[".DS_Store"] = b""
    assert verify(packed(folder="set/")).startswith("Verified")


def test_changed_missing_and_added_files_are_named(files, packed):
    files["audited_set.xlsx"] += b" "
    files["extra.txt"] = files.pop("charts/accuracy.pdf")
    assert failure(packed()).splitlines()[1:4] == [
        "extra.txt is not in manifest.json: it was added after the export.",
        "audited_set.xlsx has changed: its SHA-256 is not the one in manifest.json.",
        "charts/accuracy.pdf is missing.",
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        (
            "judgements.csv",
            r"(verification,is_vague,p\d,\d,A\d),True",
            r"\1,False",
            [
                "value differs from parquet/judgements",
                "modules.is_vague.verification.raw_agreement",
            ],
        ),
        (
            "judgements.csv",
            r"\n.*\n$",
            "\n",
            ["judgements.csv has fewer rows", "seats_filled is 264"],
        ),
        ("judgements.csv", r"\n(.*\n)$", r"\n\1\1", ["row 266: this annotator has judged"]),
        ("judgements.csv", r"(,A\d),True", r"\1,maybe", ["“maybe” is neither True nor False"]),
        ("judgements.csv", "protocol,", "kind,", ["judgements.csv, row 2: it lacks 'protocol'"]),
        (
            "report.json",
            r'"accuracy": [\d.]+',
            '"accuracy": 0.123',
            ["accuracy is 0.123 in report"],
        ),
        ("report.json", r"(?s).*", "{}", ["lacks the figures of modules.about_outcome"]),
        ("report.json", r"\}\s*$", "", ["report.json cannot be read"]),
        ("audited.csv", "(True|False),ruling", "True,ruling", ["audited_answer is “True”, but"]),
        ("labels.csv", ",non-gen,", ",gen/bare/generic,", ["final_label is “gen/bare/generic”"]),
        ("labels.csv", r",non-gen,[\d.]*", ",non-gen,0.123", ["reliability is “0.123”, but"]),
        ("provenance.json", r'"population": \d+', '"population": 999', ["about_outcome"]),
        ("provenance.json", '"simulated": true', '"simulated": false', ["simulated is True"]),
        ("provenance.json", '"settings": {}', '"settings": {"rule_modules": 1}', ["No figures"]),
        ("scheme.json", "About an outcome", "About", ["scheme.json is not the scheme"]),
    ],
)
def test_a_change_is_named_even_under_fresh_hashes(files, packed, name, old, new, named):
    files[name] = re.sub(old, new, files[name].decode(), count=1).encode()
    said = failure(packed(rehash=True))
    assert not [words for words in named if words not in said]


def test_the_same_code_checks_every_word_and_number(export, files, packed):
    study = make_study(verification="ann bob cyd", modules=["about_outcome"])
    simulate(study, agreement=1)
    files.clear()
    files |= export(study).files
    files["tables/table7.tex"] = files["tables/table7.tex"].replace(b"1.000", b"0.999", 1)
    files["methods.md"] = files["methods.md"].replace(b"are simulated", b"are real")
    files["report.json"] = json.dumps(json.loads(files["report.json"]) | {"warnings": []}).encode()
    del files["README.md"]
    said = failure(packed(rehash=True))
    assert re.search(r"table7.tex, line \d+, has 0.999 where the tables give 1.000", said)
    assert "methods.md, line 1, has “The judgements described here are real" in said
    assert re.search(r"report.json lacks \d+ values, from warnings.0.kind", said)
    assert "README.md is missing." in said


def test_other_code_still_checks_the_numbers_in_a_table(files, packed):
    table = files["tables/table7.tex"]
    files["tables/table7.tex"] = re.sub(rb"\d\.\d{3}", b"0.123", table, count=1)
    assert re.search(r"table7.tex, line \d+, has 0.123 where", failure(packed(rehash=True)))


def test_the_first_formats_latex_is_checked_in_its_own_spelling(files, packed):
    assert ".tex" not in verify(FIRST_FORMAT)
    files["tables/table7.tex"] = files["tables/table7.tex"].replace(b"$-$0.222", b"0.222", 1)
    assert "has 0.222 where the tables give −0.222" in failure(packed(rehash=True))


def test_an_interval_must_match_only_under_the_same_code(files, packed, monkeypatch):
    report = json.loads(files["report.json"])
    report["modules"]["about_outcome"]["verification"]["intervals"]["accuracy"][0] = 0.123
    files["report.json"] = json.dumps(report).encode()
    named = "modules.about_outcome.verification.intervals.accuracy.0 is 0.123"
    monkeypatch.setattr("annotation.exports.verifying.statistics_version", lambda: "later")
    assert f"The first: {named}" in verify(packed(rehash=True))
    then = json.loads(files["provenance.json"])["versions"]["statistics"]
    monkeypatch.setattr("annotation.exports.verifying.statistics_version", lambda: then)
    assert named in failure(packed(rehash=True))


def test_what_is_no_audited_set(files, packed, tmp_path):
    assert "No such file" in failure(tmp_path / "absent.zip")
    (tmp_path / "cut.zip").write_bytes(FIRST_FORMAT.read_bytes()[:5000])
    assert "not a zip file, or was cut short" in failure(tmp_path / "cut.zip")
    files["parquet/items.parquet"] = b"PAR1"
    assert "parquet/items.parquet is damaged" in failure(packed(rehash=True))
    files["manifest.json"] = b'{"format": 3}'
    assert "has format 3, and this NLPGen reads up to 2" in failure(packed())
    del files["manifest.json"]
    assert "is not an audited set" in failure(packed())
