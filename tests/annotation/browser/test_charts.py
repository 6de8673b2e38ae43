import pytest

from tests.factories import make_study, simulate

pytestmark = pytest.mark.any_database

# A chart's shape as its page declares it, and as its file has it.
SHAPES = """() => Promise.all([...document.querySelectorAll("main img")].map(async (image) => {
  await image.decode();
  const source = image.previousElementSibling;
  const given = source && matchMedia(source.media).matches ? source : image;
  return [given.getAttribute("height") / given.getAttribute("width"),
          image.naturalHeight / image.naturalWidth];
}))"""


def test_a_chart_has_the_shape_that_its_page_held_for_it(page_of, pi):
    study = make_study(verification="a", independent="b", seats=1, modules=["about_outcome"])
    simulate(study)
    at, page = study.get_absolute_url(), page_of(pi)
    for url, width in (
        (f"{at}figures/", 1366),
        (f"{at}figures/anchoring/", 390),
        (f"{at}conclusions/", 390),
        (f"{at}figures/compare/", 390),
        (f"{study.run.get_absolute_url()}analysis/sections/", 1366),
    ):
        page.set_viewport_size({"width": width, "height": 768})
        page.goto(url)
        [(held, drawn)] = page.evaluate(SHAPES)
        assert held == pytest.approx(drawn, abs=0.004), url


def test_a_narrow_chart_keeps_the_names_of_its_rows(pi_client):
    study = make_study(verification="a", seats=1, modules=["about_outcome", "is_vague"])
    simulate(study)
    url = f"{study.get_absolute_url()}figures/compare/download.svg?narrow=1"
    assert "About an outcome" in pi_client.get(url).text
