import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.pdf_accuracy import compare
from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.pdf import reading
from pipeline.readers.pdf.lines import Glyph, line_pieces
from pipeline.readers.pdf.reading import Reader, keep_reader, read_pdf
from pipeline.readers.read_ahead import read_ahead
from pipeline.readers.sources import find_sources
from tests.papers import document_in, sentences_in, write
from tests.pdfs import FIRST, LAST, LEFT, PICTURE, RIGHT, SECOND, heading, lines, pdf


def two_columns(line_numbers_at=()):
    first = [
        (220, 100, 16, True, "How owls hunt"),
        (250, 125, 11, False, "Some University"),
        heading(LEFT, 170, "Abstract"),
        *lines(LEFT, 190, ["We show that owls \xaend all of their prey by ear alone."], 10),
        heading(LEFT, 225, "1 Introduction"),
        *lines(LEFT, 245, FIRST),
        *lines(LEFT, 740, ["1 This note stands at the foot of the left column."], 9),
        *lines(RIGHT, 190, ["Figure 1: An owl, drawn from life by a field hand."]),
        *lines(RIGHT, 245, SECOND),
    ]
    second = [
        heading(LEFT, 170, "2 Conclusion"),
        *lines(LEFT, 190, LAST),
        heading(LEFT, 240, "References"),
        *lines(LEFT, 260, ["Ann Lee. 2001. The owls of the fields and woods."]),
    ]
    pages = [first, second]
    for number, page in enumerate(pages):
        page += [
            (200, 40, 11, False, "Proceedings of the Owl Society"),
            (295, 800, 11, False, number + 1),
        ]
        for column, x in enumerate(line_numbers_at):
            start = 100 + 40 * number + 20 * column
            page += lines(x, 245 + 4 * column, range(start, start + 20), 6)
    return pdf(*pages)


@pytest.mark.parametrize("line_numbers_at", [(), (30,), (30, 560), (292,), (292, 292)])
def test_only_the_prose_is_read_and_in_order(tmp_path, line_numbers_at):
    path = write(tmp_path / "owls", two_columns(line_numbers_at))
    assert document_in(path).title == "How owls hunt"
    found = sentences_in(path)
    assert [section for section, _ in found] == ["abstract", *["introduction"] * 5, "conclusion"]
    assert " ".join(text for _, text in found) == " ".join(
        ["We show that owls find all of their prey by ear alone.", *FIRST, *SECOND, *LAST]
    ).replace("infor- ", "infor")


def test_an_abstract_may_outweigh_the_body(tmp_path):
    page = [
        heading(LEFT, 170, "Abstract"),
        *lines(LEFT, 190, [*FIRST, *SECOND], 10),
        heading(LEFT, 350, "1 Introduction"),
        *lines(LEFT, 370, [*SECOND[1:], *LAST]),
    ]
    found = sentences_in(write(tmp_path / "owls.pdf", pdf(page)))
    assert found[-1] == ("introduction", " ".join(LAST))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("scanned", pdf([PICTURE], [(295, 800, 11, False, "2")])),
        ("locked with a password", pdf(lines(LEFT, 200, FIRST), trailer=LOCK)),
        ("damaged", two_columns()[:80]),
    ],
    ids=["scanned", "locked", "damaged"],
)
def test_refusals(tmp_path, cause, content):
    with pytest.raises(Refusal, match=cause):
        document_in(write(tmp_path / "owls.pdf", content))


