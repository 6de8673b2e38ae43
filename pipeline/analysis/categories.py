"""What a scheme gives to count: its labels, their groups, and the attributes set against them."""

from dataclasses import dataclass

from pipeline.schemes.module import Answers, Conditions, Kind, Module, holds
from pipeline.schemes.scheme import Scheme

Filters = tuple[tuple[str, str], ...]
"""The parameters of the search that lists some sentences."""


@dataclass(frozen=True)
class Category:
    """A label, or a group of labels."""

    name: str
    members: tuple[str, ...]
    filters: Filters
    is_group: bool = False


@dataclass(frozen=True)
class Categories:
    all: tuple[Category, ...]
    modules: tuple[Module, ...]
    """Those whose answers decide a sentence's label, or whether it has one."""
    attributes: tuple[Module, ...]
    contrast: str
    stand_in: Module | None = None
    """In a scheme without a tree, the module whose answers serve as labels."""

    @property
    def labels(self) -> list[Category]:
        return [category for category in self.all if not category.is_group]

    def label(self, scheme: Scheme, answers: Answers) -> str:
        if self.stand_in and self.stand_in.name in answers:
            return self.stand_in.option(answers[self.stand_in.name]).name
        return scheme.label(answers)


def categories_of(scheme: Scheme) -> Categories:
    categorical = [module for module in scheme.modules if module.is_categorical]
    if scheme.tree.paths or not categorical:
        stand_in = None
        deciding = [
            m for m in categorical if m in scheme.tree_modules or m.name in scheme.tree.when
        ]
        found = [Category(name, (name,), (("label", name),)) for name in scheme.label_names]
        found += [
            Category(name, members, (("label", name),), is_group=True)
            for name, members in scheme.groups.items()
        ]
    else:
        stand_in = next((m for m in categorical if m.kind is not Kind.YES_NO), categorical[0])
        deciding = [m for m in categorical if m is stand_in or m.name in stand_in.when]
        found = [
            Category(option.name, (option.name,), answer_filters({stand_in.name: option.value}))
            for option in stand_in.options
        ]
    attributes = [scheme.module(name) for name in scheme.analysis.attributes] or [
        module for module in categorical if module.kind is Kind.YES_NO and module not in deciding
    ]
    return Categories(
        tuple(found), tuple(deciding), tuple(attributes), scheme.analysis.contrast, stand_in
    )


def answer_filters(conditions: Conditions) -> Filters:
    return tuple(("answer", f"{module}:{value}") for module, value in conditions.items())


def is_decided(conditions: Conditions, answers: Answers) -> bool:
    """Whether the answers show that the conditions hold, or that they do not."""
    return holds(conditions, answers) or any(
        answers.get(module, value) != value for module, value in conditions.items()
    )
