import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import nlpgen

MANUAL = Path(__file__).parents[2] / "docs/python.md"


@pytest.fixture(autouse=True)
def _own_database(monkeypatch, tmp_path):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.chdir(tmp_path)


def test_the_manuals_example_runs_inside_an_event_loop():
    made = {}

    async def cells():
        for block in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL):
            exec(block, made)

    with ThreadPoolExecutor() as pool:  # The browser tests keep a loop of their own in this thread.
        pool.submit(asyncio.run, cells()).result()

    forum = made["fitted"].set_index("term").loc["forum"]
    assert forum["model"] == pytest.approx(1, abs=0.15)
    assert forum["low"] < 0 < forum["high"] < forum["model"]
    assert made["found"].sentence.endswith("would have misled.")
    assert "Simulated judgements" in repr(made["found"])
    home = made["home"]
    assert len(made["more"])
    assert not set(made["more"]["paper"]) & set(made["items"]["paper"])
    assert sorted(home.judgements("audit")["value"]) == sorted(made["given"]["value"])
    report = home.report("audit").set_index(["figure", "answer"])
    assert report.loc[("recall", "kind"), "value"] == 1
    assert "Verified" in home.command("verify_export", "audit.zip")


def test_a_frames_own_text_comes_back_and_a_refusal_names_its_cause():
    home = nlpgen.open("home")
    frame = pd.DataFrame(
        {
            "id": ["007", "=1+1", "NA"],
            "-text": ["Un café", 12, "Two\nlines"],
            "model": ["a", "b", "a"],
            "round": ["first", "final", "final"],
            'size, in "cm"': [1.5, None, 3],
        }
    )
    home.import_table(frame, "odd", id="id", text="-text", label="model")

    assert set(home.labels("odd")["paper"]) == set(frame["id"])
    assert set(home.sample("odd", "all")["paper"]) == set(frame["id"])
    found = home.estimate("all", predictors=['size, in "cm"'], family="linear")
    assert found.coefficients["term"][1] == 'size, in "cm"'
    with pytest.raises(nlpgen.Refusal, match=r"^There is no study “other”"):
        home.report("other")
    with pytest.raises(nlpgen.Refusal, match="unrecognized arguments: --colour=red"):
        home.grow("all", add=1, colour="red")


def test_it_labels_papers():
    Path("paper.md").write_text("# A title\n\n## Results\n\nWe find that larger models are better.")
    home = nlpgen.open("home")
    home.import_papers("paper.md", corpus="papers")

    labels = home.label("papers", "baseline", "rules")

    assert labels[["paper", "about_outcome"]].values.tolist() == [["paper", "True"]]
