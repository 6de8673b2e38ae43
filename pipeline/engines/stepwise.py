"""Takes a batch through its scheme one module at a time, for engines that answer at once."""

from typing import NamedTuple

from pipeline.engines.labeller import Labelled, Labeller, Passages
from pipeline.engines.order import can_ask
from pipeline.schemes.module import Answer, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, vote


class Question(NamedTuple):
    sentence_id: int
    inputs: dict[str, str]


class StepwiseLabeller(Labeller):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self._scheme = scheme

    def answer(self, module: Module, questions: list[Question]) -> list[Pass]:
        raise NotImplementedError

    def label(self, batch: Passages) -> Labelled:
        scheme = self._scheme
        votes: Labelled = {passage.sentence_id: {} for passage in batch.passages}
        answers: dict[int, dict[str, Answer]] = {sentence_id: {} for sentence_id in votes}
        for module in scheme.modules:
            questions = [
                Question(p.sentence_id, scheme.inputs_at(module, known, p))
                for p, known in zip(batch.passages, answers.values(), strict=True)
                if can_ask(scheme, module, known)
            ]
            for (pk, _), given in zip(questions, self.answer(module, questions), strict=True):
                votes[pk][module.name] = vote(module, [given])
                if given.answer is not None:
                    answers[pk][module.name] = given.answer
        return votes
