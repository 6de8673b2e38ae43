"""What a try came to, in one sentence."""

from annotation.comparing.tables import is_clear
from annotation.stats.comparison import Compared
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import figure


def verdict(found: Compared) -> str:
    if found.change is None:
        right = found.score.accuracy
        return f"It gives the audited answer for {right.hits:,} of {counted(right.n, 'item')}."
    if all(now.answer == then.answer for now, then in found.pairs):
        return f"It changes none of the {len(found.pairs):,} answers."
    counts = f"It fixes {counted(len(found.fixed), 'item')} and breaks {len(found.broken):,}"
    change = found.change.macro_f1
    if change.value is None or change.interval is None:
        return f"{counts}. There is no F1. {change.reason}"
    low, high = map(figure, change.interval)
    size = f"by {figure(abs(change.value))} (95% interval of the change {low} to {high})"
    if is_clear(change):
        return (
            f"{counts}: macro F1 for the corpus {'rises' if change.value > 0 else 'falls'} {size}."
        )
    return f"{counts}, which could be chance: macro F1 for the corpus moves {size}."
