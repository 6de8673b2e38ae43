"""What a study's people said about one question, set into the corpus that it was drawn from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from annotation.stats.audited import audited_answers
from annotation.stats.cautions import MANY_UNDECIDED
from annotation.stats.cells import is_crossed
from annotation.stats.conclusions.population import Population
from annotation.stats.estimates.labels import MISSING, Labels
from annotation.stats.study import StudyFigures
from annotation.stats.tables import PROTOCOLS, VERIFICATION, ItemKey, StudyTables
from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from pipeline.schemes.columns import FINAL_LABEL
from pipeline.schemes.module import Answer, Module
from pipeline.schemes.scheme import Scheme

AUDITED = "audited"
NO_RUN = "A conclusion corrects a model’s labels, and this study has no run."


@dataclass
class Sample:
    question: str
    """A module's name, or `FINAL_LABEL`."""
    labels: Labels
    rows: NDArray
    """The place in the population of each row of `labels`."""
    waiting: list[int] = field(default_factory=list)
    """Rows that were drawn, and still have seats to fill."""
    undecided: list[int] = field(default_factory=list)
    unnamed: int = 0
    """On how many of those people rejected an answer of the model's, and agreed on no other."""
    verified: int = 0
    """How many of people's answers came from verification."""
    notes: list[str] = field(default_factory=list)

    def with_undecided_as(self, place: int) -> Labels:
        people = self.labels.people.copy()
        people[self.undecided] = place
        return replace(self.labels, people=people)

    @property
    def has_many_undecided(self) -> bool:
        if not self.undecided:
            return False
        labels = self.with_undecided_as(0)
        # A few undecided items can stand for much of the corpus.
        weighted = labels.weight[self.undecided].sum() / len(self.rows)
        return bool(max(len(self.undecided) / len(labels.judged), weighted) > MANY_UNDECIDED)


def questions_of(scheme: Scheme, modules: Sequence[str]) -> list[str]:
    """Those that a study of `modules` can draw conclusions about."""
    names = [name for name in modules if scheme.module(name).is_categorical]
    is_whole = scheme.tree_modules[1:] and all(m.name in modules for m in scheme.tree_modules)
    return [FINAL_LABEL, *names] if is_whole and FINAL_LABEL not in names else names


def checked_question(scheme: Scheme, modules: Sequence[str], name: str) -> str:
    """With no name, the first. A tree of one module is no more than that module."""
    if is_final_label(scheme, name) and len(scheme.tree_modules) == 1:
        name = scheme.tree_modules[0].name
    if not (known := questions_of(scheme, modules)):
        raise Refusal("This study has no yes/no, choice or ordinal question.")
    if name and name not in known:
        raise Refusal(f"This study has no estimates for “{name}”. It has: {', '.join(known)}.")
    return name or known[0]


def is_final_label(scheme: Scheme, question: str) -> bool:
    return question == FINAL_LABEL and FINAL_LABEL not in scheme.module_names


def sample_of(
    figures: StudyFigures, population: Population, question: str, reference: str, people: str
) -> Sample:
    """`people` is `AUDITED`, or the protocol whose majority counts."""
    if people != AUDITED and people not in figures.protocols:
        raise Refusal(f"Nobody has been assigned to the {people} protocol in this study.")
    return PeoplesAnswers(figures, reference, people).sample(population, question)


class PeoplesAnswers:
    def __init__(self, figures: StudyFigures, reference: str, people: str) -> None:
        self._tables = figures.tables
        audited = audited_answers(figures.tables, reference, figures.panels)
        self.answers: dict[ItemKey, Answer | None] = {
            key: found.answer if people == AUDITED else getattr(found, people)
            for key, found in audited.items()
        }
        self.verified = {
            key
            for key, found in audited.items()
            if (found.source if people == AUDITED else people) == VERIFICATION
        }
        panels = [
            panel
            for protocol in (PROTOCOLS if people == AUDITED else [people])
            for of_module in figures.panels[protocol].values()
            for panel in of_module
        ]
        self.rejected = {panel.item.key for panel in panels if panel.accepted is False}
        self.finished = {panel.item.key for panel in panels}
        self.finished -= {panel.item.key for panel in panels if panel.filled < panel.seats}

    def sample(self, population: Population, question: str) -> Sample:
        tables = self._tables
        if is_final_label(tables.scheme, question):
            return _of_final_label(tables, population, self)
        return _of_module(tables, population, tables.scheme.module(question), self)


