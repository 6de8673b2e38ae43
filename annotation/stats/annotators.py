"""How well each person agrees with the others."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from statistics import fmean

from annotation.stats.figure import Figure, undefined
from annotation.stats.panels import implied_answer
from annotation.stats.tables import ItemKey, StudyTables
from pipeline.schemes.answers import comparable


def agreement_with_others(tables: StudyTables, protocol: str, annotator: str) -> Figure:
    found = agreements_with_others(tables, protocol)
    return found.get(annotator) or undefined("Nobody else has judged their items.")


def agreements_with_others(tables: StudyTables, protocol: str) -> dict[str, Figure]:
    """The share of an item's other annotators who said the same, averaged over items.

    Of the first round. An excluded person has the figure, but is not among anyone's others.
    """
    items = {item.key: item for item in tables.items if not item.is_catch}
    said: dict[ItemKey, dict[str, Hashable]] = defaultdict(dict)
    for given in tables.judgements:
        if given.protocol != protocol or given.round != 1 or given.value is None:
            continue
        if item := items.get(given.item):
            module = tables.scheme.module(item.module)
            # None stands for a rejection that names no answer.
            answer = implied_answer(module, item, given)
            said[item.key][given.annotator] = None if answer is None else comparable(module, answer)
    shares = defaultdict(list)
    for labels in said.values():
        votes = Counter(label for who, label in labels.items() if who not in tables.excluded)
        for who, label in labels.items():
            own = who not in tables.excluded
            if others := votes.total() - own:
                shares[who].append((votes[label] - own) / others)
    return {who: Figure(fmean(found), len(found)) for who, found in shares.items()}
