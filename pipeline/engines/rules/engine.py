"""Answers a scheme's modules with fixed rules: a baseline that needs no GPU."""

from importlib import import_module

from nlpgen_site.errors import Refusal
from pipeline.engines.rules.language_model import ensure_model
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import RULE_SET_NAMES, Scheme
from pipeline.schemes.voting import Pass

RULE_SETS = {name: f"pipeline.engines.rules.{name}" for name in RULE_SET_NAMES}


class RuleEngine:
    def __init__(self, scheme: Scheme) -> None:
        if scheme.rules not in RULE_SETS:
            raise Refusal(f"The rule engine has no rules for the scheme {scheme.name}.")
        # Imported here because spaCy takes seconds to load.
        from pipeline.engines.rules.parsing import shared_parser

        by_kind = import_module(RULE_SETS[scheme.rules]).RULES
        # A scheme that extends another may have changed a module's kind, or added its own.
        self._rules = {
            module.name: by_kind[module.kind][module.name]
            for module in scheme.modules
            if module.name in by_kind.get(module.kind, ())
        }
        self._parser = shared_parser(ensure_model())

    @property
    def modules(self) -> list[str]:
        return list(self._rules)

    def answer(self, module: Module, inputs: list[dict[str, str]]) -> list[Pass]:
        if module.name not in self._rules:
            raise Refusal(f"The rule engine has no rule for the module {module.name}.")
        rule = self._rules[module.name]
        docs = self._parser.parse([module.judged_text(given) for given in inputs])
        findings = (
            rule(doc, given.get("context", "")) for doc, given in zip(docs, inputs, strict=True)
        )
        return [Pass(finding.answer, finding.reasoning) for finding in findings]
