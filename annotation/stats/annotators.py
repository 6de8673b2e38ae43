"""How each person judged, for their own page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.stats.figure import Figure, share, undefined
from annotation.stats.panels import implied_answer
from annotation.stats.tables import VERIFICATION, ItemKey, JudgementRow, StudyTables
from pipeline.schemes.answers import comparable


@dataclass
class AnnotatorSummary:
    judgements: int = 0
    cannot_judge: int = 0
    with_model: list[bool] = field(default_factory=list)
    with_others: list[float] = field(default_factory=list)
    catches: list[bool] = field(default_factory=list)

    @property
    def acceptance(self) -> Figure:
        """How often they side with the model."""
        return share(self.with_model, "None of their judgements can be compared with the model.")

    @property
    def agreement(self) -> Figure:
        """The share of an item's other annotators who said the same, averaged over items."""
        if not self.with_others:
            return undefined("Nobody else has judged their items.")
        return Figure(sum(self.with_others) / len(self.with_others), len(self.with_others))

    @property
    def caught(self) -> Figure:
        """How often they rejected the wrong answer of a catch trial."""
        return share(self.catches, "They have had no catch trial.")


def annotator_summaries(
    tables: StudyTables, protocol: str, modules: Iterable[str] | None = None
) -> dict[str, AnnotatorSummary]:
    """Of the first round. Excluded people have a summary, but are not among anyone's others."""
    wanted = set(tables.modules if modules is None else modules)
    items = {item.key: item for item in tables.items if item.module in wanted}
    said: dict[ItemKey, list[JudgementRow]] = defaultdict(list)
    for judgement in tables.judgements:
        if judgement.protocol == protocol and judgement.round == 1 and judgement.item in items:
            said[judgement.item].append(judgement)
    summaries: dict[str, AnnotatorSummary] = defaultdict(AnnotatorSummary)
    for key, judgements in said.items():
        item, module = items[key], tables.scheme.module(key[0])
        # None stands for a rejection that names no answer.
        labels = {
            j.annotator: None if answer is None else comparable(module, answer)
            for j in judgements
            for answer in [implied_answer(module, item, j)]
            if j.value is not None
        }
        for judgement in judgements:
            name, summary = judgement.annotator, summaries[judgement.annotator]
            if item.is_catch:
                if protocol == VERIFICATION:
                    summary.catches.append(judgement.value is False)
                continue
            summary.judgements += 1
            if name not in labels:
                summary.cannot_judge += 1
                continue
            if item.answer is not None:
                summary.with_model.append(labels[name] == comparable(module, item.answer))
            others = [x for who, x in labels.items() if who != name and who not in tables.excluded]
            if others:
                summary.with_others.append(others.count(labels[name]) / len(others))
    return dict(summaries)
