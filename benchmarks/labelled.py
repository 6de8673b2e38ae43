"""Tables with a model's label and people's on every row: three real ones, and simulated ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass
class Table:
    """`frame` has `model`, `truth`, `group`, the predictors, and perhaps `confidence`."""

    name: str
    frame: pd.DataFrame
    answer: object
    predictors: list[str]
    size: int = 300
    cluster: str | None = None
    is_scale: bool = False
    systems: str | None = None


def real_tables(folder: Path) -> Iterator[Table]:
    frame = pd.read_csv(folder / "politeness/politeness_dataset.csv")
    frame = frame.assign(
        model=frame["Prediction_gpt-4o"],
        truth=frame["Prediction_human"].map({1: "polite", 0: "impolite"}),
        confidence=frame["Confidence_gpt-4o"],
        group=frame["Feature_3"],
    )
    yield Table("politeness", frame, "polite", ["Feature_3", "Feature_2"])

    frame = pd.read_json(folder / "pandalm/testset-v1.json")
    judge = pd.read_json(folder / "pandalm/gpt-3.5-turbo-testset-v1.json")
    frame = frame.assign(
        model=judge["gpt_result"].astype(str).str.lower().map({"1": 1, "2": 2, "tie": 0}),
        truth=frame.filter(like="annotator").mode(axis=1)[0],
        group=frame["cmp_key"].str.contains("llama"),
        longer=np.log1p(frame["response1"].astype(str).str.len()),
    )
    yield Table("PandaLM", frame, 1, ["longer"], 200, "instruction", systems="cmp_key")

    people = pd.read_csv(folder / "llm-rubric/people.tsv", sep="\t")
    judge = pd.read_csv(folder / "llm-rubric/model.tsv", sep="\t").query("criterion == 'Q0'")
    frame = people.merge(judge, on="text_id")
    frame = frame.assign(
        model=frame["sample_llm"],
        truth=frame["Q0"],
        confidence=frame.filter(like="_prob").max(axis=1),
        group=frame["dialogue_system"],
    )
    yield Table("LLM-Rubric", frame, 3, ["dialogue_system"], 100, is_scale=True)


def simulated(name: str, seed: int = 0, rows: int = 6000) -> Table:
    chance = np.random.default_rng(seed)
    x, threads = chance.normal(size=rows), np.arange(rows) // 30
    group = chance.random(rows) < (0.05 if name == "a rare group" else 0.3)
    odds, wrong = 0.5 * x + 0.5 * group, np.full(rows, 0.12)
    if name == "a rare answer":
        odds, wrong = odds - 4, np.full(rows, 0.01)
    elif name == "errors that depend on the group":
        wrong = np.where(group, 0.35, 0.03)
    elif name == "clusters":
        x, shared = chance.normal(size=(2, rows // 30 + 1))[:, threads]
        odds = 0.5 * x + 0.5 * group + 1.5 * shared
    elif name == "a useless model":
        wrong = np.full(rows, 0.5)
    elif name == "a useless model, a strong predictor":
        odds, wrong = 2 * x + group, np.full(rows, 0.5)
    truth = chance.random(rows) < 1 / (1 + np.exp(-odds))
    is_wrong = chance.random(rows) < wrong
    confidence = chance.normal(size=rows) - is_wrong * ("useless" not in name)
    frame = pd.DataFrame(
        {"model": truth ^ is_wrong, "truth": truth, "confidence": confidence}
        | {"x": x, "group": group, "thread": threads}
    )
    return Table(
        name, frame, True, ["x", "group"], cluster="thread" if name == "clusters" else None
    )


SIMULATED = (
    "a rare answer",
    "a rare group",
    "errors that depend on the group",
    "clusters",
    "a useless model",
    "a useless model, a strong predictor",
)
