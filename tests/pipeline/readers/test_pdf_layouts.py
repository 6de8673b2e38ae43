"""How journals make their pages. These read in the test's own process, which is quicker."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.pdf_accuracy import OUTLINES, journal_scores
from pipeline.readers.extraction import extract
from pipeline.readers.pdf.layout import document_of
from pipeline.text.sections import sections_of
from tests.pdfs import (
    BOLD,
    FIRST,
    ITALIC,
    LAST,
    LEFT,
    PICTURE,
    PLAIN,
    RIGHT,
    SANS,
    SECOND,
    heading,
    lines,
    pdf,
)

TITLE = (LEFT, 70, 16, BOLD, "How owls hunt in the dark fields")
WIDE = [f"{one} {other}" for one, other in zip(FIRST[:4], SECOND, strict=True)]
OPENING = [TITLE, heading(LEFT, 110, "Introduction"), *lines(LEFT, 130, SECOND)]


def sample(name):
    return document_of((Path(__file__).parent / "pdfs" / f"{name}.pdf").read_bytes(), name)


def read(*pages, **options):
    return document_of(pdf(*pages, **options), "owls")


def sentences(document):
    found = extract(document)
    sections = sections_of(found.outline)
    return [(sections[sentence.part], sentence.text) for sentence in found.sentences]


def outline(document):
    return [" > ".join(part.headings) for part in document.parts]


def text(document):
    return " ".join(paragraph for part in document.parts for paragraph in part.paragraphs)


def run_in(y, words, rest, font=BOLD):
    return f"BT /F{font} 11 Tf {LEFT} {842 - y} Td ({words}) Tj /F0 11 Tf ({rest}) Tj ET"


@pytest.mark.parametrize(
    ("name", "sizes", "last"),
    [
        ("invisible", (2, 2, 2, 2, 0), "Discussion"),
        ("spaced-headings", (2, 2, 2, 2, 0), "DISCUSSION"),
        ("masthead", (2, 2, 2, 2, 0), "Discussion"),
        ("small-methods", (2, 2, 2, 2, 4), "Methods"),
        ("structured-abstract", (6, 2, 2, 2, 0), "Discussion"),
        ("lost-heading", (4, 6, 4, 11, 5), "Experimental procedures > Experimental animals"),
    ],
)
def test_samples(name, sizes, last):
    document = sample(name)
    found = sentences(document)
    sections = ("abstract", "introduction", "results", "discussion", "other")
    assert Counter(section for section, _ in found) == +Counter(
        dict(zip(sections, sizes, strict=True))
    )
    assert found[sizes[0]][1].startswith("The opening of this paper")
    assert (document.title, outline(document)[-1]) == ("Herons at dawn beside a river", last)
    assert not document.warnings


def test_glyphs_with_no_name_are_shown_and_counted():
    document = sample("lost-ligature")
    assert text(document).startswith("The herons took \ufffdve \ufffdsh from the \ufffdrst pool.")
    (warning,) = document.warnings
    assert warning.startswith("3 characters on page 1 could not be read")


@pytest.mark.parametrize("name", OUTLINES)
def test_real_journals(shared, name):
    score = journal_scores(shared / "data/papers/pdf-journals" / f"{name}.pdf")
    assert (score.missed, score.extra, score.damaged, score.warnings) == ([], [], [], [])


def test_white_text_under_the_print_is_left_out():
    hidden = ["1 g", (LEFT + 20, 143, 11, PLAIN, "Please check this."), "0 g"]
    assert text(read(OPENING + hidden)) == " ".join(SECOND)


def test_a_scan_is_read_from_its_ocr_and_says_so():
    document = read(
        [PICTURE, "3 Tr", *OPENING, *lines(LEFT, 182, LAST)], [PICTURE], lines(LEFT, 300, FIRST)
    )
    assert text(document).startswith(SECOND[0])
    assert document.warnings == [
        "The text of page 1 comes from OCR, so words may be misread.",
        "Nothing was read from page 2, where there is only a picture.",
    ]


def test_prose_that_is_left_out_is_reported():
    document = read([*OPENING, *lines(LEFT, 182, SECOND * 6), *lines(RIGHT, 130, SECOND * 5, 9)])
    (warning,) = document.warnings
    assert warning.startswith("About 42% of the prose (195 words, on page 1) was left out")


def test_a_turned_page_is_read():
    page = ["0 1 -1 0 842 0 cm", *OPENING]
    assert text(read(page, entries="/Rotate 90")) == " ".join(SECOND)


def test_an_embedded_page_is_read_under_its_stamps():
    stamps = [(20 + 60 * n, 20, 7, SANS, "Preprint") for n in range(9)]
    assert text(read([*stamps, "/Inner Do"], embedded=(OPENING, "0 0 595 842"))) == " ".join(SECOND)


def test_a_figure_cut_from_another_page_brings_no_text():
    figure = (lines(LEFT, 200, WIDE * 12), "50 300 300 400")
    assert text(read([*OPENING, "/Inner Do"], embedded=figure)) == " ".join(SECOND)


def test_a_drop_cap_joins_its_word():
    beside = lines(LEFT + 32, 130, ["wls hunt at night, when the fields are dark", FIRST[1]])
    page = [TITLE, heading(LEFT, 100, "Introduction"), (LEFT, 143, 40, PLAIN, "O"), *beside]
    assert text(read(page + lines(LEFT, 156, SECOND))).startswith("Owls hunt at night")


def test_a_power_is_not_run_into_its_number():
    power = f"BT /F0 11 Tf {LEFT} 660 Td (We saw 10) Tj /F0 7 Tf 4 Ts (6) Tj /F0 11 Tf 0 Ts"
    assert text(read([*OPENING, f"{power} ( mice.) Tj ET"])).endswith("We saw 10⁶ mice.")


def test_a_paper_that_breaks_no_words_keeps_its_hyphens():
    last = ["They were timed with one of the very best high-", "performance clocks."]
    pages = [
        lines(LEFT, 190 + n, [f"{line[:-1]}{'s' * n}." for line in SECOND * 10]) for n in range(3)
    ]
    assert "high-performance" in text(read(OPENING, *pages, lines(LEFT, 300, last)))


def test_an_unheaded_abstract_and_introduction():
    page = [TITLE, *lines(LEFT, 110, WIDE, 10, SANS), *lines(LEFT, 200, FIRST + SECOND)]
    page += [heading(LEFT, 360, "Results"), *lines(LEFT, 380, SECOND)]
    assert outline(read(page)) == ["Abstract", "", "Results"]


def test_an_essay_has_no_abstract():
    assert outline(read([TITLE, *lines(LEFT, 110, FIRST + SECOND)])) == [""]


def test_an_abstract_with_run_in_labels():
    page = [TITLE, heading(LEFT, 100, "Abstract")]
    page += [
        run_in(120 + 13 * n, label, LAST[0][:-1] + ".")
        for n, label in enumerate(("Aims ", "Results: "))
    ]
    document = read([*page, heading(LEFT, 170, "Background"), *lines(LEFT, 190, FIRST + SECOND)])
    assert outline(document) == ["Abstract > Aims", "Abstract > Results", "Background"]
    assert sentences(document)[1] == ("abstract", LAST[0][:-1] + ".")


def test_a_letter_has_run_in_headings():
    page = [TITLE, *lines(LEFT, 100, WIDE, 9)]
    for n, name in enumerate(("Introduction", "Results", "Conclusion")):
        page += [run_in(200 + 80 * n, f"{name}.", f"\xd0{FIRST[0]}", ITALIC)]
        page += lines(LEFT, 213 + 80 * n, SECOND)
    assert outline(read(page)) == ["Abstract", "Introduction", "Results", "Conclusion"]


def test_headings_nest_by_their_type():
    page = [TITLE]
    names = [("1 | RESULTS", BOLD), ("Dives", ITALIC), ("Misses", ITALIC), ("OUTLOOK", BOLD)]
    for n, (name, font) in enumerate(names):
        page += [(LEFT, 110 + 90 * n, 11, font, name), *lines(LEFT, 128 + 90 * n, FIRST[:2])]
    assert outline(read(page)) == [
        "1 RESULTS",
        "1 RESULTS > Dives",
        "1 RESULTS > Misses",
        "OUTLOOK",
    ]


def test_a_bookmark_marks_a_heading_only_where_the_page_has_it():
    page = [*OPENING, (LEFT, 200, 11, PLAIN, "Why owls?"), *lines(LEFT, 213, LAST)]
    document = read(page, bookmarks=["Introduction", "Why owls?", "Discussion"])
    assert outline(document) == ["Introduction", "Why owls?"]


@pytest.mark.parametrize(("stated", "title"), [("Barn owls and their dives", 1), ("proof.pdf", 0)])
def test_the_stated_title_counts_only_where_the_page_has_it(stated, title):
    page = [(LEFT, 90, 13, SANS, "Barn owls and their dives"), *OPENING]
    document = read(page, title=stated)
    assert document.title == (TITLE[-1], "Barn owls and their dives")[title]


def test_a_short_title_is_not_taken_for_the_journal():
    page = [(LEFT, 50, 14, BOLD, "How owls hunt"), (LEFT, 90, 12, BOLD, "Ann Lee Bo Chen Cy Dunn")]
    assert read(page + OPENING[1:]).title == "How owls hunt"


def test_a_caption_without_a_colon_is_no_heading():
    caption = [(LEFT, 220, 11, BOLD, "Fig. 1 An owl in flight"), *lines(LEFT, 233, LAST)]
    document = read([*OPENING, *caption, *lines(LEFT, 290, SECOND)])
    assert (outline(document), text(document)) == (["Introduction"], " ".join(SECOND * 2))


def test_notes_beside_the_abstract_stay_out_of_it():
    notes = lines(15, 123, ["Received", "2 May 2001"], 7, SANS)
    page = [TITLE, *notes, *lines(LEFT + 20, 110, WIDE, 10), heading(LEFT, 200, "Introduction")]
    document = read([*page, *lines(LEFT, 220, FIRST + SECOND)])
    assert document.parts[0].paragraphs == [" ".join(WIDE)]


def test_a_page_may_have_two_sets_of_columns():
    addresses = lines(LEFT, 110, ["Some Department, Some University"] * 14, 7)
    abstract = lines(220, 110, [f"{line} And so on and so forth." for line in SECOND * 3], 10)
    page = [TITLE, *addresses, *abstract, heading(LEFT, 330, "Introduction")]
    document = read([*page, *lines(LEFT, 350, FIRST), *lines(RIGHT, 330, SECOND + SECOND)])
    assert outline(document) == ["Abstract", "Introduction"]
    assert " ".join(document.parts[1].paragraphs) == " ".join(FIRST + SECOND + SECOND)


def test_references_across_the_foot_leave_both_columns_whole():
    cited = ["Lee, A. (2001). The owls of the fields and woods. Owls 3."] * 4
    page = [*OPENING, *lines(RIGHT, 110, SECOND + LAST), heading(LEFT, 260, "References")]
    document = read([*page, *lines(LEFT, 280, cited, 8), *lines(RIGHT, 280, cited, 8)])
    assert text(document) == " ".join(SECOND + SECOND + LAST)


BODY = [heading(LEFT, 300, "Introduction"), *lines(LEFT, 320, SECOND * 3)]


@pytest.mark.parametrize(
    "above",
    [
        [(LEFT, 20, 18, PLAIN, "Birds & Mice of the Field")],
        [(LEFT, 15, 7, PLAIN, "Field Notes 12 (2001) 1-5"), (LEFT, 40, 24, PLAIN, "Field Notes")],
        [(10, 70, 9, SANS, "OPEN")],
    ],
)
def test_what_stands_above_or_beside_the_title_is_not_of_it(above):
    assert read([*above, TITLE, *BODY]).title == TITLE[-1]


def test_a_title_may_be_marked_only_by_capitals():
    assert read([(LEFT, 70, 11, PLAIN, TITLE[-1].upper()), *BODY]).title == TITLE[-1].upper()


def test_a_manuscript_under_a_cover_sheet():
    cover = [(LEFT, 70, 20, SANS, "Author version"), (LEFT, 110, 10, SANS, TITLE[-1])]
    page = [heading(LEFT, 60, "Abstract (250 words)"), *lines(LEFT, 80, LAST)]
    page += [heading(LEFT, 130, "1.1 Introduction"), *lines(LEFT, 150, SECOND)]
    page += [heading(LEFT, 220, "2.1 Results")]
    for y, words in ((245, "2.1.1 Dives"), (345, "2.2 Rain")):
        page += [(LEFT, y, 11, ITALIC, words), *lines(LEFT, y + 20, SECOND)]
    document = read([*cover, *lines(LEFT, 200, FIRST, 10, SANS)], page, title=TITLE[-1])
    assert (document.title, outline(document)) == (
        TITLE[-1],
        ["Abstract", "1.1 Introduction", "2.1 Results > 2.1.1 Dives", "2.1 Results > 2.2 Rain"],
    )


def test_an_inset_abstract_keeps_all_its_paragraphs():
    page = [TITLE, heading(LEFT, 110, "Abstract"), *lines(90, 130, SECOND), *lines(90, 195, LAST)]
    document = read([*page, heading(LEFT, 250, "Owls at night"), *lines(LEFT, 270, WIDE * 3)])
    assert outline(document) == ["Abstract", "Owls at night"]


def test_an_abstract_in_small_type_keeps_its_first_lines():
    opening = [f"{FIRST[0]} {FIRST[1]} We", f"saw {FIRST[4][7:]} and found that they dive about"]
    abstract = [*opening, f"2.5 times a night. {SECOND[1]}", *SECOND[2:], *LAST]
    small = [(LEFT, 110 + 11 * n, 10, ITALIC, line) for n, line in enumerate(abstract)]
    assert text(read([TITLE, *small, *BODY])).startswith(" ".join(abstract))


def test_a_formula_does_not_take_its_paragraph_with_it():
    formula = [(x, 156 + 9 * n, 11, ITALIC, "a + b") for n in range(3) for x in (120, 200)]
    page = [*OPENING[:2], *lines(LEFT, 130, LAST), *formula, *lines(LEFT, 260, SECOND * 3)]
    assert text(read(page)) == " ".join(LAST + SECOND * 3)


def test_italics_among_the_references_do_not_end_them():
    cited = [(LEFT, 270, 11, ITALIC, "Transactions of the Royal Society for Owls and Mice")]
    references = [heading(LEFT, 200, "References"), *lines(LEFT, 220, LAST), *cited]
    page = [*OPENING, *references, *lines(LEFT, 283, SECOND)]
    assert outline(read(page)) == ["Introduction"]


def test_small_print_that_is_left_out_is_reported_in_a_long_paper_with_figures():
    small = [
        f"BT 122 Tz /F0 9 Tf {LEFT} {700 - 11 * n} Td ({line}) Tj 100 Tz ET"
        for n, line in enumerate(SECOND * 4)
    ]
    caption = (LEFT, 100, 9, PLAIN, "Figure 1: An owl.")
    pages = [[*OPENING, *lines(LEFT, 182, SECOND * 8)], lines(LEFT, 150, FIRST * 6)]
    pages.append([*lines(LEFT, 140, LAST * 18), *lines(RIGHT, 140, FIRST * 6)])
    (warning,) = read(*pages, [caption, *small]).warnings
    assert "(156 words, on page 4) was left out" in warning
