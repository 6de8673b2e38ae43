"""Another run's scores, for reading in a terminal."""

from annotation.reports.scoring import Scores
from annotation.reports.terminal import bullets, columns
from annotation.reports.wording import with_bounds
from nlpgen_site.templatetags.formats import UNDEFINED
from nlpgen_site.templatetags.formats import figure as number


def scores_text(scores: Scores) -> str:
    header = ["", "Items", "Acc", "κ", "First run", "Corpus", "Other input", "Unanswered"]
    rows = [
        [
            name,
            str(score.accuracy.n),
            with_bounds(score.accuracy),
            number(score.kappa.value),
            number(score.first_accuracy.value),
            with_bounds(score.corpus_accuracy),
            str(score.other_inputs),
            str(len(score.unanswered)),
        ]
        for name, score in scores.shown.items()
    ]
    # A study without a run has no first run and no strata.
    kept = [place for place in range(len(header)) if any(row[place] != UNDEFINED for row in rows)]
    header, *rows = ([row[place] for place in kept] for row in (header, *rows))
    table = columns(f"{scores.run.name} against the audited answers", header, rows)
    return "\n\n".join([table, bullets(scores.notes)]).strip()
