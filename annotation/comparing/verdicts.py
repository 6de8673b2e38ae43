"""What a try came to, in a sentence or two."""

from annotation.comparing.tables import is_clear
from annotation.stats.comparison import Compared
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import figure
from pipeline.schemes.module import Kind


def verdict(found: Compared) -> str:
    said = []
    if lacking := len(found.score.unanswered):
        said.append(f"It has no answer for {lacking:,} of the {found.score.audited:,} items.")
    if unasked := lacking - found.score.absent:
        said.append(f"Its earlier answers kept it from asking {unasked:,} of them.")
    if found.score.scored:
        said.append(_on_the_answered(found))
    if found.module.kind is Kind.TEXT:
        said.append("A text counts as right only if it is the audited one word for word.")
    return " ".join(said) or "No item has an audited answer."


def has_failed(found: Compared) -> bool:
    """It left too many items unanswered to tell whether it is any better."""
    return not found.score.scored or found.score.lacks_too_many


def _on_the_answered(found: Compared) -> str:
    if found.change is None or not found.pairs:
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
