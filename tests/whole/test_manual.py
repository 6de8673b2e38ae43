"""The manual's walk-throughs run as written, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def squashed(text):
    return " ".join(text.split())


@pytest.mark.any_database
@pytest.mark.parametrize("name", ["table", "papers"])
def test_a_walk_through_prints_what_it_shows(name, nlpgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / f"docs/walk-through-{name}.md").read_text("utf-8")
    printed, checked = "", 0
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        lines = block.replace("\\\n", "").splitlines()
        if kind == "sh":
            printed = squashed(" ".join(nlpgen(*shlex.split(line)[1:]) for line in lines))
        else:
            assert [line for line in lines if squashed(line) not in printed] == [], printed
            checked += 1
    assert checked >= 5


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
