import zipfile

from playwright.sync_api import expect

from annotation.demo.building import PAPERS
from nlpgen_site.accounts.links import first_pi_link
from pipeline.models import Run
from pipeline.runs.labelling import work_on


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_a_pi_goes_from_papers_to_an_audited_set(page_of, finish_jobs, nlpgen, tmp_path):
    page = page_of()
    page.goto(first_pi_link())
    click(page, "Sign in")

    click(page, "Import papers", "link")
    broken = tmp_path / "broken.xml"
    broken.write_text("<TEI><text>")
    page.get_by_label("Corpus").fill("mine")
    page.locator("[type=file]").set_input_files([*sorted(PAPERS.iterdir()), broken])
    click(page, "Import")
    page.wait_for_url("**/jobs/**")
    finish_jobs()
    expect(page.locator("main")).to_contain_text("broken.xml")

    page.goto("/")
    click(page, "Start a run", "link")
    page.locator("[name=name]").fill("baseline")
    page.locator("[name=engine][value=rules]").check()
    click(page, "Start the run")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Rule baseline")
    work_on(Run.objects.get())
    click(page, "Draw a sample", "link")

    page.get_by_label("Name of the study").fill("audit")
    page.get_by_label("Size").fill("4")
    page.get_by_label("Seats").fill("1")
    expect(page.get_by_role("region", name="Preview")).not_to_contain_text("short")
    click(page, "Create the study")
    click(page, "Assign annotators", "link")
    page.get_by_label("New people").fill("ana")
    click(page, "Preview the workload")
    page.get_by_role("button", name="Assign", exact=True).click()
    invitation = page.get_by_role("textbox", name="ana").input_value()
    click(page, "Watch", "link")

    ana = page_of()
    ana.goto(invitation)
    for field in ana.locator("[type=password]").all():
        field.fill("a long enough phrase")
    click(ana, "Save and sign in")
    click(ana, "Start", "link")
    click(ana, "Start judging", "link")
    ana.wait_for_selector("body[data-ready]")
    for key in "1112":
        ana.keyboard.press(key)
    expect(ana.locator("#finished")).to_be_visible()
    expect(ana.locator("#save-state")).to_have_text("Saved")

    # The dashboard has been open all the while.
    outcome = page.get_by_role("row").filter(has_text="About an outcome").first
    expect(outcome).to_contain_text(".75")

    click(page, "Export", "link")
    click(page, "Export the audited set")
    page.wait_for_url("**/jobs/**")
    finish_jobs()
    with page.expect_download() as download:
        click(page, "Download", "link")
    download.value.save_as(tmp_path / "set.zip")
    judgements = zipfile.ZipFile(tmp_path / "set.zip").read("judgements.csv").decode()
    assert len(judgements.splitlines()) == 1 + 4
    nlpgen("verify_export", tmp_path / "set.zip")
