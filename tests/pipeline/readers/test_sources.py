"""Finding papers in folders, archives and bundles, within limits."""

import gzip
import io
import json
import tarfile

import openpyxl
import pytest

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.sources import find_sources
from tests.papers import OWLS, document_in, graph, write, write_zip


def outcomes(*paths):
    """Each paper's name and first paragraph, or each refused file's origin and cause."""
    found = {}
    for source in find_sources(paths):
        try:
            document = source.read()
            found[document.name] = document.parts[0].paragraphs[0]
        except Refusal as refusal:
            found[source.origin] = str(refusal)
    return found


def itg(text):
    return graph(("heading", "Introduction", "1"), ("paragraph", text))


def s2orc(name, text):
    return json.dumps({"paper_id": name, "body_text": [{"text": text}]}, ensure_ascii=False)


def test_names_lose_only_their_formats_extensions(tmp_path):
    for name in ("2020.acl-main.207.tei.xml", "deep/007.xml", "README.md", ".hidden", "plot.png"):
        write(tmp_path / name, OWLS)
    write(tmp_path / "6-229/v10.json", itg("Late."))
    write(tmp_path / "6-229/v2.json", itg("Early."))
    first = "Owls hunt at night."
    assert outcomes(tmp_path) == {"2020.acl-main.207": first, "007": first, "6-229": "Early."}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_nlpeer_layout(tmp_path, is_zipped):
    files = {
        "ARR-22/data/12/meta.json": {"cycle": "ARR May"},
        "ARR-22/data/12/v1/meta.json": {"title": "On owls", "license": "CC BY 4.0"},
        "ARR-22/data/12/v1/paper.itg.json": itg("First."),
        "ARR-22/data/12/v1/paper.pdf": "Broken.",
        "ARR-22/data/12/v1/reviews.json": itg("A review."),
        "ARR-22/data/12/v2/meta.json": {"url": "https://aclanthology.org/2022.acl-long.1"},
        "ARR-22/data/12/v2/paper.itg.json": itg("Second."),
        "COLING/COLING/12/v1/paper.pdf": "Broken.",
        "COLING/COLING/12/v2/paper.itg.json": itg("Other."),
    }
    root = tmp_path / "nlpeer"
    if is_zipped:
        root = write_zip(tmp_path / "nlpeer.zip", {n: json.dumps(c) for n, c in files.items()})
    else:
        for name, content in files.items():
            write(root / name, content)
    assert outcomes(root) == {"ARR-22/12": "First.", "COLING/12": "Other."}
    found = next(find_sources([root])).read()
    assert (found.title, found.venue, found.licence) == ("On owls", "ARR May", "CC BY 4.0")
    assert found.anthology_id == "2022.acl-long.1"


def test_json_lines_survive_a_broken_line(tmp_path):
    lines = "\n".join([s2orc("a", "Naïve."), "{broken", "", s2orc("b", "Two.")])
    found = outcomes(write(tmp_path / "shard.jsonl.gz", gzip.compress(lines.encode())))
    assert (found.pop("a"), found.pop("b")) == ("Naïve.", "Two.")
    assert list(found) == ["shard.jsonl.gz/shard.jsonl, line 2"]


def test_a_json_list_of_papers(tmp_path):
    path = write(tmp_path / "all.json", f"[\n{s2orc('é', 'Naïve.')},\n{s2orc('', 'Two.')}]")
    assert outcomes(path) == {"é": "Naïve.", "all-2": "Two."}


