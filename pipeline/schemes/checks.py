"""The mistakes in a scheme that no single declaration shows."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from pipeline.readers.tables.cells import column_key
from pipeline.schemes.columns import FINAL_LABEL, LABELLED_BY, reasoning_column
from pipeline.schemes.module import GIVEN_INPUTS, SURROUNDINGS, Category, Conditions, Kind, holds
from pipeline.schemes.scheme import RULE_SET_NAMES, Path, Scheme
from pipeline.text.sections import KEYWORDS, OTHER

MOST_REPORTED = 10
TABLE_COLUMNS = ("paper", "index", "section", "text", "id", FINAL_LABEL, LABELLED_BY)


def mistakes(scheme: Scheme) -> list[str]:
    # Each check relies on those before it having passed.
    for check in (_names, _columns, _sections, _rules, _references, _order, _tree):
        if found := list(islice(check(scheme), MOST_REPORTED)):
            return found
    return []


def _names(scheme: Scheme) -> Iterator[str]:
    declared = {
        "module": [m.name for m in scheme.modules] + [c.name for c in scheme.composites],
        "label or group": [*scheme.label_names, *scheme.groups],
        "input": [
            *GIVEN_INPUTS,
            *(field.name for field in scheme.fields),
            *(m.gives for m in scheme.modules if m.gives),
        ],
    }
    for what, names in declared.items():
        for name, count in Counter(names).items():
            if count > 1:
                yield f"the {what} “{name}” is declared twice"


def _columns(scheme: Scheme) -> Iterator[str]:
    """Each module has two columns in a label table, whose reader ignores case and underscores."""
    taken = {column_key(column): column for column in TABLE_COLUMNS}
    taken |= {column_key(column): column for column in map(reasoning_column, scheme.module_names)}
    for name in scheme.module_names:
        if column := taken.get(column_key(name)):
            yield f"module {name} needs another name, as it clashes with the table column {column}"
        taken[column_key(name)] = name


def _sections(scheme: Scheme) -> Iterator[str]:
    known = list(dict.fromkeys([*KEYWORDS.values(), OTHER]))
    for section in scheme.sections:
        if section not in known:
            yield f"“{section}” is not a section (known: {', '.join(known)})"


def _rules(scheme: Scheme) -> Iterator[str]:
    if scheme.rules and scheme.rules not in RULE_SET_NAMES:
        yield f"“{scheme.rules}” is not a rule set (known: {', '.join(RULE_SET_NAMES)})"


def _references(scheme: Scheme) -> Iterator[str]:
    inputs = [*GIVEN_INPUTS, *scheme.fields_by_name, *scheme.providers]
    for module in scheme.modules:
        for name in module.reads:
            if name not in inputs:
                known = ", ".join(inputs)
                yield f"module {module.name} reads the unknown input “{name}” (known: {known})"
        if set(module.reads) <= set(SURROUNDINGS):
            yield f"module {module.name} reads neither the sentence nor a text made from it"
        for name in module.compares.fields if module.compares else ():
            if name not in scheme.fields_by_name:
                yield f"module {module.name} compares “{name}”, which is not a field"
        yield from _conditions(scheme, module.when, f"module {module.name}")
    yield from _conditions(scheme, scheme.tree.when, "the tree")
    for path in scheme.tree.paths:
        yield from _conditions(scheme, path.when, f"a path to {path.label}")
    grouped = [label for members in scheme.groups.values() for label in members]
    for label in [*(path.label for path in scheme.tree.paths), *grouped]:
        if label not in scheme.label_names:
            yield f"“{label}” is not among the labels"
    for composite in scheme.composites:
        yield from _modules(scheme, composite.all_of, Kind.YES_NO, f"composite {composite.name}")
        if composite.extraction:
            extraction = (composite.extraction,)
            yield from _modules(scheme, extraction, Kind.TEXT, f"composite {composite.name}")
    yield from _modules(scheme, scheme.analysis.attributes, Kind.YES_NO, "the analysis")
    for watch in scheme.analysis.watch:
        yield from _conditions(scheme, watch.when, f"“{watch.title}”")
    for name in [scheme.analysis.contrast, *(watch.label for watch in scheme.analysis.watch)]:
        if name and name not in [*scheme.label_names, *scheme.groups]:
            yield f"the analysis names “{name}”, which is neither a label nor a group"


def _modules(scheme: Scheme, names: tuple[str, ...], kind: Kind, where: str) -> Iterator[str]:
    for name in names:
        if name not in scheme.module_names or scheme.module(name).kind is not kind:
            yield f"{where} names “{name}”, which is not a {kind} module"


def _conditions(scheme: Scheme, conditions: Conditions, where: str) -> Iterator[str]:
    for name, value in conditions.items():
        if name not in scheme.module_names:
            yield f"{where} depends on the unknown module “{name}”"
        elif value not in scheme.module(name).values:
            yield f"{where} depends on {name} = {_written(value)}, which is not one of its options"


def _order(scheme: Scheme) -> Iterator[str]:
    needs = {module.name: scheme.needs(module) for module in scheme.modules}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        yield f"the modules depend on each other in a cycle: {' → '.join(error.args[1])}"
        return
    names = scheme.module_names
    for place, name in enumerate(names):
        for later in needs[name].intersection(names[place:]):
            yield f"module {name} depends on {later}, so it must be declared after it"


def _tree(scheme: Scheme) -> Iterator[str]:
    for path in scheme.tree.paths:
        for name in path.when:
            if not holds(scheme.module(name).when, {**scheme.tree.when, **path.when}):
                yield f"a path to {path.label} consults {name} where it may not have been asked"
        for name in path.when.keys() & scheme.tree.when.keys():
            yield f"a path to {path.label} consults {name}, which the tree’s own “when” settles"
    if scheme.tree.paths:
        yield from _cases(scheme, list(scheme.tree.paths), {})
    elif scheme.labels:
        yield "there are labels, but no path of the tree leads to them"


def _cases(scheme: Scheme, paths: list[Path], case: Conditions) -> Iterator[str]:
    """Splits `case` until just one of `paths`, which all agree with it, is left."""
    described = ", ".join(f"{name} = {_written(value)}" for name, value in case.items())
    if not paths:
        yield f"the tree misses the case {described}"
    elif any(holds(path.when, case) for path in paths):
        if len(paths) > 1:
            labels = " and ".join(path.label for path in paths[:3])
            where = described or "every sentence"
            yield f"the tree has more than one path for {where}: to {labels}"
    else:
        name = next(name for name in paths[0].when if name not in case)
        for value in scheme.module(name).values:
            agreeing = [path for path in paths if path.when.get(name, value) == value]
            yield from _cases(scheme, agreeing, {**case, name: value})


def _written(value: Category) -> str:
    return str(value).lower() if isinstance(value, bool) else f'"{value}"'
