"""Takes sentences through a scheme with the rule engine."""

from nlpgen_site.errors import Refusal
from pipeline.engines.labeller import Batch, Labelled, Labeller
from pipeline.engines.order import can_ask
from pipeline.engines.rules import RuleEngine
from pipeline.runs.voting import vote
from pipeline.schemes.module import Answer
from pipeline.schemes.scheme import Scheme


def rules_for(scheme: Scheme, modules: list[str]) -> RuleEngine:
    rules = RuleEngine(scheme)
    if lacking := [name for name in modules if name not in rules.modules]:
        raise Refusal(f"The rule engine has no rule for {', '.join(lacking)}.")
    return rules


class RuleLabeller(Labeller):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self._scheme = scheme
        self._rules = rules_for(scheme, scheme.module_names)

    def label(self, batch: Batch) -> Labelled:
        votes: Labelled = {passage.sentence_id: {} for passage in batch.passages}
        answers: dict[int, dict[str, Answer]] = {sentence_id: {} for sentence_id in votes}
        for module in self._scheme.modules:
            asked = [
                p for p in batch.passages if can_ask(self._scheme, module, answers[p.sentence_id])
            ]
            inputs = [
                self._scheme.inputs(module, answers[p.sentence_id], p.text, p.context, p.heading)
                for p in asked
            ]
            for passage, given in zip(asked, self._rules.answer(module, inputs), strict=True):
                votes[passage.sentence_id][module.name] = vote(module, [given])
                if given.answer is not None:
                    answers[passage.sentence_id][module.name] = given.answer
        return votes
