"""How well one person agrees with the others, for their own page."""

from collections import defaultdict
from collections.abc import Hashable
from statistics import fmean

from annotation.stats.figure import Figure, undefined
from annotation.stats.panels import implied_answer
from annotation.stats.tables import ItemKey, StudyTables
from pipeline.schemes.answers import comparable


def agreement_with_others(tables: StudyTables, protocol: str, annotator: str) -> Figure:
    """The share of an item's other annotators who said the same, averaged over items.

    Of the first round. An excluded person has the figure, but is not among anyone's others.
    """
    items = {item.key: item for item in tables.items if not item.is_catch}
    left_out = tables.excluded - {annotator}
    said: dict[ItemKey, dict[str, Hashable]] = defaultdict(dict)
    for given in tables.judgements:
        if given.protocol != protocol or given.round != 1 or given.value is None:
            continue
        if (item := items.get(given.item)) and given.annotator not in left_out:
            module = tables.scheme.module(item.module)
            # None stands for a rejection that names no answer.
            answer = implied_answer(module, item, given)
            said[item.key][given.annotator] = None if answer is None else comparable(module, answer)
    shares = [
        fmean(label == labels[annotator] for who, label in labels.items() if who != annotator)
        for labels in said.values()
        if annotator in labels and len(labels) > 1
    ]
    if not shares:
        return undefined("Nobody else has judged their items.")
    return Figure(fmean(shares), len(shares))
