"""Takes sentences through a scheme with the rule engine."""

from nlpgen_site.errors import Refusal
from pipeline.engines.rules import RuleEngine
from pipeline.engines.stepwise import Question, StepwiseLabeller
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass


def rules_for(scheme: Scheme, modules: list[str]) -> RuleEngine:
    rules = RuleEngine(scheme)
    if lacking := [name for name in modules if name not in rules.modules]:
        raise Refusal(f"The rule engine has no rule for {', '.join(lacking)}.")
    return rules


class RuleLabeller(StepwiseLabeller):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        self._rules = rules_for(scheme, scheme.module_names)

    def answer(self, module: Module, questions: list[Question]) -> list[Pass]:
        return self._rules.answer(module, [question.inputs for question in questions])
