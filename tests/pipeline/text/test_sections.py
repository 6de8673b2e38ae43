import pytest

from pipeline.text.missing_sections import missing_sections
from pipeline.text.sections import chosen_by_part, sections_of
from tests.papers import sentences_in, write


def outline(text):
    return [path.split(">") if path else [] for path in text.split("|")]


def initials(sections):
    return "".join(section[0] for section in sections)


@pytest.mark.parametrize(
    ("headings", "sections"),
    [
        ("Abstract|Background|Background>Owls|Methods|Results", "aiior"),
        ("|Abstract||Keywords|1. Background and aims|Methods", "oaioio"),
        ("Abstract||Results|", "airo"),
        ("|Results", "ir"),
        ("|Background|Results", "oir"),
        ("Abstract||Background|Introduction", "aooi"),
        ("Abstract|Methods|Background", "aoo"),
        ("Abstract>Background|Abstract>Results|Background|Results", "aair"),
        ("Abstract>Introduction|Abstract>Conclusions||Results", "aair"),
        ("Abstract|Abstract>1 Introduction|5 Abstract meaning>Results", "air"),
        ("", "o"),
    ],
)
def test_the_opening_is_the_introduction_of_a_paper_without_one(headings, sections):
    assert initials(sections_of(outline(headings))) == sections


def test_a_keyword_overrules_the_opening():
    paper = outline("Abstract|Background|Aims")
    assert initials(sections_of(paper, {"background": "other"})) == "aoo"
    assert initials(sections_of(paper, {"aims": "introduction"})) == "aoi"


@pytest.mark.parametrize(("name", "mark"), [("a.txt", ""), ("a.md", "## ")])
def test_a_structured_abstract_whose_labels_look_like_headings(tmp_path, name, mark):
    labels = ["Background", "Results", "Conclusions", "Background", "Results"]
    text = f"{mark}Abstract\n\n" + "".join(f"{mark}{label}\n\nOwls hunt.\n\n" for label in labels)
    assert initials(s for s, _ in sentences_in(write(tmp_path / name, text))) == "aaair"


def test_the_nearest_choice_decides():
    paper = outline("A>B|A>C|A>C>D|E|A")
    chosen = {"1.2": "discussion", "0.1": "results"}
    assert chosen_by_part(paper, chosen) == {0: "results", 1: "discussion", 2: "discussion"}


@pytest.mark.parametrize(
    ("format", "headings", "missing"),
    [
        ("pdf", "Abstract|Background|Methods|Results and discussion", []),
        ("pdf", "Abstract|Introduction|Methods|Results|Conclusion", ["discussion"]),
        ("pdf", "Introduction|Experimental procedures|Discussion", ["abstract", "results"]),
        ("pdf", "Abstract|1 Introduction|2 Related work|3 Conclusion", ["results"]),
        ("pdf", "Abstract|1 Introduction|2 Experiments|3 Conclusion", []),
        ("pdf", "Abstract|Introduction|Materials and methods|Evaluation|Discussion", ["results"]),
        ("pdf", "Abstract|Introduction|Related work|Methods|Experiments|Conclusion", []),
        ("tei", "Abstract|1 Introduction|2 Experiments", ["conclusion"]),
        ("jats", "Abstract", ["introduction", "results", "discussion"]),
        ("pdf", "", ["abstract", "introduction", "results", "discussion"]),
        ("pubmed", "Abstract", []),
        ("text", "", []),
    ],
)
def test_missing_sections(format, headings, missing):
    paper = outline(headings)
    assert missing_sections(format, paper, dict(enumerate(sections_of(paper)))) == missing