def _of_module(
    tables: StudyTables, population: Population, module: Module, said: PeoplesAnswers
) -> Sample:
    scheme = tables.scheme
    model = population.answers(scheme, module)
    if is_crossed(scheme, tables.design, module):
        parts = population.answers(scheme, scheme.modules[0]) + 1
    else:
        parts = population.bands(tables, module)
    is_random = tables.design in ("random", "papers")
    sample = _empty(tables, population, module.name, module.values, model, parts, is_random)
    keys = [key for key in said.answers if key[0] == module.name]
    places = _places(population, sample.rows, [key[1:] for key in keys])
    for key, row in zip(keys, places, strict=True):
        if row == MISSING:
            continue
        if (answer := said.answers[key]) is not None:
            sample.labels.people[row] = module.values.index(answer)
            sample.verified += key in said.verified
        elif key in said.finished:
            sample.undecided.append(row)
            sample.unnamed += key in said.rejected
        else:
            sample.waiting.append(row)
    if module.when:
        sample.notes.append(
            f"It speaks of the {tables.nouns.sentence}s of which the model was asked this."
        )
    if outside := places.count(MISSING):
        sample.notes.append(
            f"Items that the run did not finish are left out: {outside:,}. The report and the "
            "audited set’s weights count them, so their shares may differ from these."
        )
    return sample


def _of_final_label(tables: StudyTables, population: Population, said: PeoplesAnswers) -> Sample:
    scheme, model = tables.scheme, population.final_labels(tables.scheme)
    asked = {m.name: population.answers(scheme, m) for m in scheme.tree_modules}
    # A study made elsewhere names no cohort, so its cohort is whatever has the whole tree.
    is_imported = tables.design == "imported"
    drawn = {i.sentence for i in tables.items if (i.in_cohort or is_imported) and not i.is_catch}
    trees = {
        sentence: [(name, *sentence) for name in asked if asked[name][row] != MISSING]
        for sentence in sorted(drawn)
        if (row := population.rows.get(sentence)) is not None and model[row] != MISSING
    }
    lacking = [key for keys in trees.values() for key in keys if key not in said.answers]
    # A module that took only part of the cohort chose that part by its own answer.
    chose = [] if is_imported else sorted({name for name, *_ in lacking})
    parts = np.zeros(len(model), int)
    for module in (scheme.modules[0], *map(scheme.module, chose)):
        joint = parts * (len(module.values) + 1) + population.answers(scheme, module) + 1
        parts = np.unique(joint, return_inverse=True)[1]
    is_random = tables.design not in ("balanced", "imported")
    sample = _empty(tables, population, FINAL_LABEL, scheme.label_names, model, parts, is_random)
    for key in lacking:
        trees.pop(key[1:], None)
    doubted: Counter[str] = Counter()
    places = _places(population, sample.rows, list(trees))
    for (sentence, keys), row in zip(trees.items(), places, strict=True):
        given = {key[0]: answer for key in keys if (answer := said.answers[key]) is not None}
        if len(given) == len(keys) and (label := scheme.label({**given, **scheme.tree.when})):
            sample.labels.people[row] = scheme.label_names.index(label)
            sample.verified += not said.verified.isdisjoint(keys)
            premises = (*scheme.tree.when, *(module.name for module in scheme.providers.values()))
            doubted.update(name for name in premises if (name, *sentence) in said.rejected)
        elif said.finished.issuperset(keys):
            sample.undecided.append(row)
            sample.unnamed += any(key in said.rejected for key in keys if key[0] not in given)
        else:
            sample.waiting.append(row)
    sample.notes += _about_the_tree(tables, doubted, bool(trees))
    return sample


def _about_the_tree(
    tables: StudyTables, doubted: Mapping[str, int], has_cohort: bool
) -> Iterator[str]:
    scheme, noun = tables.scheme, tables.nouns.sentence
    if not has_cohort:
        yield f"No {noun} was drawn for the whole tree. Grow the sample for the final label."
    if scheme.tree.when:
        yield f"It speaks of the {noun}s to which the model gave a label."
    for name, count in sorted(doubted.items()):
        yield (
            f"On {counted(count, noun)}, people rejected the model’s answer to "
            f"“{scheme.title_of(name)}”. "
            "They still count, though their other answers took that answer as given."
        )


def _empty(
    tables: StudyTables,
    population: Population,
    question: str,
    answers: Sequence[object],
    model: NDArray,
    parts: NDArray,
    is_random: bool,
) -> Sample:
    if not len(rows := np.flatnonzero(model != MISSING)):
        raise Refusal(f"The run has no finished answer for {question}.")
    papers = population.papers[rows] if tables.design == "papers" else None
    nobody = np.full(len(rows), MISSING)
    labels = Labels(answers, model[rows], nobody, None if is_random else parts[rows], papers)
    return Sample(question, labels, rows)


def _places(population: Population, rows: NDArray, sentences: Sequence[tuple]) -> list[int]:
    places = np.full(len(population.papers) + 1, MISSING)
    places[rows] = np.arange(len(rows))
    return places[[population.rows.get(key, MISSING) for key in sentences]].tolist()
