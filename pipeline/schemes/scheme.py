"""A scheme: its modules, the order they are asked in, and the labels that their answers lead to."""

import tomllib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Literal

from pydantic import Field

from nlpgen_site.errors import Refusal
from pipeline.schemes.columns import FINAL_LABEL
from pipeline.schemes.files import BUILT_IN
from pipeline.schemes.module import (
    Answer,
    Answers,
    Conditions,
    Declaration,
    Kind,
    Module,
    Name,
    Word,
    added_key,
    holds,
)
from pipeline.text.passage import Passage

RULE_WARNINGS = {
    path.parent.name: tomllib.loads(path.read_text("utf-8"))["warning"]
    for path in BUILT_IN.glob("*/rules.toml")
}
RULE_SET_NAMES = tuple(RULE_WARNINGS)
BASELINE_WARNING = "The rule engine is a baseline, so draw no findings from its labels."
CAPTIONS = {"heading": "Section", "target": "Claim"}
"""For inputs that have none declared, as in every scheme stored by the first release."""
SCHEME_NAME = r"^[a-z0-9][a-z0-9_-]{0,59}$"


class Format(StrEnum):
    PLAIN = "plain"
    MARKDOWN = "markdown"
    CODE = "code"


class TextField(Declaration):
    """One of an item's named texts, which a module reads by its name."""

    name: Name
    caption: str = Field(min_length=1, max_length=200)
    format: Format = Format.PLAIN


class Label(Declaration):
    name: Word
    description: str = ""


class Path(Declaration):
    """One way through the decision tree: the answers consulted, in order, and where they lead."""

    label: str
    when: Conditions


class Tree(Declaration):
    when: Conditions = {}
    """Only these sentences get a label. These answers are no part of a path."""
    paths: tuple[Path, ...] = Field((), max_length=2_000)


class Composite(Declaration):
    """Yes/no modules reported as one and judged by the same people, and the text they lead to."""

    name: Name
    title: str
    all_of: tuple[str, ...] = Field(min_length=2)
    extraction: str = ""


class Watch(Declaration):
    """A kind of sentence that the author of a draft is shown first."""

    title: str
    label: str
    """A label or a group."""
    when: Conditions = {}


class Analysis(Declaration):
    attributes: tuple[str, ...] = ()
    """Yes/no modules outside the tree, to be set against the labels."""
    contrast: str = ""
    """The label or group whose odds of each attribute are compared with the rest's."""
    watch: tuple[Watch, ...] = ()


class Practice(Declaration):
    module: str
    sentence: str = ""
    context: str = ""
    fields: dict[str, str] = added_key({})
    answer: Answer
    explanation: str


