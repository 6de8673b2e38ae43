import pytest
from lxml import html

from annotation.reports.cache import current_figures
from annotation.stats.agreement import alphas_without, best_known_kappas, least_agreeing
from tests.factories import make_study, simulate

NAMES = " ".join(f"person-{number}" for number in range(120))


@pytest.fixture
def pages(pages_of):
    study = make_study(size=30, seats=12, modules=["is_vague"], independent=NAMES)
    simulate(study, agreement=0.8)
    return pages_of(study)


def test_pages_show_a_part_and_say_so(pages):
    found = current_figures(pages.study).modules["is_vague"]["independent"]
    page = pages.get("figures/modules/is_vague/").text
    assert f"Of {len(found.cohen_kappas):,} pairs, these 28 share the most" in page
    assert "Of 120 people, these 8 agree least" in page
    assert len(page) < 50_000
    assert found.shown_kappas[0].items() <= found.cohen_kappas.items()

    assert "the first 20 of 120" in pages.get("dashboard/").text
    for path in ("annotators/", "settings/"):
        rows = [html.fromstring(pages.get(path, page=n).text).xpath("//tbody/tr") for n in (1, 2)]
        assert list(map(len, rows)) == [100, 20]


def test_those_shown_share_the_most_items_or_agree_least():
    units = [{"a": 1, "b": 1, "c": 0}, {"a": 0, "b": 0, "d": 0}, {"c": 1}]
    kappas, pairs = best_known_kappas(units, 1)
    assert (list(kappas), kappas["a", "b"].value, pairs) == ([("a", "b")], 1, 5)
    assert least_agreeing(units) == ["c", "a", "b", "d"]
    assert alphas_without(units, names=["c"]) == {"c": alphas_without(units)["c"]}
