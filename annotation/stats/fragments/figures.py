"""A study's independent answers to one fragments module, measured."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from typing import cast

from annotation.stats.figure import Figure
from annotation.stats.fragments import measures
from annotation.stats.fragments.measures import Agreement, Annotation, MajorityComparison
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from nlpgen_site.errors import Refusal
from pipeline.schemes.fragments import Tags, fragment_tags
from pipeline.schemes.module import Module

MODEL = "(model)"
"""The model as one more annotator."""


@dataclass(frozen=True)
class Groups:
    reference: Sequence[str] = ()
    others: Sequence[str] = ()
    """If empty, every person who is not in the reference group."""
    plurality: bool = False
    """The commonest answer counts as the majority, even if half or fewer gave it."""


@dataclass
class FragmentFigures:
    module: Module
    sentences: Sequence[measures.Sentence]
    groups: Groups

    @cached_property
    def annotators(self) -> list[str]:
        """The people by name, and then the model."""
        return sorted(set(chain(*self.sentences)), key=lambda who: (who == MODEL, who))

    @cached_property
    def people(self) -> list[str]:
        return [who for who in self.annotators if who != MODEL]

    @cached_property
    def others(self) -> Sequence[str]:
        rest = [who for who in self.people if who not in self.groups.reference]
        return self.groups.others or (rest if self.groups.reference else [])

    @cached_property
    def sizes(self) -> dict[str, Counter[int]]:
        return {who: measures.size_counts(own) for who, own in self._annotations.items()}

    @cached_property
    def tag_shares(self) -> dict[str, list[dict[str, float]]]:
        return {
            who: [measures.tag_shares(own, at) for at in self._places]
            for who, own in self._annotations.items()
        }

    @cached_property
    def pairs(self) -> dict[tuple[str, str], list[Agreement]]:
        """On each dimension, for each two annotators who have a sentence in common."""
        rank = {who: place for place, who in enumerate(self.annotators)}
        shared = defaultdict(list)
        for sentence in self.sentences:
            for one, other in combinations(sorted(sentence, key=rank.__getitem__), 2):
                shared[one, other].append((sentence[one], sentence[other]))
        return {
            pair: [measures.agreement(shared[pair], at) for at in self._places]
            for pair in sorted(shared, key=lambda pair: (rank[pair[0]], rank[pair[1]]))
        }

    @cached_property
    def pooled(self) -> list[Agreement]:
        """Over every pair of people."""
        pairs = [agreements for names, agreements in self.pairs.items() if MODEL not in names]
        return [sum((pair[at] for pair in pairs), Agreement()) for at in self._places]

    @cached_property
    def majorities(self) -> list[MajorityComparison]:
        """On the number of fragments, and then on each dimension. Empty without two groups."""
        groups = (self.groups.reference, self.others)
        return [
            measures.compare_majorities(self.sentences, *groups, at, self.groups.plurality)
            for at in (None, *self._places)
            if all(groups)
        ]

    @cached_property
    def reference_scores(self) -> dict[str, Figure]:
        reference = self.groups.reference
        scored = self.annotators if reference else []
        return {who: measures.reference_score(self.sentences, who, reference) for who in scored}

    @cached_property
    def majority_scores(self) -> dict[str, Figure]:
        """The model is scored, but has no vote."""
        voters, plurality = set(self.people), self.groups.plurality
        return measures.majority_scores(self.sentences, self.annotators, voters, plurality)

    @property
    def _places(self) -> range:
        return range(len(self.module.dimensions))

    @cached_property
    def _annotated(self) -> dict[str, list[measures.Sentence]]:
        found: dict[str, list[measures.Sentence]] = {who: [] for who in self.annotators}
        for sentence in self.sentences:
            for who in sentence:
                found[who].append(sentence)
        return found

    @cached_property
    def _annotations(self) -> dict[str, list[Annotation]]:
        return {who: [s[who] for s in own] for who, own in self._annotated.items()}


def fragment_figures(figures: StudyFigures, groups: Groups | None = None) -> list[FragmentFigures]:
    """One for each fragments module of the study."""
    groups = groups or Groups()
    modules = (figures.tables.scheme.module(name) for name in figures.tables.modules)
    found = [FragmentFigures(m, _sentences(figures, m), groups) for m in modules if m.dimensions]
    _check(groups, found)
    return found


def _sentences(figures: StudyFigures, module: Module) -> list[measures.Sentence]:
    sentences = {
        item.key: {MODEL: Annotation.of(fragment_tags(module, item.answer))}
        for item in figures.tables.items
        if item.module == module.name and isinstance(item.answer, list) and not item.is_catch
    }
    for panel in figures.panels[INDEPENDENT][module.name]:
        for who, tags in panel.labels.items():
            name = f"{who} (person)" if who == MODEL else who
            annotation = Annotation.of(cast(Sequence[Tags], tags))
            sentences.setdefault(panel.item.key, {})[name] = annotation
    return list(sentences.values())


def _check(groups: Groups, found: Sequence[FragmentFigures]) -> None:
    known = dict.fromkeys(chain(*(figures.annotators for figures in found)))
    for who in (*groups.reference, *groups.others):
        if who not in known:
            names = ", ".join(known) or "nobody"
            raise Refusal(f"“{who}” has tagged no fragments that count here. These have: {names}.")
        if who in groups.reference and who in groups.others:
            raise Refusal(f"“{who}” cannot be in both groups.")
    if groups.others and not groups.reference:
        raise Refusal("Choose a reference group for the other group to be compared with.")
