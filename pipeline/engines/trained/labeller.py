"""Labels a run with a stored model, and with the rules for any module that it did not learn."""

import numpy as np

from pipeline.engines.baseline import rules_for
from pipeline.engines.labeller import Labelled, Passages
from pipeline.engines.stepwise import Question, StepwiseLabeller
from pipeline.engines.trained.classifier import Classifier
from pipeline.engines.trained.features import Features, features_of
from pipeline.engines.trained.guesses import as_shares, guess_names, guesses_around
from pipeline.engines.trained.storage import Linear, unpacked
from pipeline.models import TrainedModel
from pipeline.schemes.module import Module
from pipeline.schemes.voting import Pass
from pipeline.text.passage import Passage


class TrainedLabeller(StepwiseLabeller):
    def __init__(self, model: TrainedModel) -> None:
        super().__init__(model.scheme)
        learnt = unpacked(bytes(model.arrays)).modules
        self._classifiers = {name: _classifier(one) for name, one in learnt.items()}
        self._guessers = {n: _classifier(one.guesser) for n, one in learnt.items() if one.guesser}
        self._rules = rules_for(model.scheme, model.rule_modules) if model.rule_modules else None
        self._features: dict[int, Features] = {}

    def label(self, batch: Passages) -> Labelled:
        # A long paper goes on from one batch into the next, and is read only once.
        kept, self._features = self._features, {}
        for paper in batch.papers:
            ids = [passage.sentence_id for passage in paper]
            rows = [kept[pk] for pk in ids] if kept.keys() >= set(ids) else self._read(paper)
            self._features.update(zip(ids, rows, strict=True))
        return super().label(batch)

    def answer(self, module: Module, questions: list[Question]) -> list[Pass]:
        if self._rules and module.name not in self._classifiers:
            return self._rules.answer(module, [question.inputs for question in questions])
        classifier = self._classifiers[module.name]
        return [classifier.answer(module, self._features[q.sentence_id]) for q in questions]

    def _read(self, paper: list[Passage]) -> list[Features]:
        rows = features_of(paper)
        for name, guesser in self._guessers.items():
            module, scores = self._scheme.module(name), np.array([*map(guesser.scores, rows)])
            around = guesses_around(as_shares(module, scores, guesser.classes), np.zeros(len(rows)))
            names = guess_names(module)
            for features, guesses in zip(rows, around.tolist(), strict=True):
                features.update(zip(names, guesses, strict=True))
        return rows


def _classifier(stored: Linear) -> Classifier:
    return Classifier(
        stored.features, *map(np.array, (stored.classes, stored.weights, stored.bias))
    )
