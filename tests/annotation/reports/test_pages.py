import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from annotation.models import Judgement
from annotation.reports.cache import current_figures
from annotation.stats.selection import Selection, selected
from annotation.studies.assigning import assign
from annotation.studies.sampling import Unlabelled
from pipeline.scheme_store import current_version
from tests.factories import accounts, batch_of, judge, make_corpus, make_run, make_study, simulate

PAGES = (
    "",
    "verdicts/",
    "dashboard/",
    "live/",
    "items/",
    "figures/",
    "figures/anchoring/",
    "figures/stand-in/",
    "figures/labels/",
    "figures/labels/end-to-end/verification/",
    "figures/score/",
)


def ragged(scheme="nlpgenx", size=12):
    """Four people share three seats, and some could not judge or gave no correction."""
    run = make_run(make_corpus(papers=2), scheme=scheme)
    study = make_study(run, verification="a b c d", independent="e f g h", size=size)
    simulate(study, agreement=0.7)
    ids = list(Judgement.objects.order_by("assignment__item", "pk").values_list("pk", flat=True))
    Judgement.objects.filter(pk__in=ids[::11]).update(value=None, correction=None)
    Judgement.objects.filter(pk__in=ids[::2]).update(correction=None)
    return study


@pytest.fixture
def page(pi_client):
    def get(study, address=""):
        response = pi_client.get(
            address if address[:1] == "/" else study.get_absolute_url() + address
        )
        assert response.status_code == 200, address
        return html.fromstring(response.text)

    return get


def words(element):
    return " ".join(element.text_content().split())


def behind(figures, link):
    given = parse_qs(urlsplit(link.get("href")).query)
    selection = {name: v if name == "annotator" else v[0] for name, v in given.items()}
    return selected(figures, Selection(**selection))


@pytest.mark.parametrize(
    ("scheme", "modules"),
    [("nlpgenx", ["is_vague", "get_target_sent", "removable_framing"]), ("zoning", ["zone"])],
)
def test_every_number_leads_to_as_many_items_as_it_rests_on(scheme, modules, db, page):
    study, claims = ragged(scheme, size=14), {}
    figures = current_figures(study)
    more = [f"figures/modules/{name}/" for name in modules]
    for address in ("dashboard/", "figures/", "figures/anchoring/", "figures/labels/1/", *more):
        for link in page(study, address).xpath("//a[contains(@href, 'items/?')]"):
            n = re.search(r"n = (\d+)", words(link.getparent())) if link.xpath("b") else None
            if claim := n or re.match(r"(\d+)( |$)", words(link)):
                claims[link.get("href")] = int(claim[1])
                assert len(behind(figures, link)) == int(claim[1]), (address, link.get("href"))
    assert len(claims) > 50
    # The page lists what the selection holds, whichever filters a link uses.
    for href, n in {tuple(parse_qs(urlsplit(h).query)): (h, n) for h, n in claims.items()}.values():
        assert len(page(study, href).xpath("//tbody/tr")) == n


def test_an_accuracy_leads_to_the_items_that_make_it(db, page):
    study = ragged()
    link = page(study, "dashboard/").xpath(
        "//*[@id='all-independent']//tr[th/a='Vague descriptor']/td[2]//a"
    )[0]
    rows = [
        [words(cell) for cell in row] for row in page(study, link.get("href")).xpath("//tbody/tr")
    ]
    assert {(row[1], row[2]) for row in rows} == {("Vague descriptor", "Yes")}
    with_model = [row[4].startswith("With the model") for row in rows]
    assert words(link) == f"{sum(with_model) / len(with_model):.3f}"


def test_the_end_to_end_check_leads_to_its_sentences(db, page):
    study = ragged(size=14)
    labels = page(study, "figures/labels/")
    links = labels.xpath("//a[contains(@href, 'end-to-end')]")
    assert len(links) > 4
    for link in links:
        hits, n = map(int, re.findall(r"\d+", words(link)))
        rows = page(study, link.get("href")).xpath("//tbody/tr")
        if "both" in link.get("href"):
            holding = [words(row[2]) == words(row[3]) != "—" for row in rows]
        else:
            holding = [words(row[3]) == "Holds" for row in rows]
        assert (sum(holding), len(holding)) == (hits, n)


def test_an_items_page_shows_what_each_person_said_as_text(db, page):
    study = make_study(verification="vera", seats=1, modules=["is_vague"])
    seat = batch_of("vera", "is_vague").assignments.first()
    judge(seat, False, comment="<b>Surely</b> not")
    shown = words(page(study, f"items/{seat.item_id}/"))
    assert "vera Incorrect <b>Surely</b> not" in shown
    assert "Because of is_vague-cue." in shown


