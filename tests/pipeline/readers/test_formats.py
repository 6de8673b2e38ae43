"""Each format's reader, reached as an import reaches it."""

import pytest

from nlpgen_site.errors import Refusal
from tests.papers import OWLS, document_in, graph, sentences_in, tei, write

JATS = """<?xml version="1.0"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "absent.dtd">
<article xmlns:xlink="http://www.w3.org/1999/xlink"><front>
<journal-meta><journal-title-group><journal-title>Birds</journal-title></journal-title-group>
</journal-meta><article-meta><article-id pub-id-type="doi">10.1234/owl.1</article-id>
<title-group><article-title>On <italic>owls</italic></article-title></title-group>
<pub-date><year>2020</year></pub-date>
<permissions><license xlink:href="cc-by"><license-p>Free.</license-p></license></permissions>
<abstract abstract-type="teaser"><p>Read this.</p></abstract>
<abstract><sec><title>Results</title><p>Owls hunt&nbsp;at night.</p></sec></abstract>
</article-meta></front><body>
<sec><title>Results</title><sec><title>Hearing</title>
<p>Owls hear well (<xref>Lee, 2001</xref>).<fig><caption><p>An ear.</p></caption></fig></p>
<list><list-item><p>They turn.</p></list-item></list></sec></sec>
<sec><title>Methods</title><p>We listened.</p></sec></body>
<back><ack><p>Thanks.</p></ack></back></article>"""
ANTHOLOGY = """<Paper uid="X99-0001"><Title>On owls</Title>
<Section><SectionTitle>Abstract</SectionTitle><Paragraph> Owls hunt at night.</Paragraph></Section>
<Section><SectionTitle>
1 Introduction
</SectionTitle><Paragraph> Owls are birds. null</Paragraph></Section> stray</Paper>"""
MARKDOWN = """Draft of May

# Results on owls

## Abstract

Owls *hunt* at [night](elsewhere).[^1]

## Results

### Hearing

| a | b |
| - | - |
| 1 | 2 |

```
code()
```

Owls hear
well.

[^1]: A note.

## References

Lee, A. Owls. 2001.
"""
PLAIN = """On owls

Abstract
Owls hunt at night.

1 Introduction
Owls are birds that fly by night and sleep by day, and infor-
mation about them is scarce because hardly anyone is awake when
they are.

Table 1
Kind\tLength\tWeight\tEggs
barn\t12\t14\t9

References
Lee, A. Owls. 2001.
"""
ABSTRACT, INTRODUCTION = ("abstract", "Owls hunt at night."), ("introduction", "Owls are birds.")
BODY = [{"section": "Introduction", "text": "Owls are birds."}]
SCIENCE_PARSE = {
    "abstractText": "Owls hunt at night.",
    "sections": [
        {"heading": None, "text": "On owls, by A. Lee"},
        {"heading": "1 Introduction", "text": "Owls are birds."},
    ],
}
SPANS = {
    "text": "Owls hunt at night.\nIntroduction\nOwls are birds.\nAn ear.",
    "annotations": {
        "abstract": '[{"start": 0, "end": 19}]',
        "sectionheader": '[{"attributes": {"n": "1"}, "start": 20, "end": 32}]',
        "paragraph": '[{"start": 33, "end": 48}]',
        "title": None,
    },
}


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("tei", tei(("1", "Introduction", "<p>Owls are birds.</p>"))),
        ("anthology", ANTHOLOGY),
        ("s2orc", {"abstract": [{"text": "Owls hunt at night."}], "body_text": BODY}),
        ("s2orc", {"abstract": "Owls hunt at night.", "pdf_parse": {"body_text": BODY}}),
        (
            "s2orc",
            {"metadata": {"abstract": "Owls hunt at night."}, "grobid_parse": {"body_text": BODY}},
        ),
        ("s2orc", {"corpusid": 7, "content": SPANS}),
        ("science-parse", SCIENCE_PARSE),
        ("science-parse", {"name": "owls.pdf", "metadata": SCIENCE_PARSE}),
        ("markdown", "## Abstract\n\nOwls hunt at night.\n\n## Introduction\n\nOwls are birds.\n"),
        ("text", "Abstract: Owls hunt at night.\r\n\r\n1. Introduction\r\nOwls are birds.\r\n"),
    ],
)
def test_the_format_is_told_by_content(tmp_path, format, content):
    path = write(tmp_path / "download", content)
    assert document_in(path).format == format
    assert sentences_in(path) == [ABSTRACT, INTRODUCTION]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("template", ["{}", tei(abstract="{}")])
