"""What sentences are coloured by: their label, a module's answer, or one tag of each fragment."""

from dataclasses import dataclass

from pipeline.analysis.categories import categories_of
from pipeline.schemes.fragments import fragment_tags
from pipeline.schemes.module import Answers, Dimension, Module
from pipeline.schemes.scheme import Scheme

TONES = 8
"""As many as browsing.css has. Beyond them colours repeat, and the name beside each tells."""


@dataclass(frozen=True)
class Stretch:
    """A sentence or a fragment. Without a name it is not coloured."""

    text: str
    name: str = ""
    tone: int = 0


@dataclass(frozen=True)
class Colouring:
    key: str
    title: str
    names: dict[str, str]
    """Each with its description."""
    scheme: Scheme
    module: Module | None = None
    dimension: Dimension | None = None

    def stretches(self, text: str, answers: Answers) -> list[Stretch]:
        if self.module is None:
            return [self.stretch(text, self.scheme.label(answers))]
        if (answer := answers.get(self.module.name)) is None:
            return [Stretch(text)]
        if not isinstance(answer, list):
            return [self.stretch(text, self.module.option(answer).name)]
        place = self.module.dimensions.index(self.dimension)
        return [
            self.stretch(fragment["text"], ", ".join(tags[place]))
            for fragment, tags in zip(answer, fragment_tags(self.module, answer), strict=True)
        ]

    def stretch(self, text: str, name: str) -> Stretch:
        """Several tags at once share the colour after the last."""
        names = list(self.names)
        return Stretch(text, name, (names.index(name) if name in names else len(names)) % TONES)


def colourings(scheme: Scheme) -> list[Colouring]:
    """The usual one comes first. A scheme of written answers alone has just a blank one."""
    found = []
    for module in scheme.modules:
        if module.is_categorical:
            names = {option.name: option.words for option in module.options}
            found.append(Colouring(module.name, module.title, names, scheme, module))
        for dimension in module.dimensions:
            key = f"{module.name}.{dimension.name}"
            names = {option.name: option.words for option in dimension.options}
            found.append(Colouring(key, dimension.title, names, scheme, module, dimension))
    if scheme.tree.paths or not found:
        names = {label.name: label.description for label in scheme.labels}
        return [Colouring("", "Label", names, scheme), *found]
    stand_in = categories_of(scheme).stand_in
    return sorted(found, key=lambda colouring: colouring.module != stand_in)


def colouring_of(scheme: Scheme, key: str = "") -> Colouring:
    offered = colourings(scheme)
    return next((colouring for colouring in offered if colouring.key == key), offered[0])
