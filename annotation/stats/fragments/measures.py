"""The measures of Wilbur, Rzhetsky and Shatkay (2006), Tables 1 to 5, for any dimensions.

Two people agree on a dimension of a sentence when they give the same tags in the same order. Their
cuts need not fall in the same places. Dimensions go by their place in the scheme.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import chain
from operator import add, contains, eq
from statistics import fmean

from annotation.stats.figure import Figure, undefined
from pipeline.schemes.fragments import Tags


@dataclass(frozen=True, slots=True)
class Annotation:
    """One person's reading of one sentence."""

    size: int
    """How many fragments it has."""
    dimensions: tuple[tuple[tuple[str, ...], ...], ...]
    """For each dimension, each fragment's tags."""

    @classmethod
    def of(cls, fragments: Sequence[Tags]) -> "Annotation":
        return cls(len(fragments), tuple(zip(*fragments, strict=True)))

    def on(self, dimension: int | None) -> Hashable:
        """What is compared: a dimension's tags, or for None the number of fragments."""
        return self.size if dimension is None else self.dimensions[dimension]


Sentence = Mapping[str, Annotation]
"""By annotator."""
Pair = tuple[Annotation, Annotation]


@dataclass(frozen=True)
class Agreement:
    """Table 2, for one dimension. The paper's printed figures follow the lenient rule."""

    sentences: int = 0
    cut_alike: int = 0
    """The sentences that both cut into the same number of fragments."""
    agreed: int = 0
    fragments: int = 0
    """In the sentences that were cut alike."""
    agreed_fragments: int = 0

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(*map(add, astuple(self), astuple(other)))

    @property
    def on_size(self) -> float | None:
        return _ratio(self.cut_alike, self.sentences)

    @property
    def harsh(self) -> float | None:
        return _ratio(self.agreed, self.sentences)

    @property
    def lenient(self) -> float | None:
        return _ratio(self.agreed, self.cut_alike)

    @property
    def by_fragment(self) -> float | None:
        return _ratio(self.agreed_fragments, self.fragments)


@dataclass(frozen=True)
class MajorityComparison:
    """Numbers of sentences."""

    no_majority: int
    """In the reference group."""
    agree: int
    disagree: int
    others_split: int
    """Those of `disagree` where the other group had no majority to agree with."""


def size_counts(annotations: Iterable[Annotation]) -> Counter[int]:
    """Table 1: how many sentences were cut into each number of fragments."""
    return Counter(annotation.size for annotation in annotations)


def tag_shares(annotations: Iterable[Annotation], dimension: int) -> dict[str, float]:
    """Table 1: the share of fragments with each tag. Several tags to one sum to more than 1."""
    fragments = [tags for annotation in annotations for tags in annotation.dimensions[dimension]]
    counts = Counter(tag for tags in fragments for tag in tags)
    return {tag: count / len(fragments) for tag, count in counts.items()}


def agreement(pairs: Sequence[Pair], dimension: int) -> Agreement:
    alike = [(one, other) for one, other in pairs if one.size == other.size]
    firsts = [one.dimensions[dimension] for one, _ in alike]
    seconds = [other.dimensions[dimension] for _, other in alike]
    return Agreement(
        sentences=len(pairs),
        cut_alike=len(alike),
        agreed=sum(map(eq, firsts, seconds)),
        fragments=sum(map(len, firsts)),
        agreed_fragments=sum(map(eq, chain(*firsts), chain(*seconds))),
    )


def majority(
    annotations: Sequence[Annotation], dimension: int | None, plurality: bool = False
) -> Hashable | None:
    """What more than half gave; with `plurality`, what was given more than anything else."""
    first, *rest = Counter(one.on(dimension) for one in annotations).most_common(2)
    rivals = sum(count for _, count in rest) if plurality else len(annotations) - first[1]
    return first[0] if first[1] > rivals else None


def compare_majorities(
    sentences: Iterable[Sentence],
    reference: Collection[str],
    others: Collection[str],
    dimension: int | None,
    plurality: bool = False,
) -> MajorityComparison:
    """Table 3, over the sentences that someone in each group annotated."""
    groups = ((_by(sentence, reference), _by(sentence, others)) for sentence in sentences)
    found = [
        (majority(first, dimension, plurality), majority(second, dimension, plurality))
        for first, second in groups
        if first and second
    ]
    decided = [(first, second) for first, second in found if first is not None]
    agree = sum(first == second for first, second in decided)
    split = sum(second is None for _, second in decided)
    return MajorityComparison(len(found) - len(decided), agree, len(decided) - agree, split)


def reference_score(sentences: Iterable[Sentence], who: str, reference: Collection[str]) -> Figure:
    """Table 4: a point a dimension for agreeing with anyone in the group, other than oneself."""
    rest = set(reference) - {who}
    points = []
    for sentence in sentences:
        if who in sentence and (group := _by(sentence, rest)):
            given = zip(*(other.dimensions for other in group), strict=True)
            points.append(sum(map(contains, given, sentence[who].dimensions)))
    return _mean(points, "Nobody else in the reference group annotated these sentences.")


def majority_scores(
    sentences: Iterable[Sentence],
    names: Iterable[str],
    voters: Collection[str],
    plurality: bool = False,
) -> dict[str, Figure]:
    """Table 5: a point a dimension for agreeing with the majority, one's own vote included."""
    points: dict[str, list[int]] = {name: [] for name in names}
    for sentence in sentences:
        votes = _by(sentence, voters)
        if len(votes) < 2:
            continue
        winners = [majority(votes, at, plurality) for at in range(len(votes[0].dimensions))]
        for who, own in sentence.items():
            points[who].append(sum(map(eq, own.dimensions, winners)))
    reason = "None of these sentences was annotated by two people."
    return {who: _mean(own, reason) for who, own in points.items()}


def _by(sentence: Sentence, group: Collection[str]) -> list[Annotation]:
    return [annotation for who, annotation in sentence.items() if who in group]


def _mean(points: Sequence[int], reason: str) -> Figure:
    return Figure(fmean(points), len(points)) if points else undefined(reason)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
