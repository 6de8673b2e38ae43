import hashlib
import io
import json

import pyarrow.parquet
import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.exports.publication import on_offer, publication_of
from annotation.studies.closing import delete_study
from tests.factories import make_study

REQUIRED = (
    *("@context", "@type", "conformsTo", "name", "description"),
    *("license", "url", "creator", "datePublished", "distribution"),
)
TYPES = {"string": "sc:Text", "int64": "sc:Integer", "double": "sc:Float", "bool": "sc:Boolean"}
LICENCE = "https://spdx.org/licenses/CC-BY-4.0"
GIVEN = ("--licence", LICENCE, "--creator", "A. One; B. Two", "--url", "https://example.org/set")


@pytest.fixture
def study(db):
    return make_study(modules=["about_outcome"])


def test_croissant_has_what_the_specification_requires(study, export):
    found = export(study, *GIVEN, "--organisation", "A Lab")
    data = json.loads(found.text("croissant.json"))
    assert not [name for name in REQUIRED if not data.get(name)]
    assert (data["@type"], data["conformsTo"]) == (
        "sc:Dataset",
        "http://mlcommons.org/croissant/1.1",
    )
    assert (data["license"], data["url"]) == (LICENCE, "https://example.org/set")
    assert [(c["@type"], c["name"]) for c in data["creator"]] == [
        ("sc:Person", "A. One"),
        ("sc:Person", "B. Two"),
        ("sc:Organization", "A Lab"),
    ]
    assert "stays under its own licence" in data["description"]
    assert {file["contentUrl"]: file["sha256"] for file in data["distribution"]} == {
        name: hashlib.sha256(content).hexdigest()
        for name, content in found.files.items()
        if name not in ("manifest.json", "croissant.json")
    }
    assert [table["@id"] for table in data["recordSet"]] == [
        "judgements",
        "items",
        "audited",
        "labels",
    ]
    for table in data["recordSet"]:
        [file] = {field["source"]["fileObject"]["@id"] for field in table["field"]}
        assert [(f["source"]["extract"]["column"], f["dataType"]) for f in table["field"]] == [
            (column.name, TYPES[str(column.type)])
            for column in pyarrow.parquet.read_schema(io.BytesIO(found.files[file]))
        ]
    assert "yet to give" not in repr(found.files)


def test_what_is_not_given_is_said_and_not_invented(study, export, nlpgen, tmp_path):
    other = make_study(study.run, name="other", modules=["about_outcome"])
    export(other, *GIVEN)
    found, lacking = export(study), "yet to give the set’s licence, creator and address."
    data = json.loads(found.text("croissant.json"))
    assert not [name for name in REQUIRED if not data.get(name)]
    assert data["license"]["name"] == data["creator"][0]["name"] == "Not yet given"
    assert (data["url"], data["creativeWorkStatus"]) == ("about:blank", "Incomplete")
    for name in ("croissant.json", "checklist.md", "report.html", "README.md"):
        assert lacking in found.text(name)
    said = nlpgen("export_study", "--study", study, "--output", tmp_path / "again.zip")
    assert lacking in said
    assert f"those of “other”, add: --licence={LICENCE} --creator='A. One; B. Two'" in said
    delete_study(other, None)
    assert on_offer(study) is None


def test_details_are_remembered_changed_and_cleared(study, export):
    export(study, *GIVEN)
    with pytest.raises(CommandError, match="The address cannot be used"):
        export(study, "--licence", "MIT", "--url", "javascript:alert(1)")
    assert publication_of(study).licence == LICENCE
    found = export(study, "--licence", "CC BY 4.0", "--url", "")
    data = json.loads(found.text("croissant.json"))
    assert data["license"] == {"@type": "sc:CreativeWork", "name": "CC BY 4.0"}
    assert data["creator"][0]["name"] == "A. One"
    assert "yet to give the set’s address." in found.text("checklist.md")


def test_the_page_remembers_them_and_offers_them_for_the_next_study(study, pi_client):
    url = reverse("study_export", args=[study.pk])
    refused = pi_client.post(url, {"licence": "MIT", "url": "no address", "names": "on"}).text
    assert "Enter a valid URL" in refused
    assert 'value="MIT"' in refused
    assert pi_client.post(url, {"licence": "MIT", "creator": "A. One"}).status_code == 302
    assert publication_of(study).lacking == ["address"]

    later = make_study(study.run, name="later", modules=["about_outcome"])
    offered = pi_client.get(reverse("study_export", args=[later.pk])).text
    assert 'value="A. One"' in offered
    assert "These are from “study”" in offered
    assert not publication_of(later).creator
