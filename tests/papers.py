"""Small made-up papers and tables, written to disk in each format."""

import csv
import json
import zipfile

from pipeline.readers.extraction import extract
from pipeline.readers.sources import find_sources
from pipeline.text.sections import sections_of


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_rows(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def tei(*sections, abstract="Owls hunt at night."):
    """Each section is its number, its heading and the XML under it."""
    body = "".join(f'<div><head n="{n}">{head}</head>{xml}</div>' for n, head, xml in sections)
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        "<title>On owls</title></titleStmt></fileDesc><profileDesc>"
        f"<abstract><p>{abstract}</p></abstract></profileDesc></teiHeader>"
        f"<text><body>{body}</body></text></TEI>"
    )


def graph(*nodes, parents=()):
    """An ITG of (type, content) or (type, content, number). `parents` holds pairs of places."""
    edges = [(n, n + 1, "next") for n in range(len(nodes) - 1)]
    edges += [(parent, child, "parent") for parent, child in parents]
    return {
        "nodes": [
            {
                "ix": f"n{n}",
                "ntype": kind,
                "content": text,
                "meta": {"section": at[0]} if at else None,
            }
            for n, (kind, text, *at) in enumerate(nodes)
        ],
        "span_nodes": [],
        "edges": [{"src_ix": f"n{a}", "tgt_ix": f"n{b}", "etype": kind} for a, b, kind in edges],
    }


OWLS = tei(
    ("1", "Introduction", "<p>Owls are birds. They are quiet.</p>"),
    ("2", "Experiments", "<p>We watched ten owls.</p>"),
    ("3", "Conclusion", "<p>Owls hear well.</p>"),
)
LOSSY = tei(("1", "Introduction", "<p>Owls are birds.</p><odd>Some words go astray.</odd>"))
MEDLINE = """PMID- 90000001
OWN - NLM
DP  - 2021 Mar
TI  - Herons at dawn.
LID - S0001 [pii]
LID - 10.1000/herons.1 [doi]
AB  - Herons feed at dawn. They seldom
      miss.
FAU - Doe, Jo
JT  - Marsh Life

PMID- 90000002
DP  - 2022 May
TI  - Otters at
      dusk.
AB  - BACKGROUND: Otters feed at dusk. METHODS AND
      RESULTS: We saw ten. BMI: 20. CONCLUSIONS: They thrive.
TA  - River Stud
"""


def document_in(path):
    (source,) = find_sources([path])
    return source.read()


def sentences_in(path):
    """Each sentence's section and text."""
    found = extract(document_in(path))
    sections = sections_of(found.outline)
    return [(sections[s.part], s.text) for s in found.sentences]