def test_encodings(tmp_path, encoding, template):
    text = "The naïve owl’s café is “shut” at night."
    path = write(tmp_path / "owls", template.format(text).encode(encoding))
    assert [sentence for _, sentence in sentences_in(path)] == [text]


def test_tei_sections_nest_by_their_numbers(tmp_path):
    paper = tei(
        ("1", "Results", '<p xml:id="a">One holds.</p><figure><p>An ear.</p></figure>'),
        ("1.1", "Hearing", '<p xml:id="a">Two holds.</p>'),
        ("", "Barn owls", "<p>Three holds.</p>"),
        ("10", "Methods", "<p>Four holds.</p>"),
        ("11", "Conclusion", "<p>Five holds.</p>"),
        ("", "A Further tables", "<p>Six holds.</p>"),
    )
    found = sentences_in(write(tmp_path / "owls.xml", paper))
    assert [section for section, _ in found] == (
        ["abstract", "results", "results", "results", "other", "conclusion", "other"]
    )


def test_nlpeer_dialect(tmp_path):
    paper = graph(
        ("title", "On owls"),
        ("abstract", "Abstract"),
        ("heading", "Ann Lee"),
        ("paragraph", "Owls hunt at night."),
        ("heading", "Introduction", "1"),
        ("paragraph", "Owls are birds that"),
        ("paragraph", "Table 1: Owls by size."),
        ("paragraph", "barn 12.1 14.0 9.3"),
        ("figure", "data:image/png;base64,AAAA"),
        ("paragraph", "fly by night."),
        ("footnote", "A note."),
        ("heading", "Methods", "10"),
        ("list_item", "We listened."),
        parents=[(0, 1), (1, 3), (4, 11)],
    )
    paper["nodes"].reverse()
    assert sentences_in(write(tmp_path / "owls.json", paper)) == [
        ABSTRACT,
        ("introduction", "Owls are birds that fly by night."),
        ("other", "We listened."),
    ]


def test_a_byline_and_a_long_caption_do_not_cut_a_sentence(tmp_path):
    caption = "Figure 1: " + "An owl in flight. " * 40
    paper = graph(
        ("title", "On owls"),
        ("heading", "Introduction", "1"),
        ("paragraph", "Owls need infor-"),
        ("heading", "Ann Lee Owl Institute"),
        ("paragraph", "ann@example.org"),
        ("paragraph", caption),
        ("figure", caption),
        ("paragraph", "mation about the"),
        ("heading", "Barn owl"),
        ("paragraph", "mice at [example.org/a\\_b](https://example.org/a\\_b)."),
    )
    paper["nodes"][6]["meta"] = {"caption": caption}
    assert sentences_in(write(tmp_path / "owls.json", paper)) == [
        ("introduction", "Owls need information about the mice at example.org/a_b.")
    ]


def test_the_abstract_stays_first_when_the_title_has_two_next_edges(tmp_path):
    paper = graph(
        ("title", "On owls"),
        ("abstract", "Abstract"),
        ("paragraph", "Owls hunt at night."),
        ("heading", "", "1"),
        ("paragraph", "Owls are birds."),
    )
    paper["edges"][2]["src_ix"] = "n0"
    found = sentences_in(write(tmp_path / "owls.json", paper))
    assert found == [ABSTRACT, ("other", "Owls are birds.")]


def test_jats_formulas_lose_their_latex_preamble(tmp_path):
    tex = r"\documentclass{minimal} \usepackage{amsmath} \begin{document}$$n$$\end{document}"
    formula = f"<inline-formula><tex-math>{tex}</tex-math></inline-formula>"
    path = write(
        tmp_path / "owls.xml", f"<article><body><p>Take {formula} owls.</p></body></article>"
    )
    assert sentences_in(path) == [("other", "Take $n$ owls.")]


