import json

import numpy as np
import pandas as pd
import pytest

from annotation.models import Study


@pytest.fixture
def table():
    """Simulated. The model says "kind" too often, and most of all in the forum."""
    chance, size = np.random.default_rng(3), 900
    frame = pd.DataFrame(
        {
            "id": [f"t{number:03}" for number in range(size)],
            "text": [f"Post number {number}." for number in range(size)],
            "site": chance.choice(["blog", "forum"], size),
            "year": chance.integers(2015, 2025, size),
            "length": chance.normal(50, 10, size).round(1),
            "thread": [f"thread {number // 6}" for number in range(size)],
        }
    )
    is_kind = chance.random(size) < 0.2 + 0.04 * (frame["year"] - 2015)
    is_wrong = ~is_kind & (chance.random(size) < np.where(frame["site"] == "forum", 0.6, 0.1))
    return frame.assign(
        truth=np.where(is_kind, "kind", "rude"),
        model=np.where(is_kind | is_wrong, "kind", "rude"),
        sure=(chance.random(size) - 0.3 * is_wrong).round(2),
    )


class Audit:
    def __init__(self, nlpgen, folder, table):
        self.nlpgen, self.folder, self.table = nlpgen, folder, table

    def load(self, *options):
        self.table.to_csv(self.folder / "table.csv", index=False)
        roles = ("--id", "id", "--text", "text", "--label", "model", "--confidence", "sure")
        self.nlpgen("import_table", self.folder / "table.csv", "--name", "posts", *roles, *options)
        return self

    def draw(self, design="efficient", size=200):
        plan = ("--design", design, "--size", size, "--seats", 1)
        self.nlpgen("draw_sample", "--run", "posts", "--study", "posts", *plan)
        return self

    def judge(self):
        """One simulated annotator gives every item its true answer."""
        self.nlpgen(
            "assign", "--study", "posts", "--protocol", "independent", "--annotators", "ada"
        )
        rows = self.table[self.table["id"].isin(self.drawn)]
        given = pd.DataFrame({"paper": rows["id"], "value": rows["truth"]})
        given = given.assign(protocol="independent", module="label", index=0, annotator="ada")
        given.to_csv(self.folder / "judged.csv", index=False)
        self.nlpgen("import_judgements", self.folder / "judged.csv", "--study", "posts")
        return self

    def estimate(self, *options):
        return json.loads(self.nlpgen("estimate", "--study", "posts", "--format", "json", *options))

    def grow(self, *options):
        return self.nlpgen("grow_sample", "--study", "posts", *options)

    @property
    def study(self):
        return Study.objects.get(name="posts")

    @property
    def drawn(self):
        return set(self.study.items.values_list("sentence__paper__name", flat=True))


@pytest.fixture
def audit(nlpgen, tmp_path, table):
    return Audit(nlpgen, tmp_path, table)