@pytest.mark.parametrize(
    ("limit", "cause"), [("MOST_PAGES", "1 pages"), ("LARGEST_PAGE", "expands")]
)
def test_limits(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(Refusal, match=cause):
        document_in(write(tmp_path / "owls.pdf", two_columns()))


def test_a_file_that_ends_its_reader_costs_no_other(monkeypatch):
    greedy = pdf(["BT /F0 9 Tf 60 700 Td (Owls) Tj ET\n" * 400_000])
    monkeypatch.setattr(limits, "PDF_MEMORY", 90 * limits.MEGABYTE)
    with ThreadPoolExecutor(1, initializer=keep_reader) as pool:
        first, second = (pool.submit(read_pdf, one, "owls") for one in (greedy, two_columns()))
    with pytest.raises(Refusal, match="limit of 90 MB of memory"):
        first.result()
    assert second.result().title == "How owls hunt"


def test_a_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PDF_SECONDS", 0)
    page = lines(LEFT, 30, FIRST * 10)
    with pytest.raises(Refusal, match="limit of 0 seconds"):
        read_pdf(pdf(*[page] * 1_000), "owls")


def test_a_reader_that_was_killed_while_idle_costs_no_file():
    with closing(Reader()) as reader:
        reader.read(two_columns(), "owls")
        os.kill(reader._process.pid, signal.SIGTERM)
        reader._process.wait()
        assert reader.read(two_columns(), "owls").title == "How owls hunt"


def test_an_import_that_stops_ends_its_readers(tmp_path):
    long = write(tmp_path / "long.pdf", pdf(*[lines(LEFT, 30, FIRST * 10)] * 1_000))
    with closing(read_ahead(find_sources([long]))) as sources:
        source = next(sources)
        while not source._reading.running():
            pass
    with pytest.raises(Refusal, match="was stopped"):
        source.read()


def test_a_reader_ends_without_its_parent():
    command = [sys.executable, "-m", "pipeline.readers.pdf.worker", "0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as orphan:
        assert orphan.wait(timeout=60) == 1


def test_files_that_are_read_ahead_keep_their_order_and_their_faults(tmp_path, monkeypatch):
    started, start = [], reading._start
    monkeypatch.setattr(reading, "_start", lambda: started.append(start()) or started[-1])
    files = {
        "a.pdf": two_columns(),
        "b.pdf": b"%PDF-1.4",
        "c.md": "Owls hunt.",
        "d.pdf": one_column(),
    }
    paths = [write(tmp_path / name, content) for name, content in files.items()]
    a, b, c, d = read_ahead(find_sources(paths))
    assert [(s.read().name, s.read().format) for s in (a, c, d)] == [
        ("a", "pdf"),
        ("c", "markdown"),
        ("d", "pdf"),
    ]
    with pytest.raises(Refusal, match="damaged"):
        b.read()
    assert started and None not in [process.poll() for process in started]


def test_real_papers_against_their_tei(shared):
    folder = shared / "data/papers"
    counts = [
        compare(path, folder / "tei" / f"{path.stem}.tei.xml") for path in folder.glob("pdf/*.pdf")
    ]
    common, wanted, found = map(sum, zip(*counts, strict=True))
    assert common / wanted >= 0.88
    assert common / found >= 0.85


def one_column(*front, heading_size=12):
    page = [
        *front,
        (LEFT, 330, heading_size, True, "1. INTRODUCTION"),
        *lines(LEFT, 350, FIRST + SECOND),
        (LEFT, 500, heading_size, True, "2. CONCLUSION"),
        *lines(LEFT, 520, LAST),
    ]
    return pdf([(220, 100, 16, True, "How owls hunt"), *page])


def abstract_in(tmp_path, content):
    found = sentences_in(write(tmp_path / "owls", content))
    assert [section for section, _ in found[-6:]] == [*["introduction"] * 5, "conclusion"]
    assert {section for section, _ in found[:-6]} == {"abstract"}
    return " ".join(text for _, text in found[:-6])


def test_a_box_beside_the_abstract_is_left_out(tmp_path):
    content = one_column(
        (LEFT, 170, 9, False, "a r t i c l e i n f o"),
        (220, 170, 9, False, "a b s t r a c t"),
        *lines(LEFT, 190, ["Article history:", "Received 2 May", "Keywords:", "Owls"], 8),
        *lines(220, 190, LAST, 9),
    )
    assert abstract_in(tmp_path, content) == " ".join(LAST)


def test_keywords_close_under_the_abstract_are_left_out(tmp_path):
    abstract = [*LAST, "Keywords are no help to them at all in doing that."]
    front = [heading(LEFT, 170, "Abstract"), *lines(LEFT, 190, [*abstract, "Keywords: owls, mice"])]
    assert abstract_in(tmp_path, one_column(*front)) == " ".join(abstract)


def test_headings_may_be_smaller_than_the_text(tmp_path):
    content = one_column(heading(LEFT, 170, "Abstract"), *lines(LEFT, 190, LAST), heading_size=10)
    assert abstract_in(tmp_path, content) == " ".join(LAST)


def test_a_small_address_does_not_make_its_line_small():
    words, address = "See it at ", "example.org/owls/all-that-we-heard"
    set_in = [(c, 11, "Times") for c in words] + [(c, 9, "Inconsolata") for c in address]
    glyphs = [Glyph(c, 5 * n, 5 * n + 5, 90, *type) for n, (c, *type) in enumerate(set_in)]
    assert [(line.text, line.size) for line in line_pieces(glyphs)] == [(words + address, 11)]


def test_a_line_that_sticks_out_stays_in_its_column(tmp_path):
    left = [*FIRST[:3], f"{FIRST[3]} the night before", *FIRST[4:]]
    page = [
        heading(LEFT, 225, "1 Introduction"),
        *lines(LEFT, 245, left),
        *lines(RIGHT, 245, SECOND + LAST),
    ]
    found = sentences_in(write(tmp_path / "owls", pdf(page)))
    wanted = " ".join(left + SECOND + LAST).replace("infor- ", "infor")
    assert " ".join(text for _, text in found) == wanted
