"""Adding, changing and removing a question, with whatever in the scheme refers to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from pipeline.schemes.loading import validated
from pipeline.schemes.module import Category, Conditions, Module, Option
from pipeline.schemes.scheme import Scheme

Declared = dict[str, Any]
Successions = Sequence[tuple[Category | None, Option]]
"""A question's answers in their new order, each after the value that it had, if it had one."""


@dataclass(frozen=True)
class Edit:
    scheme: Scheme
    notes: list[str] = field(default_factory=list)
    """What changed along with the question."""


def with_question(scheme: Scheme, module: Declared) -> Edit:
    declared = scheme.model_dump(mode="json")
    declared["modules"].append(module)
    return Edit(validated(declared))


def with_changed(scheme: Scheme, name: str, changes: Declared, answers: Successions) -> Edit:
    """`changes` are keys of the module called `name`. Its answers are `answers`."""
    old, declared = scheme.module(name), scheme.model_dump(mode="json")
    values = {before: option.value for before, option in answers if before is not None}
    removed = [value for value in old.values if value not in values]
    _refuse_if_needed(scheme, old, removed)
    module = declared["modules"][scheme.module_names.index(name)]
    module |= changes | {"options": _options(old, answers)}
    if scheme.summary == old.question:
        declared["summary"] = module["question"]
    about_labels = _prune(declared, name, removed)
    notes = [*_follow_in_practice(declared, old, values), *_follow_in_sides(module, values)]
    _rename_labels(declared, old, answers)
    _rename_module(declared, name, module["name"], values)
    added, forks = [option for before, option in answers if before is None], _forks(scheme, name)
    for option in added if forks else ():
        about_labels.append(f"The answer “{option.name}” leads to a label of that name.")
        for fork in forks:
            _branch(declared, fork, module["name"], option)
    if scheme.labelling_module == old:
        _sort_labels(declared, [option.name for _, option in answers])
        about_labels = []
    return Edit(validated(declared), about_labels + notes)


def without_question(scheme: Scheme, name: str) -> Edit:
    old, declared = scheme.module(name), scheme.model_dump(mode="json")
    if len(scheme.modules) == 1:
        raise Refusal("A scheme needs a question. Add another before you remove this one.")
    users = [f"“{m.title}”" for m in scheme.modules if name in scheme.needs(m)]
    users += [f"“{c.title}”" for c in scheme.composites if name in (*c.all_of, c.extraction)]
    if name in scheme.tree.when or (old in scheme.tree_modules and len(scheme.tree_modules) > 1):
        users.append("the tree")
    if users:
        raise Refusal(f"“{old.title}” cannot be removed, as it is needed by {', '.join(users)}.")
    del declared["modules"][scheme.module_names.index(name)]
    if scheme.summary == old.question:
        declared["summary"] = ""
    analysis = declared["analysis"]
    analysis["attributes"] = [other for other in analysis["attributes"] if other != name]
    analysis["watch"] = [watch for watch in analysis["watch"] if name not in watch["when"]]
    notes = list(_follow_in_practice(declared, old, None))
    if old in scheme.tree_modules:
        declared["tree"] = {}
        notes += _drop_labels(declared, scheme.label_names)
    left = [module for module in scheme.modules if module != old]
    if len(left) == 1 and not declared["labels"]:
        declared |= answers_as_labels(left[0])
    return Edit(validated(declared), notes)


def answers_as_labels(module: Module) -> Declared:
    """The labels and tree of a scheme that has only this question."""
    paths = [{"label": o.name, "when": {module.name: o.value}} for o in module.options]
    labels = [{"name": option.name, "description": option.words} for option in module.options]
    return {"labels": labels, "tree": {"paths": paths}}


def _refuse_if_needed(scheme: Scheme, old: Module, removed: list[Category]) -> None:
    users = [(f"“{module.title}” is asked", module.when) for module in scheme.modules]
    for user, when in [*users, ("The tree applies", scheme.tree.when)]:
        if when.get(old.name) in removed:
            answer = old.option(when[old.name]).name
            raise Refusal(f"{user} only after the answer “{answer}”, so that cannot be removed.")


def _options(old: Module, answers: Successions) -> list[Declared]:
    """An answer's former name stays a spelling of it, so that earlier tables are still read."""
    options, names = [], {option.name.casefold() for _, option in answers}
    for before, option in answers:
        kept = option if before is None else old.option(before)
        spellings = dict.fromkeys([*kept.aliases, kept.name])
        aliases = [spelling for spelling in spellings if spelling.casefold() not in names]
        options.append(option.model_dump() | {"aliases": aliases, "key": kept.key})
    return options


