"""All that a study's figures are worked out from, whether read from a database or an export."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from annotation.stats.tuning import Tuning
from nlpgen_site.nouns import PAPERS, Nouns
from pipeline.schemes.module import Answer, Category
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import decode

VERIFICATION, INDEPENDENT = PROTOCOLS = ("verification", "independent")

SentenceKey = tuple[str, int]
"""Paper and index."""
ItemKey = tuple[str, str, int]
"""Module, paper and index."""


@dataclass(slots=True)
class ItemRow:
    module: str
    paper: str
    index: int
    answer: Answer | None
    """The model's. None in a study without a run."""
    seats: Mapping[str, int]
    """Filled or not, under each protocol that is in use."""
    is_catch: bool = False
    id: int = 0
    """Only for links to its page."""
    first_answer: Answer | None = None
    """The model's, to the scheme's first module, where that bears on the item's weight."""
    band: int = 0
    """Of the model's confidence, under the efficient design."""
    in_cohort: bool = False

    @property
    def key(self) -> ItemKey:
        return self.module, self.paper, self.index

    @property
    def sentence(self) -> SentenceKey:
        return self.paper, self.index


@dataclass(slots=True)
class JudgementRow:
    """The current revision of one person's judgement."""

    item: ItemKey
    protocol: str
    annotator: str
    value: Answer | None
    """Whether the model is correct, or the independent answer. None means "cannot judge"."""
    correction: Answer | None = None
    round: int = 1
    is_blind: bool = False
    is_swapped: bool | None = None
    """Whether two compared fields were shown the other way round, where that is known."""


@dataclass(slots=True)
class StratumRow:
    module: str
    answer: Category | None
    population: int
    wanted: int
    drawn: int
    band: int = 0
    cuts: Sequence[float] = ()
    """Where its answer's bands of confidence begin."""


@dataclass
class StudyTables:
    """Catch trials, later rounds and excluded people may be here, but enter no figure.

    The order of the rows changes no figure.
    """

    scheme: Scheme
    modules: Sequence[str]
    items: Sequence[ItemRow]
    judgements: Sequence[JudgementRow]
    strata: Sequence[StratumRow] = ()
    signature_counts: Mapping[str, int] = field(default_factory=dict)
    """How many of the run's sentences, complete or not, have each combination of answers."""
    rulings: Mapping[ItemKey, Answer] = field(default_factory=dict)
    excluded: Set[str] = frozenset()
    design: str = "balanced"
    is_simulated: bool = False
    is_baseline: bool = False
    rule_modules: Sequence[str] = ()
    """Those that the rule engine answered, in a run that is otherwise a model's."""
    band_counts: Mapping[str, Mapping[tuple[Category, int], int]] = field(default_factory=dict)
    """For a module with bands: how many complete sentences have each answer and band."""
    nouns: Nouns = PAPERS
    tuning: Mapping[str, Tuning] = field(default_factory=dict)
    """For the modules on which the study's own run is tuned or leaked."""

    def about(self, key: ItemKey) -> "StudyTables":
        """With only this item."""
        items = [item for item in self.items if item.key == key]
        return replace(self, items=items, judgements=[j for j in self.judgements if j.item == key])

    @cached_property
    def complete_answers(self) -> list[tuple[dict[str, Answer], int]]:
        """`signature_counts` decoded, without the sentences that lack an answer."""
        found = ((decode(self.scheme, marks), n) for marks, n in self.signature_counts.items())
        return [(answers, n) for answers, n in found if not self.scheme.missing(answers)]

    @property
    def sample_size(self) -> int:
        return sum(not item.is_catch for item in self.items)

    @property
    def has_tree(self) -> bool:
        return self.scheme.combines(self.modules)

    @property
    def tuning_marks(self) -> list[str]:
        return sorted({mark for own in self.tuning.values() for mark in own.marks}, reverse=True)

    @property
    def has_model(self) -> bool:
        return any(item.answer is not None for item in self.items)
