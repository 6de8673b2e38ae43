"""How large a run is, and how its modules were answered."""

import numpy as np

from pipeline.analysis.categories import is_decided
from pipeline.analysis.counts import Counts
from pipeline.analysis.findings import AnswerShares, Keys, Size
from pipeline.analysis.resampling import shares
from pipeline.schemes.module import Kind, holds
from pipeline.schemes.scheme import Scheme


def sizes(scheme: Scheme, counts: Counts, labelled: np.ndarray) -> list[Size]:
    """Each venue's, if there are venues, and then the whole run's."""
    when, sections = scheme.tree.when, ["", *counts.sections]
    columns = [[test(when, answers) for answers in counts.answers] for test in (holds, is_decided)]
    eligible, decided = np.stack([counts.by_paper(columns, s).T for s in sections], axis=-1)
    taken = counts.by_paper([[True] * len(counts.answers)])

    def size(keys: Keys, places: list[int]) -> Size:
        found = (
            zip(sections, shares(eligible[places], decided[places]), strict=True) if when else ()
        )
        totals = (int(column[places].sum()) for column in (counts.lengths, taken, labelled))
        sentences, in_run, with_label = totals
        return Size(keys, len(places), sentences, in_run, with_label, dict(found))

    venues = counts.venues() if any(paper.venue for paper in counts.papers) else {}
    by_venue = [size({"venue": venue}, places) for venue, places in venues.items()]
    return [*by_venue, size({}, list(range(len(counts.papers))))]


def answer_shares(scheme: Scheme, counts: Counts) -> list[AnswerShares]:
    """Among the sentences that a module answered. A share of yes implies that of no."""
    asked = [
        (module, option)
        for module in scheme.modules
        for option in (module.options[:1] if module.kind is Kind.YES_NO else module.options)
    ]
    if not asked:
        return []
    given = [[answers.get(m.name) == o.value for answers in counts.answers] for m, o in asked]
    answered = [[m.name in answers for answers in counts.answers] for m, _ in asked]
    found = {
        section: shares(counts.by_paper(given, section), counts.by_paper(answered, section))
        for section in ["", *counts.sections]
    }
    return [
        AnswerShares(module, option, {section: found[section][place] for section in found})
        for place, (module, option) in enumerate(asked)
    ]