def _forks(scheme: Scheme, name: str) -> list[Conditions]:
    """The ways by which the tree comes to consult the module `name`."""
    consulting = [path.when for path in scheme.tree.paths if name in path.when]
    ways = (tuple(when.items())[: list(when).index(name)] for when in consulting)
    return list(map(dict, dict.fromkeys(ways)))


def _prune(declared: Declared, name: str, removed: list[Category]) -> list[str]:
    tree, analysis = declared["tree"], declared["analysis"]
    reached = {path["label"] for path in tree["paths"]}
    tree["paths"] = [path for path in tree["paths"] if path["when"].get(name) not in removed]
    analysis["watch"] = [w for w in analysis["watch"] if w["when"].get(name) not in removed]
    return _drop_labels(declared, sorted(reached - {path["label"] for path in tree["paths"]}))


def _branch(declared: Declared, fork: Conditions, name: str, answer: Option) -> None:
    declared["tree"]["paths"].append({"label": answer.name, "when": fork | {name: answer.value}})
    if answer.name not in (label["name"] for label in declared["labels"]):
        declared["labels"].append({"name": answer.name, "description": answer.words})


def _sort_labels(declared: Declared, names: list[str]) -> None:
    order = [*names, *(label["name"] for label in declared["labels"])]
    declared["tree"]["paths"].sort(key=lambda path: order.index(path["label"]))
    declared["labels"].sort(key=lambda label: order.index(label["name"]))


def _rename_labels(declared: Declared, old: Module, answers: Successions) -> None:
    """A label that is named after the one answer that leads to it follows that answer."""
    names, paths = {}, declared["tree"]["paths"]
    labels = {label["name"]: label for label in declared["labels"]}
    for before, option in answers:
        if before is None:
            continue
        was = old.option(before)
        if {p["when"].get(old.name) for p in paths if p["label"] == was.name} == {before}:
            names[was.name] = labels[was.name]["name"] = option.name
            if labels[was.name]["description"] == was.words:
                labels[was.name]["description"] = option.words
    analysis = declared["analysis"]
    for holder in [*paths, *analysis["watch"]]:
        holder["label"] = names.get(holder["label"], holder["label"])
    analysis["contrast"] = names.get(analysis["contrast"], analysis["contrast"])
    for members in declared["groups"].values():
        members[:] = [names.get(member, member) for member in members]


def _drop_labels(declared: Declared, names: list[str]) -> list[str]:
    declared["labels"] = [label for label in declared["labels"] if label["name"] not in names]
    groups = {
        g: [m for m in members if m not in names] for g, members in declared["groups"].items()
    }
    declared["groups"] = {group: members for group, members in groups.items() if members}
    gone, analysis = {*names, *(groups.keys() - declared["groups"].keys())}, declared["analysis"]
    analysis["watch"] = [watch for watch in analysis["watch"] if watch["label"] not in gone]
    if analysis["contrast"] in gone:
        analysis["contrast"] = ""
    return [f"These labels went with it: {', '.join(names)}."] if names else []


def _follow_in_practice(
    declared: Declared, old: Module, values: Mapping[Category, Category] | None
) -> Iterator[str]:
    """Without `values`, the question is gone."""
    kept = []
    for item in declared["practice"]:
        if item["module"] != old.name or (values is not None and not old.is_categorical):
            kept.append(item)
        elif values and item["answer"] in values:
            kept.append(item | {"answer": values[item["answer"]]})
    if lost := len(declared["practice"]) - len(kept):
        yield f"{counted(lost, 'practice item')} went with it."
    declared["practice"] = kept


def _follow_in_sides(module: Declared, values: Mapping[Category, Category]) -> Iterator[str]:
    if compares := module.get("compares"):
        compares["answers"] = [values.get(answer) for answer in compares["answers"]]
        if not all(isinstance(side, str) for side in compares["answers"]):
            compares["answers"] = []
            yield "No answer now stands for each compared text, so their order is fixed."


def _rename_module(
    declared: Declared, old: str, new: str, values: Mapping[Category, Category]
) -> None:
    def renamed(name: str) -> str:
        return new if name == old else name

    tree = declared["tree"]
    for holder in [*declared["modules"], tree, *tree["paths"], *declared["analysis"]["watch"]]:
        steps = holder["when"].items()
        holder["when"] = {renamed(on): values[v] if on == old else v for on, v in steps}
    for item in declared["practice"]:
        item["module"] = renamed(item["module"])
    for composite in declared["composites"]:
        composite["all_of"] = list(map(renamed, composite["all_of"]))
        composite["extraction"] = renamed(composite["extraction"])
    declared["analysis"]["attributes"] = list(map(renamed, declared["analysis"]["attributes"]))