def test_sets_of_articles(tmp_path):
    full = (
        '<article><front><article-meta><article-id pub-id-type="pmc">{0}</article-id>'
        "</article-meta></front><body><p>Body {0}.</p></body></article>"
    )
    short = (
        '<PubmedArticle><MedlineCitation><PMID Version="1">{0}</PMID><Article><Abstract>'
        '<AbstractText Label="AIM">Aim {0}.</AbstractText></Abstract></Article></MedlineCitation>'
        "</PubmedArticle>"
    )
    write(tmp_path / "pmc.xml", f"<pmc-articleset>{full.format(1)}{full.format(2)}<article><fro")
    write(tmp_path / "pm.xml", f"<PubmedArticleSet>{short.format(3)}{short.format(4)}</Pubmed>")
    write(tmp_path / "lone.xml", f"<PubmedArticleSet>{short.format(5)}</PubmedArticleSet>")
    found = outcomes(tmp_path)
    assert "not well-formed" in found.pop(f"{tmp_path.name}/pmc.xml, paper 3")
    assert found == {
        "PMC1": "Body 1.",
        "PMC2": "Body 2.",
        "3": "Aim 3.",
        "4": "Aim 4.",
        "lone": "Aim 5.",
    }


def test_tables_are_told_by_content(tmp_path):
    write(tmp_path / "a.txt", "Our sentences\rPaper\tText\rp\tOwls hunt.\r".encode("utf-16"))
    write(tmp_path / "b.json", '{"text": "Owls hunt."}\n{"text": "Owls hear."}\n')
    openpyxl.Workbook().save(tmp_path / "c")
    assert [source.is_table for source in find_sources([tmp_path])] == [True] * 3


def test_an_archive_writes_nothing_outside_its_folder(tmp_path):
    outside = tmp_path / "escaped.xml"
    names = ["good.xml", f"{'../' * 20}{outside}", str(outside), "..\\escaped.xml"]
    zipped = write_zip(tmp_path / "a.zip", dict.fromkeys(names, OWLS))
    with tarfile.open(tarred := tmp_path / "a.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name in (*names, "link/escaped.xml"):
            member = tarfile.TarInfo(name)
            member.size = len(OWLS)
            archive.addfile(member, io.BytesIO(OWLS.encode()))
    for path in (zipped, tarred):
        found = outcomes(path)
        assert found["good"] == "Owls hunt at night."
        assert list(found.values()).count("its path leads outside the archive") == 3
    assert found["a.tar.gz/link"] == "it is a link, not a file"
    assert not outside.exists()


def test_unpacked_files_go_when_their_sources_do(tmp_path):
    (source,) = find_sources([write_zip(tmp_path / "a.zip", {"a.xml": OWLS})])
    unpacked = source.path
    assert unpacked.exists()
    del source
    assert not unpacked.parent.exists()


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", limits.MEGABYTE)
    blank = b" " * 3 * limits.MEGABYTE
    paths = (
        write_zip(tmp_path / "a.zip", {"a": blank}),
        write(tmp_path / "b.gz", gzip.compress(blank)),
    )
    assert [cause[:28] for cause in outcomes(*paths).values()] == [
        "it expands to more than 1 MB"
    ] * 2


def test_nesting_is_limited(tmp_path):
    path = write(tmp_path / "owls.xml", OWLS)
    for depth in range(limits.DEEPEST_ARCHIVE + 1):
        assert outcomes(path) == {"owls": "Owls hunt at night."}
        path = write_zip(tmp_path / f"{depth}.zip", {path.name: path.read_bytes()})
    assert list(outcomes(path).values()) == ["archives are nested more than 3 deep"]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.xml").open("wb") as file:
        file.truncate(limits.LARGEST_FILE + limits.MEGABYTE)
    with pytest.raises(Refusal, match="too large: 51 MB"):
        document_in(path)


def test_what_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "empty").mkdir()
    cut = write(tmp_path / "cut.zip", write_zip(tmp_path / "a.zip", {"a": OWLS}).read_bytes()[:60])
    found = outcomes(tmp_path / "absent.pdf", tmp_path / "empty", cut)
    assert found.pop("cut.zip").startswith("the archive could not be unpacked")
    assert found == {"absent.pdf": "there is no such file or folder", "empty": "it holds no papers"}
