"""The audited set's metadata in Croissant 1.1, which data repositories and loaders read."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from annotation.exports import layout
from annotation.exports.card import about_table, publication_sentences
from annotation.exports.methods import methods_of
from annotation.reports.wording import marks
from annotation.stats.study import StudyFigures

Node = dict[str, Any]

# These stand for required values that the PI has not given. They are part of the format.
NOT_GIVEN, NO_ADDRESS = "Not yet given", "about:blank"
_TERMS = (
    *("arrayShape", "citeAs", "column", "containedIn", "equivalentProperty", "extract", "field"),
    *("fileObject", "fileProperty", "fileSet", "format", "includes", "isArray", "isLiveDataset"),
    *("jsonPath", "key", "md5", "parentField", "path", "recordSet", "references", "regex"),
    *("repeated", "replace", "samplingRate", "separator", "source", "subField", "transform"),
)
# The specification writes schema.org with http, which mlcroissant refuses.
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_TYPES = {str: "sc:Text", int: "sc:Integer", float: "sc:Float", bool: "sc:Boolean"}
_FORMATS = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".json": "application/json",
    ".md": "text/markdown",
    ".parquet": "application/x-parquet",
    ".pdf": "application/pdf",
    ".tex": "application/x-tex",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def croissant(
    facts: layout.Provenance,
    figures: StudyFigures,
    hashes: Mapping[str, str],
    columns: Mapping[str, Mapping[str, type]],
) -> Node:
    """`hashes` are by file, and `columns` by table."""
    given, said = facts.publication or layout.PublicationFacts(), methods_of(facts, figures)
    creators = [{"@type": "sc:Person", "name": name} for name in given.people]
    if given.organisation or not creators:
        creators.append({"@type": "sc:Organization", "name": given.organisation or NOT_GIVEN})
    description = (
        marks(figures),
        *said.labelling,
        *said.sample,
        *publication_sentences(facts),
        f"Each {facts.study.nouns.paper} stays under its own licence, which is on its rows where "
        "it is known.",
        "The date of publication is that of the export.",
    )
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": facts.study.name,
        "description": " ".join(filter(None, description)),
        "license": _licence(given.licence),
        "creator": creators,
        "url": given.url or NO_ADDRESS,
        **({"creativeWorkStatus": "Incomplete"} if given.lacking else {}),
        "datePublished": f"{facts.exported_at:%Y-%m-%d}",
        "keywords": ["nlpgen", "annotation", *["synthetic"] * facts.study.simulated],
        "distribution": [
            _file(name, hashes[name]) for name in sorted(hashes) if name != layout.CROISSANT
        ],
        "recordSet": [
            _table(name, about_table(name, figures), columns[name]) for name in facts.rows
        ],
    }


def _licence(given: str) -> str | Node:
    if given.startswith(("https://", "http://")) and " " not in given:
        return given
    return {"@type": "sc:CreativeWork", "name": given or NOT_GIVEN}


def _file(name: str, sha256: str) -> Node:
    return {
        "@type": "cr:FileObject",
        "@id": quote(name),
        "name": name,
        "contentUrl": quote(name),
        "encodingFormat": _FORMATS.get(PurePosixPath(name).suffix, "application/octet-stream"),
        "sha256": sha256,
    }


def _table(name: str, about: str, columns: Mapping[str, type]) -> Node:
    """Read from Parquet, which has the types and the exact text."""
    file = {"@id": layout.parquet_name(name)}
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{quote(column, safe='')}",
            "name": column,
            "dataType": _TYPES[kind],
            "source": {"fileObject": file, "extract": {"column": column}},
        }
        for column, kind in columns.items()
    ]
    return {
        "@type": "cr:RecordSet",
        "@id": name,
        "name": name,
        "description": about,
        "field": fields,
    }