class Scheme(Declaration):
    format: Literal[1] = 1
    name: str = Field(pattern=SCHEME_NAME)
    title: str = Field(min_length=1)
    summary: str = ""
    sections: tuple[str, ...] = ()
    """The sections that a run takes. Empty means every sentence."""
    rules: str = ""
    """The built-in rule set that can answer this scheme's modules, if there is one."""
    fields: tuple[TextField, ...] = added_key(())
    """The named texts that each item has. Without any, an item is a sentence."""
    modules: tuple[Module, ...] = Field(min_length=1, max_length=60)
    """Each comes after those that it depends on."""
    labels: tuple[Label, ...] = ()
    groups: dict[Word, tuple[str, ...]] = {}
    tree: Tree = Tree()
    composites: tuple[Composite, ...] = ()
    analysis: Analysis = Analysis()
    practice: tuple[Practice, ...] = ()

    @cached_property
    def _by_name(self) -> dict[str, Module]:
        return {module.name: module for module in self.modules}

    @cached_property
    def providers(self) -> dict[str, Module]:
        """The text modules, by the input that each gives."""
        return {module.gives: module for module in self.modules if module.gives}

    @cached_property
    def fields_by_name(self) -> dict[str, TextField]:
        return {field.name: field for field in self.fields}

    @cached_property
    def captions(self) -> dict[str, str]:
        """By input. One that has none goes by its name."""
        given = {name: module.caption for name, module in self.providers.items() if module.caption}
        return CAPTIONS | given | {field.name: field.caption for field in self.fields}

    @property
    def baseline_warning(self) -> str:
        return f"{BASELINE_WARNING} {RULE_WARNINGS.get(self.rules, '')}".strip()

    @property
    def module_names(self) -> list[str]:
        return list(self._by_name)

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @cached_property
    def tree_modules(self) -> tuple[Module, ...]:
        consulted = {name for path in self.tree.paths for name in path.when}
        return tuple(module for module in self.modules if module.name in consulted)

    @cached_property
    def labelling_module(self) -> Module | None:
        """The module whose answers are the labels, where the tree does no more than repeat them."""
        if len(self.tree_modules) != 1 or self.tree.when:
            return None
        [only] = self.tree_modules
        repeats = (only.option(path.when[only.name]).name == path.label for path in self.tree.paths)
        return only if all(repeats) else None

    def title_of(self, name: str) -> str:
        """Of a module, a composite or the final label."""
        titles = {FINAL_LABEL: "Final label"} | {c.name: c.title for c in self.composites}
        return self._by_name[name].title if name in self._by_name else titles.get(name, name)

    def combines(self, modules: Sequence[str]) -> bool:
        """Whether, in a study of these, final labels tell more than one question's answers do."""
        return bool(self.tree.paths) and not self.labelling_module and len(modules) > 1

    def module(self, name: str) -> Module:
        if name not in self._by_name:
            known = ", ".join(self._by_name)
            raise Refusal(f"The scheme {self.name} has no module “{name}”. It has: {known}.")
        return self._by_name[name]

    def needs(self, module: Module) -> set[str]:
        """The modules that directly decide whether `module` is asked, or what it reads."""
        read = {self.providers[name].name for name in module.reads if name in self.providers}
        return set(module.when) | read

    def depends_on(self, module: Module) -> set[str]:
        found = self.needs(module)
        for earlier in reversed(self.modules):
            if earlier.name in found:
                found |= self.needs(earlier)
        return found

    def inputs(
        self,
        module: Module,
        answers: Answers,
        sentence: str,
        context: str = "",
        heading: str = "",
        fields: Mapping[str, str] | None = None,
    ) -> dict[str, str]:
        """What `module` reads, in the order it declares, given the answers so far."""
        available = {"sentence": sentence, "context": context, "heading": heading}
        available |= {name: (fields or {}).get(name) or "" for name in self.fields_by_name}
        for name, provider in self.providers.items():
            available[name] = str(answers.get(provider.name, sentence))
        return {name: available[name] for name in module.reads}

    def inputs_at(self, module: Module, answers: Answers, at: Passage) -> dict[str, str]:
        return self.inputs(module, answers, at.text, at.context, at.heading, at.fields)

    def fields_read(self, module: Module) -> list[TextField]:
        return [self.fields_by_name[name] for name in module.reads if name in self.fields_by_name]

    def whole_text(self, module: Module, inputs: Mapping[str, str]) -> str:
        """What tells an item from others. No one field does: two pairs may share a question."""
        texts = [inputs.get(field.name) for field in self.fields_read(module)]
        return "\n\n".join(filter(None, texts)) or module.judged_text(inputs)

    def practice_inputs(self, given: Practice, heading: str = "") -> dict[str, str]:
        module = self.module(given.module)
        if unknown := given.fields.keys() - self.fields_by_name.keys():
            raise Refusal(f"The scheme has no field “{min(unknown)}”.")
        inputs = self.inputs(module, {}, given.sentence, given.context, heading, given.fields)
        if not self.whole_text(module, inputs).strip():
            needed = " or ".join(f"“{field.name}”" for field in self.fields_read(module))
            raise Refusal(f"It needs {f'text in {needed}' if needed else 'a sentence'}.")
        return inputs

    def missing(self, answers: Answers) -> list[str]:
        """The modules that should have an answer but lack one. A complete sentence has none."""
        return [m.name for m in self.modules if m.is_asked(answers) and m.name not in answers]

    def path(self, answers: Answers) -> Path | None:
        if not holds(self.tree.when, answers):
            return None
        return next((path for path in self.tree.paths if holds(path.when, answers)), None)

    def label(self, answers: Answers) -> str:
        """The final label, or "" where the tree does not apply or lacks an answer."""
        path = self.path(answers)
        return path.label if path else ""

    def extractions(self, path: Path) -> list[Module]:
        """The text modules that were asked because of answers which `path` consults."""
        known = {**self.tree.when, **path.when}
        return [
            module
            for module in self.modules
            if module.kind is Kind.TEXT and module.gives and holds(module.when, known)
        ]

    def unit(self, module: str) -> tuple[str, ...]:
        """The modules that the same people must judge along with `module`, itself included."""
        return next((c.all_of for c in self.composites if module in c.all_of), (module,))
