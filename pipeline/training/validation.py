"""Cross-validation that holds out whole papers."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from pipeline.schemes.module import Answer
from pipeline.training.examples import Examples, examples_of
from pipeline.training.fitting import KINDS, fit
from pipeline.training.scores import agreement, by_label
from pipeline.training.sources import Source
from pipeline.training.targets import Target, target_of


def cross_validate(
    source: Source,
    method: str,
    *,
    module: str = "",
    folds: int = 10,
    ablation: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Predicts `module`'s answers, or by default the final labels."""
    if folds < 2:
        raise Refusal("Cross-validation needs two or more folds.")
    target = target_of(source.scheme_version.scheme, module)
    names = {module.name for module in target.modules}
    useful = {pk: given for pk, given in source.answers.items() if not names.isdisjoint(given)}
    if not any(map(target.label, useful.values())):
        raise Refusal(f"There is no {target.name} to predict in {source.description}.")
    examples = examples_of(replace(source, answers=useful), progress)
    trial = _Trial(examples, target, method, folds)
    kinds = KINDS[method]
    done, total = count(1), trial.folds * (1 + 2 * len(kinds) * ablation)

    def confusion_with(kinds: Sequence[str]) -> np.ndarray:
        return trial.confusion(kinds, lambda: progress(next(done), total, "folds tried"))

    confusion = confusion_with(kinds)
    report = {
        "source": source.description,
        "target": target.name,
        "method": method,
        "sentences": int(confusion.sum()),
        "papers": trial.papers,
        "folds": trial.folds,
        **agreement(confusion),
        "labels": by_label(confusion, target.labels),
        "confusion": {
            given: dict(zip(target.labels, row, strict=True))
            for given, row in zip(target.labels, confusion.tolist(), strict=True)
        },
        "baselines": trial.baselines(),
    }
    if ablation:
        report["ablation"] = {
            kind: {
                "alone": agreement(confusion_with([kind]))["kappa"],
                "without": agreement(confusion_with([k for k in kinds if k != kind]))["kappa"],
            }
            for kind in kinds
        }
    return report


class _Trial:
    """One division of the papers into folds, on which any set of features can be tried."""

    def __init__(self, examples: Examples, target: Target, method: str, folds: int) -> None:
        self._examples, self._target, self._method = examples, target, method
        self._size = len(target.labels)
        self._place_of = {label: place for place, label in enumerate(target.labels)}
        self._given = np.array([self._place_of.get(target.label(a), -1) for a in examples.answers])
        self._answers = [examples.places(module) for module in target.modules]
        papers = sorted({examples.papers[row] for row in np.flatnonzero(self._given >= 0)})
        if len(papers) < 2:
            raise Refusal("Whole documents are held out, so two or more must have labels. One has.")
        self.papers, self.folds = len(papers), min(folds, len(papers))
        random.Random(0).shuffle(papers)
        fold_of = {paper: place % self.folds for place, paper in enumerate(papers)}
        self._fold = np.array([fold_of.get(paper, -1) for paper in examples.papers])

    def confusion(self, kinds: Sequence[str], tick: Callable[[], None]) -> np.ndarray:
        counts = np.zeros((self._size, self._size), dtype=int)
        for fold in range(self.folds):
            held_out = np.flatnonzero(self._fold == fold)
            given, predicted = self._given[held_out], self._predicted(fold, held_out, kinds)
            np.add.at(counts, (given[given >= 0], np.array(predicted)[given >= 0]), 1)
            tick()
        return counts

    def baselines(self) -> dict[str, dict[str, float | None]]:
        """Always the commonest label; and what drawing labels by their shares would average."""
        commonest, drawn = np.zeros((2, self._size, self._size))
        for fold in range(self.folds):
            seen, held_out = (
                np.bincount(self._given[rows & (self._given >= 0)], minlength=self._size)
                for rows in (self._fold != fold, self._fold == fold)
            )
            commonest[:, seen.argmax()] += held_out
            drawn += np.outer(held_out, seen / seen.sum())
        return {"most_frequent": agreement(commonest), "random": agreement(drawn)}

    def _predicted(self, fold: int, held_out: np.ndarray, kinds: Sequence[str]) -> list[int]:
        target, examples = self._target, self._examples
        answers: list[dict[str, Answer]] = [{} for _ in held_out]
        for module, places in zip(target.modules, self._answers, strict=True):
            seen = np.flatnonzero((self._fold != fold) & (places >= 0))
            model = fit(examples, seen, module, self._method, kinds)
            for found, place in zip(answers, model.predicted(examples, held_out), strict=True):
                found[module.name] = module.values[place]
        return [self._place_of[target.label({**a, **target.taken_as_given})] for a in answers]
