"""Precision, recall and F1 for the corpus, as tables."""

from annotation.reports.wording import marks, with_bounds
from annotation.stats.study import StudyFigures
from pipeline.latex import Table


def score_tables(figures: StudyFigures) -> list[Table]:
    """One for each protocol that has any."""
    tables = []
    for protocol in figures.protocols:
        rows: list[list[str]] = []
        for name, by_protocol in figures.modules.items():
            measured = by_protocol[protocol]
            if not (found := measured.scores) or not measured.commonest:
                continue
            for option, precision, recall, f1, _ in measured.score_rows:
                rows.append([name, option.name, *map(with_bounds, (precision, recall, f1))])
            commonest = measured.commonest.name
            rows += [
                [name, "Macro F1", "", "", with_bounds(found.macro_f1)],
                [
                    name,
                    f"Macro F1 of always “{commonest}”",
                    "",
                    "",
                    with_bounds(found.baseline_macro_f1),
                ],
            ]
        caption = f"Precision, recall and F1 for the corpus, under the {protocol} protocol"
        caption = f"{caption}, with 95% intervals. {marks(figures)}".strip()
        header = ["Module", "Answer", "Precision", "Recall", "F1"]
        if rows:
            tables.append(
                Table(f"scores-{protocol}", caption, header, rows, text_columns=2, shrinks=True)
            )
    return tables
