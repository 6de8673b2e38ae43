"""Labels a run with a stored model, and with the rules for any module that it did not learn."""

import numpy as np

from pipeline.engines.baseline import rules_for
from pipeline.engines.labeller import Batch, Labelled
from pipeline.engines.stepwise import Question, StepwiseLabeller
from pipeline.engines.trained.classifier import Classifier
from pipeline.engines.trained.features import Features, features_of
from pipeline.engines.trained.storage import unpacked
from pipeline.models import TrainedModel
from pipeline.runs.voting import Pass
from pipeline.schemes.module import Module


class TrainedLabeller(StepwiseLabeller):
    def __init__(self, model: TrainedModel) -> None:
        super().__init__(model.scheme)
        self._classifiers = {
            name: Classifier(m.features, *map(np.array, (m.classes, m.weights, m.bias)))
            for name, m in unpacked(bytes(model.arrays)).modules.items()
        }
        self._rules = rules_for(model.scheme, model.rule_modules) if model.rule_modules else None
        self._features: dict[int, Features] = {}

    def label(self, batch: Batch) -> Labelled:
        # A long paper goes on from one batch into the next, and is read only once.
        kept, self._features = self._features, {}
        for paper in batch.papers:
            ids = [passage.sentence_id for passage in paper]
            rows = [kept[pk] for pk in ids] if kept.keys() >= set(ids) else features_of(paper)
            self._features.update(zip(ids, rows, strict=True))
        return super().label(batch)

    def answer(self, module: Module, questions: list[Question]) -> list[Pass]:
        if self._rules and module.name not in self._classifiers:
            return self._rules.answer(module, [question.inputs for question in questions])
        classifier = self._classifiers[module.name]
        return [classifier.answer(module, self._features[q.sentence_id]) for q in questions]