def test_the_live_figures_are_sent_again_only_after_a_change(db, page, pi_client):
    study = make_study(verification="vera", seats=1, modules=["is_vague"])
    seat = batch_of("vera", "is_vague").assignments.first()
    url = page(study, "dashboard/").get_element_by_id("live").get("data-url")
    assert pi_client.get(url).status_code == 204
    for verdict, shown in ((True, "100% 1 of 1 item"), (False, "0% 0 of 1 item")):
        judge(seat, verdict)
        live = page(study, url)
        assert f"verifiers {shown}" in words(live.get_element_by_id("tile-verification"))
        assert "Provisional 1 of 10" in words(live.get_element_by_id("tile-seats"))
        assert "vera verification 1 / 10" in words(live.get_element_by_id("people"))
        url = live.get("data-url")


def test_seats_that_nobody_holds_make_the_figures_provisional_again(db, page):
    study = make_study(verification="vera", seats=1, modules=["is_vague"])
    simulate(study)
    assert "Complete 10 of 10" in words(page(study, "dashboard/"))
    assign(study, "verification", accounts("vera"), seats=2)
    assert "Provisional 10 of 20" in words(page(study, "dashboard/"))


def test_the_dashboard_updates_by_itself_and_keeps_what_is_open(page_of, pi):
    study = make_study(verification="vera", seats=1, modules=["is_vague"])
    tab = page_of(pi)
    tab.clock.install()
    tab.goto(f"{study.get_absolute_url()}dashboard/")
    tab.get_by_text("No blind figures").click()
    judge(batch_of("vera", "is_vague").assignments.first(), True)
    tab.clock.run_for(4000)
    tab.get_by_text("1 of 1 item").wait_for()
    assert tab.get_by_text("People tend to accept").is_visible()


def test_the_dashboards_queries_do_not_grow_with_the_study(db, page):
    run, counts = make_run(), []
    for name, size, people in (("first", 2, "x"), ("small", 2, "a"), ("large", 12, "b c d")):
        study = make_study(run, name, verification=people, size=size, seats=1)
        simulate(study)
        with CaptureQueriesContext(connection) as queries:
            page(study)
        counts.append(len(queries))
    assert counts[1] == counts[2]


@pytest.mark.parametrize(
    ("people", "shown"), [("", "Nobody has judged yet"), ("a b c", "No item is decided")]
)
def test_a_study_with_no_judgements_says_so(people, shown, db, page, nlpgen):
    study = make_study(verification=people, size=2)
    assert shown in words(page(study, "dashboard/"))
    for address in (*PAGES, "figures/labels/1/", "figures/modules/removable_framing/"):
        page(study, address)
    assert ("0 of 66 seats" if people else "nobody is assigned") in nlpgen(
        "report", "--study=study"
    )


def test_a_study_without_a_model_shows_what_people_said(db, page, nlpgen):
    source = Unlabelled(make_corpus(papers=1), current_version("zoning"))
    study = make_study(source, independent="a b c", design="random")
    simulate(study, agreement=1)
    dashboard = page(study, "dashboard/")
    assert "α = 1.000 n = 10" in words(dashboard.get_element_by_id("tile-alpha"))
    counts = dashboard.xpath("//*[@id='majority-zone']//td/a")
    figures = current_figures(study)
    assert [len(behind(figures, link)) for link in counts] == [int(link.text) for link in counts]
    assert sum(int(link.text) for link in counts) == 10
    for address in (*PAGES, "figures/modules/zone/"):
        page(study, address)
    agreement, majorities = nlpgen("report", "--study=study").split("\n\n")[1:3]
    assert "Acc" not in agreement
    assert re.findall(r"zone +\w+ +(\d+)", majorities) == [link.text for link in counts]


def test_charts_are_svg_and_pdf_and_carry_the_studys_marks(db, pi_client):
    url = f"{ragged('zoning').get_absolute_url()}figures/charts/"
    for name in ("accuracy", "agreement", "anchoring", "reliability"):
        assert "Simulated judgements" in pi_client.get(f"{url}{name}.svg").text
    assert pi_client.get(f"{url}anchoring.pdf").content.startswith(b"%PDF")
    assert pi_client.get(f"{url}anchoring.exe").status_code == 404


def test_bad_filters_are_named(db, page):
    study = make_study(independent="a b c", size=2)
    assert "nothing is not one of" in words(page(study, "items/?module=nothing"))
    assert "Enter a number" in words(page(study, "figures/stand-in/?epsilon=much"))


def test_annotators_see_no_figures(db, client_of):
    study = make_study(independent="ian", seats=1, size=2)
    ian = client_of(accounts("ian")[0])
    more = (f"items/{study.items.first().pk}/", "figures/charts/accuracy.svg")
    assert {ian.get(study.get_absolute_url() + at).status_code for at in PAGES + more} == {403}
