"""Superscripts, subscripts, citations and formulas."""

import pytest

from tests.papers import sentences_in, tei, write

PUBMED = (
    "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>5</PMID><Article><Abstract>"
    "<AbstractText>{}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
    "</PubmedArticleSet>"
)
JATS = "<article><front/><body><sec><title>Results</title><p>{}</p></sec></body></article>"
TEI = tei(("1", "Introduction", "<p>{}</p>"), abstract="")


@pytest.fixture
def read(tmp_path):
    def texts(frame, xml, name="a.xml"):
        return [text for _, text in sentences_in(write(tmp_path / name, frame.format(xml)))]

    return texts


def cited(number):
    return f'<xref ref-type="bibr">{number}</xref>'


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("Each pool held 10<sup>6</sup> cells.", "Each pool held 10⁶ cells."),
        ("We gave 2x10<sup>-3</sup> g L<sup>−1</sup>.", "We gave 2x10⁻³ g L⁻¹."),
        ("Ca<sup>2+</sup>, CO<sub>2</sub> and <sup>13</sup>C.", "Ca²⁺, CO₂ and ¹³C."),
        ("It is 3 m<sup>2</sup>, or 3 metres<sup>2</sup>.", "It is 3 m², or 3 metres²."),
        ("So (x − 3)<sup>2</sup> and R<sup>2 </sup>= 1.", "So (x − 3)² and R² = 1."),
        ("Take 10<sup>1.5</sup>, t<sub>max</sub>.", "Take 10^(1.5), t_max."),
        ("Na<sub>v</sub>1 and e<sup>x<sub>1</sub></sup>.", "Na_(v)1 and e^x₁."),
        ("We kept it at 37<sup>o</sup>C.", "We kept it at 37°C."),
        ("The 2<sup>nd</sup> Owlex<sup>®</sup> dose.", "The 2nd Owlex® dose."),
        ("Owls hunt<sup>1,2</sup> and sleep<sup>3</sup>.", "Owls hunt [1,2] and sleep [3]."),
        ("Owls hunt.<sup>4-6</sup> Mice hide.", "Owls hunt.[4-6]|Mice hide."),
        ("It is COVID-19<sup>2</sup>.", "It is COVID-19 [2]."),
    ],
)
def test_scripts_in_every_markup(read, marked, plain):
    in_tei = marked.replace("<sup>", '<hi rend="superscript">').replace("</sup>", "</hi>")
    in_tei = in_tei.replace("<sub>", '<hi rend="subscript">').replace("</sub>", "</hi>")
    found = [
        read(PUBMED, marked),
        read(JATS, marked),
        read(TEI, in_tei),
        read("{}", marked, "a.md"),
    ]
    assert found == [plain.split("|")] * 4


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (f"It was 10<sup>{cited(6)}</sup>.", "It was 10 [6]."),
        (f"It was 10{cited('<sup>6</sup>')}.", "It was 10 [6]."),
        (f"In m<sup>{cited(2)}</sup><sup>,</sup><sup>{cited(3)}</sup>.", "In m [2,3]."),
        (f"In 5 m<sup>2</sup><sup>{cited(4)}</sup>.", "In 5 m² [4]."),
        (f"We fit distance<sup>2</sup> ({cited(1)}).", "We fit distance² (1)."),
        (f"Of Cl<sup>−</sup>{cited('<sup>4</sup>')}.", "Of Cl⁻ [4]."),
        (f"Owls<sup>[</sup><sup>{cited(4)}</sup><sup>]</sup>.", "Owls [4]."),
        (f"Owls hunt.<sup>{cited(1)}–{cited(3)}</sup> Mice hide.", "Owls hunt.[1–3]|Mice hide."),
        (f"Owls hunt{cited(1)},{cited(2)}, we think.", "Owls hunt [1,2], we think."),
        (f"Owls [{cited(1)}, {cited(2)}] hunt ({cited(3)}).", "Owls [1, 2] hunt (3)."),
        (f"See ref. {cited(1)} and {cited('Lee 2001')}.", "See ref. 1 and Lee 2001."),
        ('We saw 10<xref ref-type="fn"><sup>2</sup></xref> owls.', "We saw 10 owls."),
    ],
)
def test_a_citation_is_no_power(read, marked, plain):
    assert read(JATS, marked) == plain.split("|")


