"""What cross-validation predicts: one module's answers, or the labels that the tree gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlpgen_site.errors import Refusal
from pipeline.schemes.module import Answers, Conditions, Module
from pipeline.schemes.scheme import Scheme


@dataclass(frozen=True)
class Target:
    name: str
    labels: Sequence[str]
    modules: Sequence[Module]
    """Each is learnt on its own, as in a stored model."""
    label: Callable[[Answers], str]
    """Empty for a sentence that has none."""
    taken_as_given: Conditions
    """What every sentence that has a label answered."""


def target_of(scheme: Scheme, name: str = "") -> Target:
    """By default the final labels; for a scheme without any, its first module with options."""
    if scheme.tree_modules and not name:
        modules = scheme.tree_modules
        called = "label" if scheme.labelling_module else "final label"
        return Target(called, scheme.label_names, modules, scheme.label, scheme.tree.when)
    first = next((m for m in scheme.modules if m.is_categorical), scheme.modules[0])
    module = scheme.module(name) if name else first
    if not module.is_categorical:
        raise Refusal(f"{module.name} is a {module.kind} module, which a classifier cannot learn.")

    def label(answers: Answers) -> str:
        return module.option(answers[module.name]).name if module.name in answers else ""

    return Target(f"answer to {module.name}", [o.name for o in module.options], [module], label, {})
