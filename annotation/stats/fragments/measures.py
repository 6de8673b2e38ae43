"""The measures of Wilbur, Rzhetsky and Shatkay (2006), Tables 1 to 5, for any dimensions.

Two people agree on a dimension of a sentence when they give the same tags in the same order. Their
cuts need not fall in the same places. Dimensions go by their place in the scheme.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from annotation.stats.figure import Figure, share, undefined
from pipeline.schemes.fragments import Tags

NONE_SHARED = "They annotated no sentence in common."
NONE_ALIKE = "They cut no sentence into the same number of fragments."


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
    harsh: Figure
    """Of all sentences: unequal numbers of fragments are a disagreement."""
    lenient: Figure
    """Of the sentences with equal numbers of fragments."""
    by_fragment: Figure
    """Of the fragments of those sentences."""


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


def size_agreement(pairs: Iterable[Pair]) -> Figure:
    """Table 2: the share of sentences that were cut into equally many fragments."""
    return share((one.size == other.size for one, other in pairs), NONE_SHARED)


def agreement(pairs: Sequence[Pair], dimension: int) -> Agreement:
    """Table 2, whose printed figures follow the lenient rule."""
    both = [(one.dimensions[dimension], other.dimensions[dimension]) for one, other in pairs]
    alike = [(one, other) for one, other in both if len(one) == len(other)]
    same = [a == b for one, other in alike for a, b in zip(one, other, strict=True)]
    return Agreement(
        harsh=share((one == other for one, other in both), NONE_SHARED),
        lenient=share((one == other for one, other in alike), NONE_ALIKE),
        # The fragments of one sentence are not independent, so this one has no interval.
        by_fragment=Figure(fmean(same), len(same)) if same else undefined(NONE_ALIKE),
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
    compared = ((sentence[who], _by(sentence, rest)) for sentence in sentences if who in sentence)
    points = [
        sum(any(tags == other.on(at) for other in group) for at, tags in enumerate(own.dimensions))
        for own, group in compared
        if group
    ]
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
            points[who].append(sum(own.on(at) == won for at, won in enumerate(winners)))
    reason = "None of these sentences was annotated by two people."
    return {who: _mean(own, reason) for who, own in points.items()}


def _by(sentence: Sentence, group: Collection[str]) -> list[Annotation]:
    return [annotation for who, annotation in sentence.items() if who in group]


def _mean(points: Sequence[int], reason: str) -> Figure:
    return Figure(fmean(points), len(points)) if points else undefined(reason)