def test_bare_numbers_in_tei_are_citations_only_where_the_paper_cites_so(read):
    bare, named = '<ref type="bibr">4</ref>', '<ref type="bibr">(Lee, 2001)</ref>'
    assert read(TEI, f"Owls hunt {bare} .") == ["Owls hunt [4]."]
    assert read(TEI, f"Owls {bare} hunt {named} {named}.")[0].startswith("Owls 4 hunt")


@pytest.mark.parametrize(
    ("formula", "plain"),
    [
        ("\n <mover>\n <mi>V</mi>\n <mo>.</mo>\n </mover>\n <mi>O</mi>\n <mn>2</mn>\n", "V̇O2"),
        ("<msup><mn>10</mn><mrow><mo>-</mo><mn>6</mn></mrow></msup>", "10⁻⁶"),
        ("<msub><mi>x</mi><mi>i</mi></msub><mi>y</mi><mo>=</mo><mn>1</mn>", "x_i y = 1"),
        ("<mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>2</mn></mrow></mfrac>", "1/(n+2)"),
        ("<mn>2</mn><mfrac><mn>1</mn><mn>3</mn></mfrac>", "2(1/3)"),
        ("<mrow><mfrac><mn>1</mn><mn>2</mn></mfrac></mrow><mi>m</mi>", "(1/2)m"),
        ("<msqrt><mn>2</mn></msqrt><mi>x</mi>", "(√2)x"),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi>", "sin x"),
        ("<msqrt><mn>2</mn></msqrt><mfenced><mi>a</mi><mi>b</mi></mfenced>", "√2(a, b)"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>13</mn></mmultiscripts>", "¹³C"),
        ("<semantics><mi>α</mi><annotation>\\alpha</annotation></semantics>", "α"),
    ],
)
def test_a_formula_stays_in_its_sentence(read, formula, plain):
    marked = f'A high <math xmlns="http://www.w3.org/1998/Math/MathML">{formula}</math> helps.'
    for frame in (PUBMED, JATS, TEI):
        assert read(frame, marked) == [f"A high {plain} helps."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Herons wade in shallow water", '<ref type="bibr">[4]</ref> and wait for fish.'),
        ("Herons wade", "(Lee, 2001) and wait."),
        ("Herons wade (Lee, 2001;", "Kim, 2002) and wait."),
        ("So say Lee et al.", "(2001), who waited."),
    ],
)
def test_a_paragraph_cut_at_a_citation_is_joined(read, first, second):
    whole = f"{first} {second}"
    assert read(TEI, f"{first}</p><p>{second}") == read(TEI, whole)
    assert len(read(TEI, whole)) == 1


def test_a_paragraph_may_open_with_a_citation(read):
    assert read(TEI, "Herons wade.</p><p>[4] saw it.") == ["Herons wade.", "[4] saw it."]


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("pubmed-superscript-a.xml", ["Each pool held 10⁶ cells."]),
        ("pubmed-mathml-a.xml", ["Herons with a high V̇O2 flew further."]),
        ("tei-fragment-a.tei.xml", ["Herons wade in shallow water [4] and wait for fish."]),
        ("split-a.md", ["Growth needs vitamin D.", "Mice were then weighed."]),
    ],
)
def test_files_that_the_first_release_misread(shared, name, last):
    assert [text for _, text in sentences_in(shared / "cases" / name)][-len(last) :] == last


@pytest.mark.parametrize(
    ("ending", "sections"),
    [("", {"abstract", "results"}), ("# Discussion\n\nSo it is.", {"abstract", "discussion"})],
)
def test_a_whole_body_under_the_abstracts_heading_is_no_abstract(tmp_path, ending, sections):
    text = f"# Abstract\n\nOwls hunt.\n\n## Results\n\n{'They caught mice. ' * 300}\n\n{ending}"
    assert {section for section, _ in sentences_in(write(tmp_path / "a.md", text))} == sections