def test_f1000_dialect(tmp_path):
    paper = graph(
        ("article-title", "Results on owls"),
        ("abstract", "Abstract"),
        ("p", "Owls hunt at night."),
        ("title", "Discussion"),
        ("title", "Hearing"),
        ("list", "- Owls hear.\n- Owls turn."),
        ("fig", "An ear."),
        ("title", "Methods"),
        ("p", "We listened."),
        parents=[(0, 1), (1, 2), (0, 3), (3, 4), (4, 5), (0, 7), (7, 8)],
    )
    assert sentences_in(write(tmp_path / "owls.json", paper)) == [
        ABSTRACT,
        ("discussion", "Owls hear."),
        ("discussion", "Owls turn."),
        ("other", "We listened."),
    ]


def test_jats(tmp_path):
    path = write(tmp_path / "owls.nxml", JATS)
    found = document_in(path)
    assert (found.title, found.venue, found.year) == ("On owls", "Birds", 2020)
    assert (found.licence, found.doi) == ("cc-by", "10.1234/owl.1")
    assert sentences_in(path) == [
        ABSTRACT,
        ("results", "Owls hear well (Lee, 2001)."),
        ("results", "They turn."),
        ("other", "We listened."),
    ]


def test_markdown(tmp_path):
    path = write(tmp_path / "owls.md", MARKDOWN)
    assert document_in(path).title == "Results on owls"
    assert sentences_in(path) == [
        ("other", "Draft of May"),
        ABSTRACT,
        ("results", "Owls hear well."),
    ]


def test_wrapped_text(tmp_path):
    abstract, (section, text) = sentences_in(write(tmp_path / "owls.txt", PLAIN))
    assert (abstract, section) == (ABSTRACT, "introduction")
    assert text.endswith(
        "information about them is scarce because hardly anyone is awake when they are."
    )


def test_a_title_alone_is_no_heading(tmp_path):
    found = document_in(write(tmp_path / "owls.txt", "On owls\n\nOwls hunt at night.\n"))
    assert found.title == "On owls"
    assert [part.headings for part in found.parts] == [()]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "", "empty"),
        ("a.xml", OWLS[:-20], "not well-formed"),
        ("a.xml", "<recipe/>", "not TEI"),
        ("a.xml", tei(abstract=""), "no abstract and no body"),
        ("a.json", '{"nodes": [', "JSON is not valid"),
        ("a.json", '{"colour": "red"}', "not one paper"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xml", "<TEI>" + "<div>" * 5_000 + "</div>" * 5_000 + "</TEI>", "256 levels"),
        ("a.pdf", "<!DOCTYPE html><html>Sign in</html>", "web page"),
        ("a.pdf", "Access denied.", "not a PDF"),
        ("a.docx", b"PK\x03\x04word", "office document"),
        ("a.tex", "\\documentclass{article}", "LaTeX"),
        ("a.txt", "Owls hunt. " * 500_000, "limit of 5,000,000 characters"),
        ("a.bin", bytes(range(256)) * 9, "neither a PDF nor text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        document_in(write(tmp_path / name, content))


def test_xml_reads_no_other_file(tmp_path):
    secret = write(tmp_path / "secret.txt", "Hidden words.")
    dtd = write(tmp_path / "outside.dtd", '<!ENTITY extra "Hidden words.">')
    for doctype in (
        f'<!DOCTYPE TEI [<!ENTITY extra SYSTEM "{secret.as_uri()}">]>',
        f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}">',
        f'<!DOCTYPE TEI [<!ENTITY % more SYSTEM "{dtd.as_uri()}"> %more;]>',
    ):
        path = write(tmp_path / "owls.xml", doctype + tei(abstract="Owls hunt. &extra;"))
        try:
            outcome = str(sentences_in(path))
        except Refusal as refusal:
            outcome = str(refusal)
        assert "Hidden" not in outcome
        assert "Owls hunt." in outcome or "ntity" in outcome


def test_entities_that_multiply_are_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    paper = f'<!DOCTYPE TEI [<!ENTITY e0 "owl">{entities}]>' + tei(abstract="&e9;")
    with pytest.raises(Refusal, match="entity that is not expanded"):
        document_in(write(tmp_path / "owls.xml", paper))
