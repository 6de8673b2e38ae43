import pytest

from pipeline.readers.document import Document, Part
from pipeline.readers.extraction import extract
from pipeline.text.coverage import coverage_fault
from pipeline.text.sections import section_of


def texts(paragraph, from_print):
    document = Document("owls", "text", parts=[Part((), [paragraph])], from_print=from_print)
    return [sentence.text for sentence in extract(document).sentences]


@pytest.mark.parametrize(
    ("printed", "mended"),
    [
        ("We need infor- mation.", "We need information."),
        ("We use two- and three-way splits.", "We use two- and three-way splits."),
        (
            "It is a rule- based, state-of- the-art tool.",
            "It is a rule-based, state-of-the-art tool.",
        ),
        ("See (Ba-narescu et al., 2013).", "See (Banarescu et al., 2013)."),
        ("See Ben-David et al. and Al-rfou et al.", "See Ben-David et al. and Al-rfou et al."),
        ("English is En-glish is English.", "English is English is English."),
        ("Co- occurrence is co-occurrence.", "Co-occurrence is co-occurrence."),
        ("It is e\ufb03cient ( Lee, 2001;Kim, 2002 ) .", "It is efficient (Lee, 2001; Kim, 2002)."),
    ],
)
def test_print_is_mended(printed, mended):
    assert texts(printed, from_print=True) == [mended]


def test_typed_text_stays_as_written():
    assert texts("The pre- mix ( sic ) stays.", from_print=False) == ["The pre- mix ( sic ) stays."]


@pytest.mark.parametrize(
    ("headings", "section"),
    [
        (["5 RESULTS", "5.1 Owls"], "results"),
        (["Results", "Discussion"], "discussion"),
        (["Discussion and Conclusion"], "discussion"),
        (["Ablations"], "results"),
        (["Experiments"], "other"),
        ([], "other"),
    ],
)
def test_the_nearest_heading_and_its_first_keyword_decide(headings, section):
    assert section_of(headings) == section


def test_coverage_ignores_punctuation_but_not_words():
    raw = ["Owls need infor- mation, and mice."]
    assert coverage_fault(raw, ["Owls need information and mice"]) == ""
    assert "lacks 1 of the file's 6 tokens" in coverage_fault(raw, ["Owls need information, mice."])
