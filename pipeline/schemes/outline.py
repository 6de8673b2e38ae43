"""A scheme's conditions and tree, as a person reads them."""

from dataclasses import dataclass, field

from pipeline.schemes.module import Conditions, Kind
from pipeline.schemes.scheme import Scheme

KINDS = {
    Kind.YES_NO: "Yes or no",
    Kind.CHOICE: "A choice",
    Kind.ORDINAL: "An ordered scale",
    Kind.TEXT: "Written",
    Kind.FRAGMENTS: "Fragments",
}


@dataclass
class Branch:
    label: str = ""
    """Where a path ends here."""
    branches: dict[tuple[str, str], "Branch"] = field(default_factory=dict)
    """By the next module's title and its answer."""


def in_words(scheme: Scheme, conditions: Conditions) -> str:
    return ", and ".join(f"“{title}” is {answer}" for title, answer in _steps(scheme, conditions))


def branches(scheme: Scheme) -> Branch:
    """The paths, with their shared beginnings joined."""
    root = Branch()
    for path in scheme.tree.paths:
        node = root
        for step in _steps(scheme, path.when):
            node = node.branches.setdefault(step, Branch())
        node.label = path.label
    return root


def _steps(scheme: Scheme, conditions: Conditions) -> list[tuple[str, str]]:
    consulted = ((scheme.module(name), value) for name, value in conditions.items())
    return [(module.title, module.option(value).name) for module, value in consulted]
