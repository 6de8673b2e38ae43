import pytest

from nlpgen_site.errors import Refusal
from pipeline.readers.sources import find_sources
from tests.papers import MEDLINE, document_in, sentences_in, write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_record_is_a_paper(tmp_path, encoding, newline):
    text = "\ufeff" * ("16" in encoding) + MEDLINE.replace("\n", newline)
    found = [s.read() for s in find_sources([write(tmp_path / "a.txt", text.encode(encoding))])]
    assert [(d.name, d.title, d.venue, d.year, d.doi) for d in found] == [
        ("90000001", "Herons at dawn.", "Marsh Life", 2021, "10.1000/herons.1"),
        ("90000002", "Otters at dusk.", "River Stud", 2022, ""),
    ]
    assert [[(p.headings, p.paragraphs) for p in d.parts] for d in found] == [
        [(("Abstract",), ["Herons feed at dawn. They seldom miss."])],
        [(("Abstract",), ["Otters feed at dusk.", "We saw ten. BMI: 20.", "They thrive."])],
    ]


def test_a_lone_record_is_named_after_its_file(tmp_path):
    path = write(tmp_path / "herons.nbib", MEDLINE.partition("\n\n")[0])
    assert document_in(path).name == "herons"
    assert sentences_in(path) == [
        ("abstract", "Herons feed at dawn."),
        ("abstract", "They seldom miss."),
    ]


def test_tags_that_a_word_processor_has_touched(tmp_path):
    text = MEDLINE.partition("\n\n")[0].replace("AB  - ", "AB\xa0 – ").replace("- ", "-\xa0")
    assert len(sentences_in(write(tmp_path / "a.txt", text))) == 2


def test_a_record_without_an_abstract_is_refused_by_itself(tmp_path):
    *_, last = find_sources([write(tmp_path / "a.txt", f"{MEDLINE}\nPMID- 3\nTI  - A letter.\n")])
    assert last.origin == "a.txt, paper 3"
    with pytest.raises(Refusal, match="no abstract"):
        last.read()
